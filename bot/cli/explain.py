"""`kernelrank explain`: how a file of one's own works, and its ideas. It needs no database and no settings."""

import json
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from bot.cli.subcommand import SUCCEEDED
from bot.core.errors import SetupError
from bot.core.text import counted, one_line
from bot.kernels import STRATEGIES, TECHNIQUES, TOOLCHAINS, Analysis, Evidence, Kernel, Reading, Step, analyse
from bot.kernels.analysis import MOST_BYTES

_COLUMNS = 100


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print JSON")


def main(arguments: Namespace) -> int:
    # The settings are not loaded, so that a broken .env cannot stop it.
    explain(arguments.file, as_json=arguments.json)
    return SUCCEEDED


def explain(path: Path, *, as_json: bool = False) -> None:
    """Prints what the file at `path` holds, without running it."""
    try:
        with path.open("rb") as file:
            source = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}. Give the path of one submission file.") from None
    if not source.strip():
        raise SetupError(f"{path} is empty.")
    analysis = analyse(source)
    if analysis.reading in (Reading.UNREADABLE, Reading.TOO_LARGE):
        raise SetupError(f"Cannot explain {path}. {analysis.remark}")
    print(_as_json(analysis) if as_json else "\n".join(_as_text(path, analysis)))


def _as_json(analysis: Analysis) -> str:
    main_kernel = analysis.main_kernel
    derived = {
        "work": analysis.work,
        "main_kernel": main_kernel.name if main_kernel else None,
        "techniques": analysis.techniques,
        "strategies": analysis.strategies,
    }
    return json.dumps(asdict(analysis) | derived, indent=2)


def _as_text(path: Path, analysis: Analysis) -> Iterator[str]:
    toolchains = ", ".join(TOOLCHAINS[name].title for name in analysis.toolchains)
    yield " · ".join(filter(None, (one_line(path.name), counted(analysis.line_count, "line"), toolchains)))
    if analysis.main_kernel:
        yield f"Main kernel: {one_line(analysis.main_kernel.label)}"
    elif analysis.main_call:
        call = analysis.main_call
        yield f"Calls a library: {call.library} does the work, with {one_line(call.name)} at line {call.line}"
    if analysis.remark:
        yield analysis.remark

    if analysis.steps:
        yield "\nHow it works, in launch order"
        yield from (f"  {number}. {_step(step, analysis)}" for number, step in enumerate(analysis.steps, 1))
    launched = {step.kernel for step in analysis.steps}
    others = [kernel for kernel in analysis.kernels if kernel not in launched]
    if others:
        yield "\nOther kernels"
        yield from (f"  {_outlined(kernel)}" for kernel in others)

    strategies = [each for each in analysis.evidence if each.technique in STRATEGIES]
    techniques = [each for each in analysis.evidence if each.technique not in STRATEGIES]
    yield from _ideas("Strategies", strategies)
    yield from _ideas("Techniques", techniques)
    if not analysis.evidence:
        yield "\nNo technique detected."
    if analysis.notes:
        yield f"\nThe author's notes, from line {analysis.notes.line}"
        yield from (f"  > {one_line(line)}".rstrip() for line in analysis.notes.text.split("\n"))


def _step(step: Step, analysis: Analysis) -> str:
    facts = [_outlined(step.kernel)] if step.kernel else [one_line(step.name), step.library, f"line {step.line}"]
    if step == analysis.main_call or (step.kernel and step.kernel == analysis.main_kernel):
        facts.append("main")
    if step.is_conditional:
        facts.append("on some paths")
    return " · ".join(facts)


def _outlined(kernel: Kernel) -> str:
    facts = [one_line(kernel.label), kernel.language, f"lines {kernel.first_line}–{kernel.last_line}"]
    if not kernel.is_reached:
        facts.append("not reached")
    return " · ".join(facts)


def _ideas(heading: str, evidence: list[Evidence]) -> Iterator[str]:
    if evidence:
        yield f"\n{heading} (detected from the text, so they can be wrong)"
    for each in evidence:
        technique = TECHNIQUES[each.technique]
        yield f"  {technique.name}"
        yield textwrap.indent(textwrap.fill(technique.meaning, _COLUMNS - 4), "    ")
        yield f"    line {each.line}: {one_line(each.text)}"
