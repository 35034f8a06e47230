"""`kernelrank import` and `kernelrank export`."""

import asyncio
import threading
from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, AsyncExitStack, aclosing, asynccontextmanager
from functools import partial
from pathlib import Path

import asyncpg
from tabulate import tabulate
from tqdm import tqdm

from bot.cli.terminal import as_terminal_text, complain
from bot.config import Settings, check_url
from bot.core.catalog import find_problem
from bot.core.competitions import competitions, find_competition
from bot.core.errors import EXPLAINED, SetupError
from bot.core.export import ExportRow, export_rows
from bot.core.model import Origin, Problem
from bot.core.text import counted
from bot.db import local
from bot.db.own import OwnDatabases
from bot.db.pool import Connection, connect
from bot.render.phrases import CREDIT, DATASET_URL, origin_labels
from bot.sources.choose import choose_source
from bot.sources.dataset.exporter import check_destination, flat_writer
from bot.sources.dataset.finding import Found, find_imports, hub_file
from bot.sources.dataset.importer import Tally, import_file, list_files, remove_files
from bot.sources.dataset.parquet import GENERATED, DatasetFile
from bot.sources.dataset.target import check_format
from bot.sources.kernelbot.database import SourceDatabase
from bot.sources.kernelbot.mirror import Mirror


async def import_sources(settings: Settings, sources: Sequence[str], into: str | None, with_code: bool = True) -> bool:
    """Whether every file landed. One that does not keeps no other out."""
    async with _target(settings, into) as open_connection:
        async with open_connection() as connection:
            await check_format(connection)

        files, failures = await _interruptibly(partial(find_imports, sources, print, with_code=with_code)), 0
        for found in files:
            try:
                file = DatasetFile(found.path, found.parts)
                async with open_connection() as connection:
                    print(_report(file, await import_file(connection, file, with_code)))
            except (*EXPLAINED, asyncpg.PostgresError, OSError) as error:
                complain(f"{found.path.name} was not imported. {error}", settings)
                failures += 1

    if len(files) > failures:
        print(f"Data from {CREDIT}, {DATASET_URL}. Rankings from it are unofficial.")
        if not with_code:
            print("To add the code, import it again without --no-code.")
        if into and into != settings.state_url:
            print("Set DATABASE_URL to that database to use it.")
        else:
            print("Unset DATABASE_URL to use it." if settings.database_url else 'Try: kernelrank ask "/problems"')
    return not failures


async def list_imports(settings: Settings, into: str | None) -> None:
    async with _target(settings, into) as open_connection, open_connection() as connection:
        files = await list_files(connection)
    rows = [
        (
            file.name,
            file.layout + ", generated" * file.is_generated,
            file.row_count,
            file.code_files,
            file.last_submission and f"{file.last_submission:%Y-%m-%d}",
            ", ".join(map(str, file.problem_ids)),
        )
        for file in files
    ]
    headers = ("Name", "Layout", "Rows", "Code files", "Last submission", "Problems")
    table = tabulate(rows, headers, intfmt=",", disable_numparse=[0, 5]) if rows else None
    print(table or "Nothing has been imported. Try: kernelrank import nvfp4")


async def remove_imports(settings: Settings, typed: Sequence[str], into: str | None) -> None:
    """Each is a name from the list, a path that ends in one, or a competition."""
    async with _target(settings, into) as open_connection, open_connection() as connection:
        held = {file.name for file in await list_files(connection)}
        names = {name if (name := Path(text).name) in held else hub_file(text) or name for text in typed}
        await remove_files(connection, names)
        print(f"Removed {', '.join(sorted(names))}.")
        if not any(file.problem_ids for file in await list_files(connection)):
            print("No imported results are left.")


@asynccontextmanager
async def _target(
    settings: Settings, into: str | None
) -> AsyncIterator[Callable[[], AbstractAsyncContextManager[Connection]]]:
    if url := check_url("--into", into):
        yield partial(connect, url, "--into")
    else:
        async with local.local_server(settings.home) as server:
            yield partial(connect, await server.database(local.IMPORTED), local.SETTING)


