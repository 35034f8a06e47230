"""A submission's outline, main kernel and techniques."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from bot.kernels.catalogue import TECHNIQUES
from bot.kernels.definitions import ENTRY_POINT, Definition, Role, Unreadable
from bot.kernels.evidence import Detector
from bot.kernels.launches import launches
from bot.kernels.lines import count_lines, source_text
from bot.kernels.model import Analysis, Evidence, Kernel, Reading, Step
from bot.kernels.notes import notes_of
from bot.kernels.program import Program

# Raise it when the same file would be analysed differently, and stored analyses are made again.
VERSION = 7

MOST_BYTES = 1_000_000
MOST_LINES = 50_000
MOST_TOKENS = 150_000  # a syntax tree takes memory by the token, however short
MOST_KERNELS = 200
MOST_STEPS = 40
_LONGEST_NAME = 100
TOKEN = re.compile(r"\w+|\S")

_UNPACKS = re.compile(r"(?:[ab](?:16|32|64|85)decode|decompress|fromhex|unhexlify|marshal\.loads)\(")
_SHORTEST_PACKED = 200
_PYTHON_KERNEL = re.compile(r"@(?:triton|gluon|cute|helion|tilelang)\.")


@dataclass(frozen=True)
class Examined:
    """An analysis, with the parsed file that it was made from."""

    analysis: Analysis
    program: Program | None = None  # None if it could not be read


def analyse(source: bytes) -> Analysis:
    """Finds a file's kernels, toolchains and techniques. Never raises, whatever the bytes."""
    return examine(source).analysis


def examine(source: bytes) -> Examined:
    """As `analyse`, but keeps the parsed file for a comparison."""
    line_count = count_lines(source)
    limit = _limit_passed(source, line_count)
    if limit:
        remark = f"It is over {limit}, the most that is analysed."
        return Examined(Analysis(Reading.TOO_LARGE, line_count, remark=remark))
    try:
        program = Program(source_text(source))
    except Unreadable as reason:
        return Examined(Analysis(Reading.UNREADABLE, line_count, remark=str(reason)))
    except RecursionError:
        remark = "It is nested too deeply to be read."
        return Examined(Analysis(Reading.UNREADABLE, line_count, remark=remark))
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
    places = detector.techniques()
    libraries = detector.libraries()
    entry = next((each for each in reversed(program.live) if each.is_entry_point), None)
    hidden = _hidden_code(program)
    if entry and not main and not hidden:
        libraries = libraries or {"PyTorch": entry.signature_at or entry.start}
        places["library-only"] = next(iter(libraries.values()))

    toolchains = _toolchains(program, main, libraries)
    if not toolchains and "library-only" in places:
        toolchains = ("pytorch",)

    by_importance = sorted(program.kernels, key=lambda each: (each is not main, each not in called))
    listed = sorted(by_importance[:MOST_KERNELS], key=lambda each: each.start)

    remarks = []
    if hidden:
        remarks.append(hidden)
    elif not entry:
        remarks.append(f"It defines no {ENTRY_POINT}, so all its code counts as reached.")
    if len(listed) < len(program.kernels):
        remarks.append(f"Only {MOST_KERNELS} of its {len(program.kernels):,} kernels are listed.")

    kernels = _kernels(program)
    steps: dict[object, Step] = {}
    for each in launches(program):
        kernel = kernels[each.kernel] if each.kernel else None
        line, text = program.lines.number_at(each.offset), program.lines.quote(each.offset)
        steps.setdefault(
            kernel or each.name, Step(kernel.label if kernel else each.name, line, text, kernel, each.library)
        )
    main_call = None
    if "library-only" in places:
        library, offset = next(iter(libraries.items()))
        main_call = Step(library, program.lines.number_at(offset), program.lines.quote(offset), library=library)
        main_call = next((each for each in steps.values() if each.library == library), main_call)

    return Analysis(
        reading=Reading.PACKED if hidden and not main else Reading.READ,
        line_count=line_count,
        toolchains=toolchains,
        kernels=tuple(kernels[each] for each in listed),
        main_kernel=kernels[main] if main else None,
        libraries=tuple(libraries),
        evidence=tuple(
            Evidence(name, program.lines.number_at(places[name]), program.lines.quote(places[name]))
            for name in TECHNIQUES
            if name in places
        ),
        remark=" ".join(remarks),
        main_call=main_call,
        steps=tuple(steps.values())[:MOST_STEPS],
        notes=notes_of(program.text),
    )


def _toolchains(program: Program, main: Definition | None, libraries: dict[str, int]) -> tuple[str, ...]:
    """Those of the functions that are called, the main kernel's first."""
    called = (each for each in (main, *program.live) if each and each in program.reach.called)
    names = [each.toolchain for each in called if each.toolchain and each.role != Role.DATA]
    if "AITER" in libraries:
        names.append("aiter")
    return tuple(dict.fromkeys(names))


def _size(kernel: Definition) -> int:
    """Lines of code: comments make no kernel the main one."""
    return sum(bool(line.strip()) for line in kernel.code.split("\n"))


def _kernels(program: Program) -> dict[Definition, Kernel]:
    """Kernels of one name are told apart by what holds them, or else by their lines."""
    qualified = {each: f"{each.parent.name if each.parent else ''}.{each.name}" for each in program.kernels}
    uses = Counter([*qualified.values(), *(each.name for each in qualified)])
    kernels = {}
    for each, name in qualified.items():
        if uses[each.name] == 1:
            name = ""
        elif uses[name] > 1 or name.startswith(".") or len(name) > _LONGEST_NAME:
            name = f"{each.name[:_LONGEST_NAME]}@{program.lines.number_at(each.signature_at)}"
        kernels[each] = _kernel(program, each, name)
    return kernels


def _kernel(program: Program, kernel: Definition, distinct_name: str) -> Kernel:
    return Kernel(
        name=kernel.name[:_LONGEST_NAME],
        toolchain=kernel.toolchain,
        first_line=program.lines.number_at(kernel.signature_at),
        last_line=program.lines.number_at(kernel.end - 1),
        is_reached=kernel in program.reach.called,
        distinct_name=distinct_name,
    )


def _hidden_code(program: Program) -> str:
    """A sentence on code that the file holds but that cannot be read, or nothing."""
    live = set(program.live)
    long_literals = (each for each in program.literals if len(each.body) > 50)
    literals = [each for each in long_literals if program.python_at(each.start) in live]
    packed_size = sum(each.packed_size for each in literals)
    if packed_size >= _SHORTEST_PACKED and any(_UNPACKS.search(each.code) for each in live):
        return "It holds packed code, which is not unpacked."
    if any(each.is_python and _PYTHON_KERNEL.search(each.body) for each in literals):
        return "It keeps Python kernels in strings, which are not read."
    return ""
