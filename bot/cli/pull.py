"""`kernelrank pull`: a problem's task, its reference and its best open kernels, as a folder to work in."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bot.cli.local import local_services, public_visit, save
from bot.cli.subcommand import run_with_settings
from bot.cli.terminal import as_terminal_text
from bot.config import Settings
from bot.core.board import Board
from bot.core.errors import Mistake, SetupError
from bot.core.model import Problem
from bot.core.shown import RankedEntry
from bot.core.text import counted, display_name
from bot.features.problems.answers import description_of, starter_of
from bot.kernels import Analysis, Reading
from bot.render.blocks import safe_file_name, safe_stem
from bot.render.markdown import markdown_table, markdown_text
from bot.render.numbers import time_text
from bot.render.reply import File
from bot.services.typed import ONE_BOARD, read_board
from bot.services.visit import Visit

MOST_KERNELS = 100
_PLACES_PER_READ = 32
_MOST_PLACES = 30 * _PLACES_PER_READ  # within one person's allowance of reads
_INDEX = "README.md"
_INDEX_TITLE = re.compile(rb"# .* \(\d+\) on ")


@dataclass(frozen=True)
class _Kernel:
    entry: RankedEntry
    file: File
    analysis: Analysis | None


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("problem", nargs="+", metavar="PROBLEM", help="an id or a name, and a GPU if not the busiest")
    parser.add_argument("--top", type=int, default=5, metavar="N", help="how many kernels (default: %(default)s)")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="made if need be")


def main(arguments: Namespace) -> int:
    if not 0 <= arguments.top <= MOST_KERNELS:
        raise SetupError(f"--top must be from 0 to {MOST_KERNELS}. `kernelrank export` gives every kernel.")
    return run_with_settings(partial(_pull, line=" ".join(arguments.problem), top=arguments.top, out=arguments.out))


async def _pull(settings: Settings, line: str, top: int, out: Path) -> None:
    if (out / _INDEX).is_file() and not _INDEX_TITLE.match((out / _INDEX).read_bytes()):
        raise SetupError(f"{out} has a {_INDEX} of its own, which the index would replace. Choose another --out.")
    async with local_services(settings) as services:
        visit = await public_visit(services)
        problem_ids = {visit.find_results(visit.read(line, ONE_BOARD).needed_problem()).problem.id}
        visit = await public_visit(services, problem_ids)
        board = read_board(visit, line, None)
        task = await _task_files(visit, board.problem)
        kernels, remarks = await _best_open(visit, board, top)
        await visit.code.require_still_open()
        remarks += _what_is_lacking(board.problem)
        remarks += map(as_terminal_text, services.feed.labels(problem_ids))
    index = File(_INDEX, _index(board, task, kernels, remarks).encode())
    for file in (*task, *(kernel.file for kernel in kernels)):
        path = out / file.name
        if path.is_file() and path.read_bytes() != file.data:
            remarks.append(f"Kept your {file.name}, which differs. Delete it and pull again for the original.")
        else:
            save(out, file.name, file.data)
    save(out, index.name, index.data)
    print(f"Saved {counted(len(kernels), 'kernel')} in {out}. {out / index.name} lists all that is there.")
    for remark in remarks:
        print(remark)


async def _task_files(visit: Visit, problem: Problem) -> list[File]:
    """The description, the reference and the templates, as far as the data has them."""
    files = [description_of(problem).file] if problem.description or problem.shapes else []
    for language, source in (await visit.source.problem_files(problem.id)).items():
        if source is not None:
            files.append(starter_of(problem, language, source).file)
    return files


async def _best_open(visit: Visit, board: Board, top: int) -> tuple[list[_Kernel], list[str]]:
    """The first `top` entries whose code anyone may see, and a remark on any that were passed over."""
    try:
        visit.code.require_may_be_open(visit.results(board.problem.id))
    except Mistake as reason:
        return [], [as_terminal_text(str(reason))]
    kernels: list[_Kernel] = []
    passed_over = 0
    for start in range(0, min(len(board.ranking()), _MOST_PLACES), _PLACES_PER_READ):
        if len(kernels) == top:
            break
        places = board.ranking().places(start, start + _PLACES_PER_READ)
        found = await visit.code.of_submissions([visit.submission(place.attempt.submission_id) for place in places])
        for place in places:
            code = found.get(place.attempt.submission_id)
            if len(kernels) == top:
                break
            if code is None or not code.content:
                passed_over += 1
                continue
            entry = RankedEntry.at(place, board.problem)
            prefix = f"{entry.rank:03}-{safe_stem(display_name(entry.person))}-{entry.submission_id}"
            file = File(safe_file_name(prefix, code.file_name), code.content)
            kernels.append(_Kernel(entry, file, await visit.code.analysis_if_any(code)))
    if passed_over:
        return kernels, [f"Passed over {counted(passed_over, 'entry', 'entries')} whose code is shut or missing."]
    return kernels, []


def _what_is_lacking(problem: Problem) -> list[str]:
    lacking = [] if problem.description else ["description"]
    if not problem.has_reference:
        lacking.append("reference")
    return [f"This data has no {' or '.join(lacking)} for the problem."] if lacking else []


def _index(board: Board, task: Sequence[File], kernels: Sequence[_Kernel], remarks: Sequence[str]) -> str:
    blocks = [f"# {markdown_text(board.problem.name)} ({board.problem.id}) on {markdown_text(board.gpu)}"]
    if task:
        blocks.append(f"The task: {', '.join(map(_link, task))}.")
    if kernels:
        blocks.append(markdown_table(("Place", "Name", "Time", "File", "Ideas"), map(_row, kernels)))
        blocks.append("Ideas are detected from the text, and can be wrong. The code is its authors'. It was not run.")
    return "\n\n".join((*blocks, *map(markdown_text, remarks))) + "\n"


def _row(kernel: _Kernel) -> list[str]:
    entry = kernel.entry
    analysis = kernel.analysis
    if analysis and analysis.reading is Reading.READ:
        ideas = ", ".join((*analysis.toolchains, *analysis.techniques))
    else:
        ideas = "could not be read"
    place = f"{entry.rank} (late)" if entry.is_late else str(entry.rank)
    return [place, markdown_text(display_name(entry.person)), time_text(entry.seconds), _link(kernel.file), ideas]


def _link(file: File) -> str:
    return f"[{markdown_text(file.name)}]({file.name})"
