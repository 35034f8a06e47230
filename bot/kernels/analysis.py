"""A submission's outline, main kernel and techniques."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from bot.kernels.branches import Path
from bot.kernels.calls import Calls
from bot.kernels.catalogue import TECHNIQUES
from bot.kernels.definitions import ENTRY_POINT, Definition, Role, Unreadable
from bot.kernels.evidence import Detector
from bot.kernels.launches import Launch, launches
from bot.kernels.library_calls import Effort
from bot.kernels.lines import count_lines, source_text
from bot.kernels.model import Analysis, Evidence, Kernel, Reading, Step
from bot.kernels.notes import notes_of
from bot.kernels.program import Program
from bot.kernels.stages import multiplies, stages_of
from bot.kernels.unread import hidden_code, missing_kernel, why_unknown
from bot.kernels.work import choose

# Raise it when the same file would be analysed differently, and stored analyses are made again.
VERSION = 10

MOST_BYTES = 1_000_000
MOST_LINES = 50_000
MOST_TOKENS = 150_000  # a syntax tree takes memory by the token, however short
MOST_KERNELS = 200
MOST_STEPS = 40
_LONGEST_NAME = 100
TOKEN = re.compile(r"\w+|\S")
# Each byte as `w` for part of a word, a space, or a dot for any other.
_BYTE_KINDS = re.sub(rb"[^w ]", b".", re.sub(rb"\s", b" ", re.sub(rb"\w", b"w", bytes(range(256)))))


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
    if _may_have_too_many_tokens(source) and any(islice(TOKEN.finditer(source_text(source)), MOST_TOKENS, None)):
        return f"{MOST_TOKENS:,} words and symbols"
    return ""


def _may_have_too_many_tokens(source: bytes) -> bool:
    """Much quicker than counting them. It takes each byte outside ASCII for a token."""
    if len(source) <= MOST_TOKENS:
        return False
    kinds = b" " + source.translate(_BYTE_KINDS)
    return kinds.count(b".") + kinds.replace(b".", b" ").count(b" w") > MOST_TOKENS


def _analysis(program: Program, line_count: int) -> Analysis:
    calls = Calls(program)
    stages = {kernel: stages_of(code) for kernel, code in calls.body_code.items()}
    launched = launches(program, calls)
    choice = choose(launched, calls, stages)
    main = choice.main
    hidden = hidden_code(program)
    unread = hidden or ("" if stages else missing_kernel(program))
    if unread and not stages:
        main = None  # what stands in the clear may be only a fallback
    main_kernel = main.kernel if main else None
    launched = [each for each in launched if each is main or _is_worth_listing(each)]

    has_product = any(map(multiplies, stages.values()))
    has_product |= any(each.call and each.call.effort == Effort.HEAVY for each in launched)
    main_first = sorted(stages, key=lambda each: each is not main_kernel)
    detector = Detector(program, calls, main_kernel)
    places = detector.techniques({each: stages[each] for each in main_first}, has_product=has_product)
    if main and not stages:
        places["library-only"] = main.offset

    libraries = tuple(dict.fromkeys(each.call.library for each in (main, *launched) if each and each.call))
    kernels = _kernels(program)
    by_importance = sorted(kernels, key=lambda each: (each is not main_kernel, each not in program.reach.called))
    listed = sorted(by_importance[:MOST_KERNELS], key=lambda each: each.start)
    steps = _steps(program, launched, main, kernels)
    return Analysis(
        reading=Reading.PACKED if hidden and not stages else Reading.READ,
        line_count=line_count,
        toolchains=_toolchains(calls, main, libraries),
        kernels=tuple(kernels[each] for each in listed),
        main_kernel=kernels[main_kernel] if main_kernel else None,
        libraries=libraries,
        evidence=tuple(
            Evidence(name, program.lines.number_at(places[name]), program.lines.quote(places[name]))
            for name in TECHNIQUES
            if name in places
        ),
        remark=_remark(program, unread or ("" if main else why_unknown(program)), choice.rival),
        main_call=steps[main] if main and main.call else None,
        steps=tuple(steps.values()),
        notes=notes_of(program.text),
    )


def _is_worth_listing(launch: Launch) -> bool:
    return not launch.call or (launch.call.effort > Effort.SLIGHT and not launch.call.is_only_named)


def _remark(program: Program, unread: str, rival: Launch | None) -> str:
    remarks = []
    if rival:
        kind, offset = ("kernel", rival.kernel.signature_at) if rival.kernel else ("library call", rival.offset)
        line = program.lines.number_at(offset)
        remarks.append(f"That is a close call: the {kind} on line {line} may take longer on some inputs.")
    if unread:
        remarks.append(unread)
    if program.kernels and not any(each.is_entry_point for each in program.live):
        remarks.append(f"It defines no {ENTRY_POINT}, so all its code counts as reached.")
    if len(program.kernels) > MOST_KERNELS:
        remarks.append(f"Only {MOST_KERNELS} of its {len(program.kernels):,} kernels are listed.")
    return " ".join(remarks)


def _toolchains(calls: Calls, main: Launch | None, libraries: tuple[str, ...]) -> tuple[str, ...]:
    """Those of the functions that are called, the main kernel's first."""
    called = [main.kernel, *calls.called] if main and main.kernel else calls.called
    names = [each.toolchain for each in called if each.toolchain and each.role != Role.DATA]
    if "AITER" in libraries:
        names.append("aiter")
    if not names and main:
        names.append("pytorch")
    return tuple(dict.fromkeys(names))


def _steps(
    program: Program, launched: list[Launch], main: Launch | None, kernels: dict[Definition, Kernel]
) -> dict[Launch, Step]:
    """Each kernel and each kind of call once, on its surest path. The main one is always among them."""
    chosen: dict[object, Launch] = {}
    for each in sorted(launched, key=lambda each: (each is not main, each.path)):
        chosen.setdefault(each.call.name if each.call else each.kernel, each)
    kept = set(islice(chosen.values(), MOST_STEPS))
    steps = {}
    for each in (each for each in launched if each in kept):
        kernel = kernels[each.kernel] if each.kernel else None
        called, library = (each.call.name, each.call.library) if each.call else ("", "")
        steps[each] = Step(
            name=kernel.label if kernel else called[:_LONGEST_NAME],
            line=program.lines.number_at(each.offset),
            text=program.lines.quote(each.offset),
            kernel=kernel,
            library=library,
            is_conditional=each.path != Path.ALWAYS and len(kept) > 1,
        )
    return steps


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
