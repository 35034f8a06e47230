"""`kernelrank explain`: the outline and techniques of a file of one's own. It needs no database and no settings."""

import json
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from bot.cli.subcommand import SUCCEEDED
from bot.core.errors import SetupError
from bot.core.text import counted, one_line
from bot.kernels import TECHNIQUES, TOOLCHAINS, Analysis, Kernel, Reading, analyse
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
    main_kernel = analysis.main_kernel
    if main_kernel:
        yield f"Main kernel: {one_line(main_kernel.name)}"
    if analysis.libraries:
        yield f"{'Also calls' if main_kernel else 'Calls a library'}: {', '.join(analysis.libraries)}"
    if analysis.remark:
        yield analysis.remark

    if analysis.kernels:
        yield "\nKernels"
        yield from (f"  {_outlined(kernel, main_kernel)}" for kernel in analysis.kernels)
    if analysis.evidence:
        yield "\nTechniques (detected from the text, so they can be wrong)"
    else:
        yield "\nNo technique detected."
    for evidence in analysis.evidence:
        technique = TECHNIQUES[evidence.technique]
        yield f"  {technique.name}"
        yield textwrap.indent(textwrap.fill(technique.meaning, _COLUMNS - 4), "    ")
        yield f"    line {evidence.line}: {one_line(evidence.text)}"


def _outlined(kernel: Kernel, main_kernel: Kernel | None) -> str:
    facts = [one_line(kernel.name), kernel.language, f"lines {kernel.first_line}–{kernel.last_line}"]
    if kernel == main_kernel:
        facts.append("main")
    elif not kernel.is_reached:
        facts.append("not reached")
    return " · ".join(facts)
