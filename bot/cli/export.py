"""`kernelrank export`: finished problems with their code, as a file in the dataset's flat layout."""

from argparse import ArgumentParser, Namespace
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from datetime import datetime
from functools import partial
from pathlib import Path

from bot.cli.export_details import Details
from bot.cli.subcommand import run_with_settings
from bot.cli.terminal import as_terminal_text
from bot.config import Settings
from bot.core.catalog import find_problem
from bot.core.closing import counted_problem
from bot.core.competitions import competitions, find_competition
from bot.core.errors import SetupError
from bot.core.export import ExportRow, export_rows
from bot.core.full_export import full_rows
from bot.core.model import Origin, Problem
from bot.core.results import Results
from bot.core.text import counted
from bot.db.own import OwnDatabases
from bot.render.phrases import CREDIT, DATASET_URL, origin_labels
from bot.services.worker import Worker
from bot.sources.choose import choose_source
from bot.sources.kernelbot.database import SourceDatabase
from bot.sources.kernelbot.mirror import Mirror
from bot.sources.results_source import ResultsSource


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "problems", nargs="+", metavar="PROBLEM", help="an id, a name or a short name, or a competition"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="ending in .parquet, .jsonl or .csv")
    parser.add_argument(
        "--all", action="store_true", help="every submission, with its outcome, per-shape times and tags"
    )


def main(arguments: Namespace) -> int:
    work = partial(export_problems, typed=arguments.problems, out=arguments.out, every_submission=arguments.all)
    return run_with_settings(work, extra="dataset")


async def export_problems(
    settings: Settings, typed: Sequence[str], out: Path, *, every_submission: bool = False
) -> None:
    """Writes the problems and competitions that `typed` names to the file `out`."""
    from tqdm import tqdm

    from bot.sources.dataset.exporter import DETAILED_SCHEMA, SCHEMA, check_destination, flat_writer

    check_destination(out)
    async with _open_source(settings) as (results_source, database), AsyncExitStack() as stack:
        worker = Worker()
        stack.push_async_callback(worker.close)
        problems = await _read_results(database, typed, settings)
        details = None
        if every_submission:
            full = [row for results, file_names in problems.items() for row in full_rows(results, file_names)]
            details = Details(full, database, worker)
            rows = [row.flat for row in full]
        else:
            rows = [row for results, file_names in problems.items() for row in export_rows(results, file_names)]
        rows = [_without_withheld_id(row, settings) for row in rows]
        label, metadata = _credit([results.problem for results in problems], results_source)
        written = withheld = 0
        writer = flat_writer(out, metadata, DETAILED_SCHEMA if details else SCHEMA)
        with writer as write, tqdm(total=len(rows), unit=" rows") as progress:
            async for row, code in _with_code(results_source.code_source(database), rows):
                write(row, code or None, **(await details.of(written, code) if details else {}))
                written += 1
                if code is None and (row.code_id is not None or row.leaderboard_id in settings.withhold_code):
                    withheld += 1
                progress.update()
    print(f"Wrote {counted(written, 'row')} to {out}. Code withheld and left null: {counted(withheld, 'row')}.")
    if label:
        print(label)


def _without_withheld_id(row: ExportRow, settings: Settings) -> ExportRow:
    """A code id tells who sent the same file, so it is as secret as the code."""
    return row._replace(code_id=None) if row.leaderboard_id in settings.withhold_code else row


def _credit(problems: Sequence[Problem], results_source: ResultsSource) -> tuple[str, dict[str, str]]:
    """Where the data came from: in words, and as a Parquet file's metadata."""
    from bot.sources.dataset.parquet import GENERATED

    origins = {origin for problem in problems for origin in problem.origins}
    label = as_terminal_text(" ".join(origin_labels(origins)))
    if results_source.adds_imported_code:
        label += f" Code from {CREDIT} ({DATASET_URL})."
    return label, {"source": label or "KernelBot", GENERATED: str(Origin.DEMO in origins).lower()}


@asynccontextmanager
async def _open_source(settings: Settings) -> AsyncIterator[tuple[ResultsSource, SourceDatabase]]:
    async with AsyncExitStack() as stack:
        own = await stack.enter_async_context(aclosing(OwnDatabases(settings.home, settings.state_url)))
        results_source = await choose_source(settings, own)
        stack.push_async_callback(results_source.close)
        database = results_source.open(await results_source.locate())
        stack.push_async_callback(database.close)
        await results_source.check(database)
        yield results_source, database


async def _read_results(
    database: SourceDatabase, typed: Sequence[str], settings: Settings
) -> dict[Results, dict[int, str]]:
    """Each problem's results, with the file names of its submissions."""
    mirror = Mirror(database)
    await mirror.sync()
    snapshot = mirror.snapshot
    assert snapshot is not None

    named = [problem for text in typed for problem in _named(text, snapshot.problems, settings)]
    found = {}
    for problem in dict.fromkeys(named):
        _refuse_unfinished(problem, mirror.now())
        file_names = await database.file_names(problem.id)
        if file_names is None:
            raise SetupError(f'No problem matches "{problem.id}".')
        found[snapshot.results[problem.id]] = file_names
    return found


def _refuse_unfinished(problem: Problem, now: datetime) -> None:
    if problem.keeps_code_shut(now):
        raise SetupError(
            f"Problem {problem.id} runs until {problem.deadline:%Y-%m-%d %H:%M} UTC, so its code is not open. "
            "Export it after that; `/export` gives its results without code now."
        )
    if problem.is_loading:
        raise SetupError(f"The history of problem {problem.id} is not all here. Leave the bot running first.")
    if problem.is_settling:
        raise SetupError(
            f"The copy of problem {problem.id} may lack results sent just before its deadline. "
            f'Run the bot, or `kernelrank ask "/top {problem.id}"`, an hour or more after the deadline.'
        )


def _named(typed: str, problems: Sequence[Problem], settings: Settings) -> list[Problem]:
    """A competition's problems that this data has, or else one problem."""
    competition = find_competition(typed, settings.competitions)
    if competition is None:
        return [find_problem(typed, problems)]
    named = (counted_problem(board, problems) for board in competition.standings.boards)
    wanted = {problem.name for problem in named if problem}
    published = next((each for each in competitions() if each.name == competition.name), None)
    if published:
        wanted |= {problem.name for problem in published.problems}
    found = [problem for problem in problems if problem.name in wanted]
    if not found:
        raise SetupError(f"This data has no problem of {competition.name}. `kernelrank ask /problems` lists its own.")
    print(f"{competition.name}: {', '.join(problem.name for problem in found)}.")
    return found


async def _with_code(
    source: SourceDatabase, rows: Sequence[ExportRow]
) -> AsyncIterator[tuple[ExportRow, bytes | None]]:
    """Pairs each row with its code, or with None where that is withheld or missing."""
    # The stream keeps to the order given, and passes over any code that it does not have.
    remaining = iter(rows)
    async with aclosing(source.stream_code([row.code_id for row in rows if row.code_id is not None])) as stream:
        async for code in stream:
            for row in remaining:
                yield row, code.content if row.code_id == code.id else None
                if row.code_id == code.id:
                    break
    for row in remaining:
        yield row, None
