"""A submission's outline, main kernel and techniques."""

import re
from dataclasses import dataclass
from itertools import islice

from bot.kernels.catalogue import TECHNIQUES
from bot.kernels.definitions import ENTRY_POINT, Definition, Role, Unreadable
from bot.kernels.evidence import Detector
from bot.kernels.lines import count_lines, source_text
from bot.kernels.model import Analysis, Evidence, Kernel, Reading
from bot.kernels.program import Program

# Raise it when the same file would be analysed differently, and stored analyses are made again.
VERSION = 6
# A syntax tree takes memory by the token, however short.
MOST_BYTES, MOST_LINES, MOST_TOKENS = 1_000_000, 50_000, 150_000
MOST_KERNELS, _LONGEST_NAME = 200, 100
TOKEN = re.compile(r"\w+|\S")

_UNPACKS = re.compile(r"(?:[ab](?:16|32|64|85)decode|decompress|fromhex|unhexlify|marshal\.loads)\(")
_SHORTEST_PACKED = 200
_PYTHON_KERNEL = re.compile(r"@(?:triton|gluon|cute|helion|tilelang)\.")


@dataclass(frozen=True)
class Examined:
    analysis: Analysis
    program: Program | None = None  # None if it could not be read


def analyse(source: bytes) -> Analysis:
    """Never raises, whatever the bytes."""
    return examine(source).analysis


def examine(source: bytes) -> Examined:
    line_count = count_lines(source)
    if limit := _limit_passed(source, line_count):
        return Examined(
            Analysis(Reading.TOO_LARGE, line_count, remark=f"It is over {limit}, the most that is analysed.")
        )
    try:
        program = Program(source_text(source))
    except Unreadable as reason:
        return Examined(Analysis(Reading.UNREADABLE, line_count, remark=str(reason)))
    except RecursionError:
        return Examined(Analysis(Reading.UNREADABLE, line_count, remark="It is nested too deeply to be read."))
    return Examined(_analysis(program, line_count), program)


def _limit_passed(source: bytes, line_count: int) -> str:
    if len(source) > MOST_BYTES:
        return f"{MOST_BYTES // 10**6} MB"
    if line_count > MOST_LINES:
        return f"{MOST_LINES:,} lines"
    if len(source) > MOST_TOKENS and any(islice(TOKEN.finditer(source_text(source)), MOST_TOKENS, None)):
        return f"{MOST_TOKENS:,} words and symbols"
    return ""


def _analysis(program: Program, line_count: int) -> Analysis:
    called = program.reach.called
    main = max((each for each in program.kernels if each in called), key=_size, default=None)
    detector = Detector(program, main)
    places, libraries = detector.techniques(), detector.libraries()
    entry = next((each for each in reversed(program.live) if ENTRY_POINT in (each.name, *each.other_names)), None)
    hidden = _hidden_code(program)
    if entry and not main and not hidden:
        libraries = libraries or {"PyTorch": entry.signature_at or entry.start}
        places["library-only"] = next(iter(libraries.values()))

    working = [each for each in (main, *program.live) if each and each in called and each.role != Role.DATA]
    toolchains = [each.toolchain for each in working if each.toolchain] + ["aiter"] * ("AITER" in libraries)
    listed = sorted(program.kernels, key=lambda each: (each is not main, each not in called))[:MOST_KERNELS]
    remarks = (
        hidden,
        "" if entry or hidden else f"It defines no {ENTRY_POINT}, so all its code counts as reached.",
        f"Only {MOST_KERNELS} of its {len(program.kernels):,} kernels are listed."
        * (len(listed) < len(program.kernels)),
    )
    return Analysis(
        Reading.PACKED if hidden and not main else Reading.READ,
        line_count,
        tuple(dict.fromkeys(toolchains)) or (("pytorch",) if "library-only" in places else ()),
        tuple(_kernel(program, each) for each in sorted(listed, key=lambda each: each.start)),
        _kernel(program, main) if main else None,
        tuple(libraries),
        tuple(
            Evidence(name, program.lines.number_at(places[name]), program.lines.quote(places[name]))
            for name in TECHNIQUES
            if name in places
        ),
        " ".join(filter(None, remarks)),
    )


def _size(kernel: Definition) -> int:
    """Lines of code: comments make no kernel the main one."""
    return sum(bool(line.strip()) for line in kernel.code.split("\n"))


def _kernel(program: Program, kernel: Definition) -> Kernel:
    first, last = program.lines.number_at(kernel.signature_at), program.lines.number_at(kernel.end - 1)
    return Kernel(kernel.name[:_LONGEST_NAME], kernel.toolchain, first, last, kernel in program.reach.called)


def _hidden_code(program: Program) -> str:
    live = set(program.live)
    literals = [each for each in program.literals if len(each.body) > 50 and program.python_at(each.start) in live]
    if sum(each.packed_size for each in literals) >= _SHORTEST_PACKED and any(_UNPACKS.search(d.code) for d in live):
        return "It holds packed code, which is not unpacked."
    if any(each.is_python and _PYTHON_KERNEL.search(each.body) for each in literals):
        return "It keeps Python kernels in strings, which are not read."
    return ""
