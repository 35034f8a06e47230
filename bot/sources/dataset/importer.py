"""Imports, lists and removes files. Each change is one transaction: it lands whole or not at all."""

import asyncio
import hashlib
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any, TypeVar

import asyncpg
from tqdm import tqdm

import sql
from bot.core.errors import SetupError
from bot.core.known import KNOWN
from bot.core.model import unhex
from bot.db.pool import Connection
from bot.sources.dataset import layouts
from bot.sources.dataset.parquet import DatasetFile, Layout
from bot.sources.dataset.target import IMPORT_FORMAT, check_format

T = TypeVar("T")


@dataclass
class ImportTally:
    """What importing one file did."""

    loaded: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    replaced: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ImportedFile:
    """A file that a database holds, as `import --list` shows it."""

    name: str
    layout: str
    row_count: int
    is_generated: bool
    problem_ids: Sequence[int]
    code_files: int
    last_submission: datetime | None


async def import_file(connection: Connection, file: DatasetFile, with_code: bool = True) -> ImportTally | None:
    """Imports one file. Returns None if this revision of it has nothing to add.

    On any failure, close the connection.
    """
    sha256 = await asyncio.to_thread(file.sha256)
    await connection.execute(_query("begin"))
    await check_format(connection)
    await IMPORT_FORMAT.upgrade(connection)
    earlier = await connection.fetch(_query("files"))
    same = next((other["id"] for other in earlier if (other["name"], other["sha256"]) == (file.name, sha256)), None)
    tally = ImportTally()
    file_id = same or await _replace_rows(connection, file, sha256, earlier, tally)
    if with_code and file.layout is not Layout.PROBLEMS:
        await _copy_code(connection, file, file_id, tally)
    if same and not tally.loaded.total():
        await connection.execute("ROLLBACK")
        return None
    await _derive(connection)
    if not same:
        await _count(connection, file_id, tally)
    await _commit(connection)
    return tally


async def remove_files(connection: Connection, names: Set[str]) -> None:
    """Removes all of the named files or none. What is left is what the other files give."""
    await connection.execute(_query("begin"))
    held = await connection.fetch(_query("files")) if await check_format(connection) else []
    ids = {file["name"]: file["id"] for file in held}
    unknown = sorted(names - set(ids))
    if unknown:
        raise SetupError(f"No imported file is called {unknown[0]}. `kernelrank import --list` gives their names.")
    for name in names:
        await _forget(connection, ids[name])
    await _derive(connection)
    await _commit(connection)


async def list_files(connection: Connection) -> list[ImportedFile]:
    """The files that the database holds."""
    if not await check_format(connection):
        return []
    return [ImportedFile(*row) for row in await connection.fetch(_query("list"))]


async def _replace_rows(
    connection: Connection, file: DatasetFile, sha256: str, earlier: Sequence[Any], tally: ImportTally
) -> int:
    if file.is_generated and not all(other["generated"] for other in earlier):
        raise SetupError("It is generated demo data, which is never mixed with real results. Use --into.")
    for other in earlier:
        is_its_part = len(file.parts) > 1 and other["sha256"] in file.part_hashes
        if other["name"] == file.name or is_its_part or (other["generated"] and not file.is_generated):
            await _forget(connection, other["id"])
            tally.replaced.append(other["name"])
    facts = (file.name, sha256, file.layout, file.row_count, file.is_generated)
    file_id: int = await connection.fetchval(_query("register_file"), *facts)
    await _copy_rows(connection, file, file_id, sha256, tally)
    if file.row_count and tally.skipped.total() == file.row_count:
        raise SetupError(f"None of it can be used: it has only {' and '.join(tally.skipped)}.")
    if file.layout is Layout.PER_RUN:
        await _refuse_split_export(connection, file_id)
    await connection.execute(_query("note_affected"), file_id)
    return file_id


async def _refuse_split_export(connection: Connection, file_id: int) -> None:
    other = await connection.fetchval(_query("other_part"), file_id)
    if other:
        raise SetupError(
            f"It has other runs of the same problem as {other}, so one person could become two. "
            f"Import all parts of an export together, from one folder, or else --remove {other} first."
        )


async def _forget(connection: Connection, file_id: int) -> None:
    await connection.execute(_query("note_affected"), file_id)
    await connection.execute(_query("forget_file"), file_id)


async def _derive(connection: Connection) -> None:
    known = [(each.id, each.name, each.deadline, each.gpus) for each in KNOWN.values()]
    await connection.copy_records_to_table("known", records=known)
    await connection.execute(_query("derive"))


