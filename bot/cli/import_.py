"""`kernelrank import`: loads the public dataset's files, or lists or removes them."""

import asyncio
import threading
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import asyncpg
from tabulate import tabulate

from bot.cli.subcommand import run_with_settings
from bot.cli.terminal import complain
from bot.config import Settings, check_url
from bot.core.errors import EXPLAINED
from bot.core.text import counted
from bot.db import local
from bot.db.pool import Connection, connect
from bot.render.phrases import CREDIT, DATASET_URL
from bot.sources.dataset.target import check_format

if TYPE_CHECKING:
    from bot.sources.dataset.importer import ImportTally
    from bot.sources.dataset.parquet import DatasetFile

T = TypeVar("T")


def add_arguments(parser: ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument(
        "sources",
        nargs="*",
        default=[],
        metavar="SOURCE",
        help="a Parquet file, a folder, or a competition such as nvfp4",
    )
    action.add_argument("--list", action="store_true", help="show what has been imported")
    action.add_argument(
        "--remove",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="a name from --list, or a competition",
    )
    parser.add_argument("--no-code", action="store_true", help="read only the other columns, which is much quicker")
    parser.add_argument(
        "--into",
        metavar="URL",
        help="an empty database, or one this command made (default: the private one)",
    )


def main(arguments: Namespace) -> int:
    return run_with_settings(partial(_start, arguments), extra="dataset")


async def _start(arguments: Namespace, settings: Settings) -> bool:
    if arguments.list:
        await list_imports(settings, arguments.into)
    elif arguments.remove:
        await remove_imports(settings, arguments.remove, arguments.into)
    else:
        return await import_sources(settings, arguments.sources, arguments.into, with_code=not arguments.no_code)
    return True


async def import_sources(settings: Settings, sources: Sequence[str], into: str | None, with_code: bool = True) -> bool:
    """Imports files, folders and competitions, and returns whether every file landed.

    One that does not land keeps no other out.
    """
    from bot.sources.dataset.finding import find_imports
    from bot.sources.dataset.importer import import_file
    from bot.sources.dataset.parquet import DatasetFile

    async with _target(settings, into) as open_connection:
        async with open_connection() as connection:
            await check_format(connection)

        files = await _interruptibly(partial(find_imports, sources, print, with_code=with_code))
        failures = 0
        for found in files:
            try:
                file = DatasetFile(found.path, found.parts)
                async with open_connection() as connection:
                    tally = await import_file(connection, file, with_code)
                    print(_report(file, tally))
            except (*EXPLAINED, asyncpg.PostgresError, OSError) as error:
                complain(f"{found.path.name} was not imported. {error}", settings)
                failures += 1

    if len(files) > failures:
        print(f"Data from {CREDIT}, {DATASET_URL}. Rankings from it are unofficial.")
        if not with_code:
            print("To add the code, import it again without --no-code.")
        if into and into != settings.state_url:
            print("Set DATABASE_URL to that database to use it.")
        elif settings.database_url:
            print("Unset DATABASE_URL to use it.")
        else:
            print('Try: kernelrank ask "/problems"')
    return not failures


async def list_imports(settings: Settings, into: str | None) -> None:
    """Prints a table of the imported files."""
    from bot.sources.dataset.importer import list_files

    async with _target(settings, into) as open_connection, open_connection() as connection:
        files = await list_files(connection)
    if not files:
        print("Nothing has been imported. Try: kernelrank import nvfp4")
        return
    rows = [
        (
            file.name,
            f"{file.layout}, generated" if file.is_generated else file.layout,
            file.row_count,
            file.code_files,
            file.last_submission and f"{file.last_submission:%Y-%m-%d}",
            ", ".join(map(str, file.problem_ids)),
        )
        for file in files
    ]
    headers = ("Name", "Layout", "Rows", "Code files", "Last submission", "Problems")
    print(tabulate(rows, headers, intfmt=",", disable_numparse=[0, 5]))


async def remove_imports(settings: Settings, typed: Sequence[str], into: str | None) -> None:
    """Removes files, each typed as a name from the list, a path that ends in one, or a competition."""
    from bot.sources.dataset.finding import hub_file
    from bot.sources.dataset.importer import list_files, remove_files

    async with _target(settings, into) as open_connection, open_connection() as connection:
        held = {file.name for file in await list_files(connection)}
        names = set()
        for text in typed:
            name = Path(text).name
            names.add(name if name in held else hub_file(text) or name)
        await remove_files(connection, names)
        print(f"Removed {', '.join(sorted(names))}.")
        if not any(file.problem_ids for file in await list_files(connection)):
            print("No imported results are left.")


@asynccontextmanager
async def _target(
    settings: Settings, into: str | None
) -> AsyncIterator[Callable[[], AbstractAsyncContextManager[Connection]]]:
    """Gives a way to connect to the database that holds the import."""
    url = check_url("--into", into)
    if url:
        yield partial(connect, url, "--into")
    else:
        async with local.local_server(settings.home) as server:
            yield partial(connect, await server.database(local.IMPORTED), local.SETTING)


async def _interruptibly(work: Callable[[], T]) -> T:
    """Runs `work` in a daemon thread: a download cannot be cancelled, and Ctrl-C must not wait for gigabytes."""
    outcome: Future[T] = Future()

    def run() -> None:
        outcome.set_running_or_notify_cancel()
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)


def _report(file: "DatasetFile", tally: "ImportTally | None") -> str:
    if tally is None:
        return f"{file.name}: already imported, so nothing changed."

    def listed(counts: Counter[str], verb: str) -> list[str]:
        return [f"  {verb} {what}: {count:,}" for what, count in counts.items() if count]

    heading = f"{file.name}: {counted(file.row_count, 'row')} in the {file.layout} layout"
    if len(file.parts) > 1:
        heading += f", from {len(file.parts):,} parts"
    lines = [
        heading,
        *(f"  replaced what {name} gave before" for name in tally.replaced),
        *listed(tally.loaded, "loaded"),
        *(listed(tally.skipped, "skipped") or ["  skipped nothing"]),
    ]
    return "\n".join(lines)
