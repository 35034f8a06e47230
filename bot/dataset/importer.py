"""Imports one file, in one transaction: it lands whole or not at all."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import asyncpg
import pyarrow as pa
from tqdm import tqdm

import sql
from bot.core.errors import SetupError
from bot.core.known import KNOWN
from bot.core.model import unhex
from bot.dataset import layouts
from bot.dataset.parquet import DatasetFile, Layout
from bot.dataset.target import check_format

T = TypeVar("T")


@dataclass
class Tally:
    loaded: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)


async def import_file(connection: "asyncpg.Connection[Any]", file: DatasetFile) -> Tally | None:
    """None if this revision of the file is already there. On any failure, close the connection."""
    sha256 = await asyncio.to_thread(file.sha256)
    await connection.execute(_query("begin"))
    if not await check_format(connection):
        await connection.execute(sql.load("schema/kernelbot"))
        await connection.execute(_query("create"))
    if await connection.fetchval(_query("is_imported"), file.name, sha256):
        await connection.execute("ROLLBACK")
        return None

    tally = Tally()
    file_id = await connection.fetchval(_query("register_file"), file.name, sha256, file.layout, file.row_count)
    await connection.execute(_query("note_affected"), file_id)
    await connection.execute(_query("forget_file"), file_id)
    await _copy_rows(connection, file, file_id, sha256, tally)
    if file.layout is not Layout.PROBLEMS:
        await _copy_code(connection, file, file_id, tally)
    await connection.execute(_query("note_affected"), file_id)
    known = [(each.id, each.name, each.deadline, each.gpus) for each in KNOWN.values()]
    await connection.copy_records_to_table("known", records=known)
    await connection.execute(_query("derive"))
    await _count(connection, file_id, tally)
    await connection.execute("COMMIT")
    await connection.execute(_query("tidy"))
    return tally


async def _copy_rows(
    connection: "asyncpg.Connection[Any]", file: DatasetFile, file_id: int, sha256: str, tally: Tally
) -> None:
    converters: dict[Layout, Callable[[layouts.Row], tuple[Any, ...]]] = {
        Layout.FLAT: layouts.from_flat,
        Layout.PER_RUN: partial(layouts.from_per_run, export=sha256[:8]),
        Layout.PROBLEMS: layouts.from_leaderboards,
    }

    async def records() -> AsyncIterator[tuple[Any, ...]]:
        async for row in _read(file, file.rows(), "rows"):
            try:
                yield (file_id, *converters[file.layout](row))
            except layouts.Unusable as reason:
                tally.skipped[f"rows with {reason}"] += 1

    table, row = ("problem", layouts.ListedProblem) if file.layout is Layout.PROBLEMS else ("entry", layouts.Entry)
    columns = ["file_id", *row._fields]
    await connection.copy_records_to_table(table, records=records(), columns=columns, schema_name="kernelrank_import")


async def _copy_code(connection: "asyncpg.Connection[Any]", file: DatasetFile, file_id: int, tally: Tally) -> None:
    (wanted,) = await connection.fetch(_query("wanted_code"), file_id)
    missing, present = set(wanted["missing"] or ()), set(wanted["present"] or ())
    held: set[int] = set()

    async def records() -> AsyncIterator[tuple[int, bytes]]:
        async for given_id, code in _read(file, file.code(), "code"):
            code_id = layouts.to_id(given_id)
            if code and code_id is not None and code_id not in held and (code_id in missing or code_id in present):
                held.add(code_id)
                if code_id in missing:
                    yield code_id, unhex(code)

    await connection.copy_records_to_table(
        "code_files", records=records(), columns=["id", "code"], schema_name="leaderboard"
    )
    sources = ((file_id, code_id) for code_id in held)
    await connection.copy_records_to_table("code_source", records=sources, schema_name="kernelrank_import")
    tally.loaded["code files"] = len(held)
    tally.skipped["code files that the file leaves out"] = len(missing) + len(present) - len(held)


async def _read(file: DatasetFile, batches: Iterator[list[T]], what: str) -> AsyncIterator[T]:
    """Reads in a thread, so that sending goes on meanwhile and Ctrl-C is heard."""
    with tqdm(total=file.row_count, desc=f"{file.name}: {what}", unit=" rows", mininterval=0.5) as progress:
        while True:
            try:
                batch = await asyncio.to_thread(lambda: next(batches, None))
            except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
                reason = str(error).partition("\n")[0]
                raise SetupError(f"{file.name} is damaged ({reason}). Download it again.") from None
            if batch is None:
                return
            for item in batch:
                yield item
            progress.update(len(batch))


async def _count(connection: "asyncpg.Connection[Any]", file_id: int, tally: Tally) -> None:
    (counts,) = await connection.fetch(_query("tally"), file_id)
    tally.loaded = (
        Counter({name: counts[name] for name in ("problems", "people", "submissions", "runs")}) + tally.loaded
    )
    tally.loaded["problem descriptions"] = counts["listed"] - counts["unentered"]
    tally.skipped["rows that repeat a run"] = counts["run_rows"] - counts["runs"]
    tally.skipped["runs whose GPU is unknown, until a leaderboards.parquet gives it"] = counts["without_gpu"]
    tally.skipped["listed problems with no submissions, until some are imported"] = counts["unentered"]


def _query(name: str) -> str:
    return sql.load(f"imports/{name}")