async def _interruptibly(find: Callable[[], list[Found]]) -> list[Found]:
    """In a daemon thread: a download cannot be cancelled, and Ctrl-C must not wait for gigabytes."""
    outcome: Future[list[Found]] = Future()

    def run() -> None:
        outcome.set_running_or_notify_cancel()
        try:
            outcome.set_result(find())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)


def _report(file: DatasetFile, tally: Tally | None) -> str:
    if tally is None:
        return f"{file.name}: already imported, so nothing changed."

    def listed(counts: Counter[str], verb: str) -> list[str]:
        return [f"  {verb} {what}: {count:,}" for what, count in counts.items() if count]

    parts = f", from {len(file.parts):,} parts" * (len(file.parts) > 1)
    lines = [
        f"{file.name}: {counted(file.row_count, 'row')} in the {file.layout} layout{parts}",
        *(f"  replaced what {name} gave before" for name in tally.replaced),
        *listed(tally.loaded, "loaded"),
        *(listed(tally.skipped, "skipped") or ["  skipped nothing"]),
    ]
    return "\n".join(lines)


async def export_problems(settings: Settings, typed: Sequence[str], out: Path) -> None:
    check_destination(out)
    async with AsyncExitStack() as stack:
        own = await stack.enter_async_context(aclosing(OwnDatabases(settings.home, settings.state_url)))
        results_source = await choose_source(settings, own)
        stack.push_async_callback(results_source.close)
        source = results_source.open(await results_source.locate())
        stack.push_async_callback(source.close)
        await results_source.check(source)
        mirror = Mirror(source)
        await mirror.sync()
        assert mirror.snapshot is not None

        problems = list(dict.fromkeys(p for text in typed for p in _named(text, mirror.snapshot.problems, settings)))
        rows: list[ExportRow] = []
        for problem in problems:
            if problem.keeps_code_shut(mirror.now()):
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
            if (file_names := await source.file_names(problem.id)) is None:
                raise SetupError(f'No problem matches "{problem.id}".')
            rows += export_rows(mirror.snapshot.results[problem.id], file_names)

        origins = {origin for problem in problems for origin in problem.origins}
        label = as_terminal_text(" ".join(origin_labels(origins)))
        if results_source.adds_imported_code:
            label += f" Code from {CREDIT} ({DATASET_URL})."
        metadata = {"source": label or "KernelBot", GENERATED: str(Origin.DEMO in origins).lower()}
        written = withheld = 0
        with flat_writer(out, metadata) as write, tqdm(total=len(rows), unit=" rows") as progress:
            async for row, code in _with_code(results_source.code_source(source), rows):
                write(row, code or None)
                written, withheld = written + 1, withheld + (code is None and row.code_id is not None)
                progress.update()
    print(f"Wrote {counted(written, 'row')} to {out}. Code withheld and left null: {counted(withheld, 'row')}.")
    if label:
        print(label)


def _named(typed: str, problems: Sequence[Problem], settings: Settings) -> list[Problem]:
    """A competition's problems that this data has, or else one problem."""
    if (competition := find_competition(typed, settings.competitions)) is None:
        return [find_problem(typed, problems)]
    wanted = {board.problem for board in competition.standings.boards}
    published = next((each for each in competitions() if each.name == competition.name), None)
    wanted |= {problem.name for problem in (published.problems if published else ())}
    if not (found := [problem for problem in problems if {problem.id, problem.name} & wanted]):
        raise SetupError(f"This data has no problem of {competition.name}. `kernelrank ask /problems` lists its own.")
    print(f"{competition.name}: {', '.join(problem.name for problem in found)}.")
    return found


async def _with_code(
    source: SourceDatabase, rows: Sequence[ExportRow]
) -> AsyncIterator[tuple[ExportRow, bytes | None]]:
    """The stream keeps to the order given, and passes over any code that it does not have."""
    remaining = iter(rows)
    async with aclosing(source.stream_code([row.code_id for row in rows if row.code_id is not None])) as stream:
        async for code in stream:
            for row in remaining:
                yield row, code.content if row.code_id == code.id else None
                if row.code_id == code.id:
                    break
    for row in remaining:
        yield row, None