async def _commit(connection: Connection) -> None:
    await connection.execute("COMMIT")
    with suppress(asyncpg.PostgresError, asyncpg.InterfaceError, OSError):  # the change has landed either way
        await connection.execute(_query("tidy"))


async def _copy_rows(connection: Connection, file: DatasetFile, file_id: int, sha256: str, tally: ImportTally) -> None:
    converters: dict[Layout, Callable[[layouts.DatasetRow], tuple[Any, ...]]] = {
        Layout.FLAT: layouts.from_flat,
        Layout.PER_RUN: partial(layouts.from_per_run, export=sha256[:8]),
        Layout.PROBLEMS: layouts.from_leaderboards,
    }

    stated: dict[int, layouts.ImportedProblem] = {}

    async def records(progress: "tqdm[Any]") -> AsyncIterator[tuple[Any, ...]]:
        number = 0
        async for row in _read(file.rows(), progress):
            number += 1
            try:
                yield (file_id, *converters[file.layout](row))
                problem = layouts.stated_problem(row) if file.layout is Layout.FLAT else None
                if problem and stated.setdefault(problem.id, problem) != problem:
                    raise layouts.Damaged(f"gives problem {problem.id} a second deadline")
            except layouts.Unusable as reason:
                tally.skipped[f"rows with {reason}"] += 1
            except layouts.Damaged as fault:
                raise SetupError(f"Row {number:,} {fault}.") from None

    is_list = file.layout is Layout.PROBLEMS
    table = "problem" if is_list else "entry"
    columns = layouts.ImportedProblem._fields if is_list else layouts.ImportedRow._fields
    with _progress(file, "rows") as progress:
        await connection.copy_records_to_table(
            table, records=records(progress), columns=["file_id", *columns], schema_name="kernelrank_import"
        )
    problems = [(file_id, *problem) for problem in stated.values()]
    await connection.copy_records_to_table("problem", records=problems, schema_name="kernelrank_import")


async def _copy_code(connection: Connection, file: DatasetFile, file_id: int, tally: ImportTally) -> None:
    await connection.execute(_query("drop_stand_ins"))
    wanted: dict[int, bytes | None] = {row[0]: row[1] for row in await connection.fetch(_query("wanted_code"), file_id)}
    held: list[int] = []
    if not wanted:
        return

    async def records(progress: "tqdm[Any]") -> AsyncIterator[tuple[int, bytes]]:
        async for given_id, code in _read(file.code(), progress):
            code_id = layouts.to_id(given_id)
            if not code or code_id is None or code_id not in wanted:
                continue
            known_hash = wanted.pop(code_id)
            if known_hash is None:
                yield code_id, unhex(code)
            elif known_hash != hashlib.sha256(unhex(code)).digest():
                tally.skipped["code files whose id another file has given to other code"] += 1
                continue
            held.append(code_id)

    with _progress(file, "code") as progress:
        await connection.copy_records_to_table(
            "code_files", records=records(progress), columns=["id", "code"], schema_name="leaderboard"
        )
    sources = ((file_id, code_id) for code_id in held)
    await connection.copy_records_to_table("code_source", records=sources, schema_name="kernelrank_import")
    tally.loaded["code files"] = len(held)
    tally.skipped["code files that the file leaves out"] = len(wanted)


def _progress(file: DatasetFile, what: str) -> "tqdm[Any]":
    return tqdm(total=file.row_count, desc=f"{file.name}: {what}", unit=" rows", mininterval=0.5)


async def _read(batches: Iterator[list[T]], progress: "tqdm[Any]") -> AsyncIterator[T]:
    """Reads in a thread, so that sending goes on meanwhile and Ctrl-C is heard."""
    while (batch := await asyncio.to_thread(lambda: next(batches, None))) is not None:
        for item in batch:
            yield item
        progress.update(len(batch))


async def _count(connection: Connection, file_id: int, tally: ImportTally) -> None:
    (counts,) = await connection.fetch(_query("tally"), file_id)
    results = Counter({name: counts[name] for name in ("problems", "people", "submissions", "runs")})
    tally.loaded = results + tally.loaded
    tally.loaded["problem descriptions"] = counts["listed"] - counts["unentered"]
    tally.skipped["rows that repeat a run"] = counts["run_rows"] - counts["runs"]
    tally.skipped["runs whose GPU is unknown, until a leaderboards.parquet gives it"] = counts["without_gpu"]
    tally.skipped["listed problems with no submissions, until some are imported"] = counts["unentered"]


def _query(name: str) -> str:
    return sql.query(f"sources/dataset/{name}")
