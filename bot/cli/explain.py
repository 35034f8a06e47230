"""`kernelrank explain`: the outline and techniques of a file of one's own. It needs no database and no settings."""

import json
import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from bot.core.errors import SetupError
from bot.core.text import counted, one_line
from bot.kernels import TECHNIQUES, TOOLCHAINS, Analysis, Kernel, Reading, analyse
from bot.kernels.analysis import MOST_BYTES

_COLUMNS = 100


def explain(path: Path, *, as_json: bool = False) -> None:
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
    main = analysis.main_kernel
    return json.dumps(
        asdict(analysis) | {"main_kernel": main and main.name, "techniques": analysis.techniques}, indent=2
    )


def _as_text(path: Path, analysis: Analysis) -> Iterator[str]:
    toolchains = ", ".join(TOOLCHAINS[name].title for name in analysis.toolchains)
    yield " · ".join(filter(None, (one_line(path.name), counted(analysis.line_count, "line"), toolchains)))
    if main := analysis.main_kernel:
        yield f"Main kernel: {one_line(main.name)}"
    if analysis.libraries:
        yield f"{'Also calls' if main else 'Calls a library'}: {', '.join(analysis.libraries)}"
    if analysis.remark:
        yield analysis.remark

    if analysis.kernels:
        yield "\nKernels"
        yield from (f"  {_outlined(kernel, main)}" for kernel in analysis.kernels)
    yield (
        "\nTechniques (detected from the text, so they can be wrong)"
        if analysis.evidence
        else "\nNo technique detected."
    )
    for evidence in analysis.evidence:
        technique = TECHNIQUES[evidence.technique]
        yield f"  {technique.name}"
        yield textwrap.indent(textwrap.fill(technique.meaning, _COLUMNS - 4), "    ")
        yield f"    line {evidence.line}: {one_line(evidence.text)}"


def _outlined(kernel: Kernel, main: Kernel | None) -> str:
    note = " · main" if kernel == main else "" if kernel.is_reached else " · not reached"
    return f"{one_line(kernel.name)} · {kernel.language} · lines {kernel.first_line}–{kernel.last_line}{note}"
