"""The index's tables, in the bot's own PostgreSQL."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import asyncpg
import numpy as np

import sql
from bot.core.errors import DiskFull, Mistake, SetupError, Unavailable
from bot.core.rows import Rows
from bot.db.leader import LeaderLock
from bot.db.pool import Connection, Pool, connect, explained
from bot.db.versions import DerivedSchema
from bot.kernels import Analysis, Reading
from bot.kernels.fingerprints import Fingerprints
from bot.services.index.files import IndexedFile
from bot.services.index.problems import IndexedProblem

INDEX = "index"  # its database on the private server
SETTING = "KERNELRANK_STATE_URL"
MATCH = np.dtype([("code_id", "i4"), ("line_count", "i4"), ("is_read", "?")])
PROBED = np.dtype([("code_id", "i4"), ("hits", "i8"), ("whole", "i8")])
_BEGIN = "BEGIN READ ONLY; SET LOCAL jit = off;"
# The planner takes no account of an array's length, and would scan a small table once for each probe.
_BEGIN_PROBING = f"{_BEGIN} SET LOCAL enable_seqscan = off;"
_READ_SECONDS, _WRITE_SECONDS = 10, 300
_BUILDER = LeaderLock("kernelrank.index", idle_seconds=120, settings={"synchronous_commit": "off"})
_SCHEMA = DerivedSchema("kernelrank_index.format", sql.query("services/index/create"))
_NO_ANSWER = (
    "The index of code is not answering. Try again in a minute; if this lasts, the bot's host should check "
    f"`{SETTING}` with `kernelrank check`."
)
_DISK_FULL = "The index of code cannot be read, since its disk is full. The bot's host needs to free some space."
_NO_ROOM_TO_CONNECT = "could not write init file"  # all that some versions of PostgreSQL say


@dataclass(frozen=True)
class IndexedCodeIds:
    """The code ids of one problem that the index has looked at."""

    with_file: frozenset[int] = frozenset()
    without_file: frozenset[int] = frozenset()

    @property
    def code_ids(self) -> frozenset[int]:
        return self.with_file | self.without_file


@dataclass(frozen=True)
class Excerpt:
    """What a hit shows of its file."""

    analysis: Analysis
    first_line: int
    text: str  # the first chunk that matches, if text was searched for


class _NotBuilt(Exception):
    pass


class IndexReader:
    """Queries the index. One that was deleted, or never built, reads as an empty one."""

    def __init__(self, locate: Callable[[], Awaitable[str]]) -> None:
        self._locate = locate
        self._pool: Pool | None = None

    async def close(self) -> None:
        if self._pool:
            await self._pool.close()

    async def incomplete(self, problems: Sequence[IndexedProblem]) -> dict[IndexedProblem, IndexedCodeIds]:
        """The problems that are not marked complete, with what the index has of each."""
        try:
            rows = await self._fetch(
                "held", [problem.key for problem in problems], [problem.code_ids_hash for problem in problems]
            )
        except _NotBuilt:
            return dict.fromkeys(problems, IndexedCodeIds())
        return _code_ids_by_problem(problems, rows)

    async def with_tags(self, problems: Sequence[IndexedProblem], tags: Sequence[str]) -> Rows:
        """The files that have all of these tags, as `MATCH` rows."""
        return _matches(await self._read("with_tags", [problem.key for problem in problems], list(tags)))

    async def with_text(self, problems: Sequence[IndexedProblem], text: str, *, lengths: bool) -> Rows:
        """The files that have this text in one line. Their line counts are read only for `lengths`."""
        return _matches(await self._read("with_text", [problem.key for problem in problems], _pattern(text), lengths))

    async def excerpts(
        self, problems: Sequence[IndexedProblem], code_ids: Sequence[int], text: str
    ) -> dict[int, Excerpt]:
        """What to show of these files, by code id."""
        rows = await self._read(
            "excerpts", [problem.key for problem in problems], code_ids, _pattern(text) if text else None
        )
        return {
            row["code_id"]: Excerpt(Analysis.from_json(row["json"]), row["first_line"] or 1, row["text"] or "")
            for row in rows
        }

    async def tags(self, problem: IndexedProblem, code_ids: Collection[int]) -> dict[int, frozenset[str]]:
        """The tags of the files that could be read, by code id."""
        rows = await self._read("tags", problem.key, list(code_ids))
        found: dict[int, frozenset[str]] = {}
        for row in rows:
            found.update(dict.fromkeys(row["code_ids"], frozenset(row["tags"])))
        return found

    async def outlines(
        self, problems: Sequence[IndexedProblem], code_ids: Sequence[int]
    ) -> dict[int, tuple[int, bool, list[str]]]:
        """By code id: the file's line count, whether it was read, and its tags."""
        rows = await self._read("outlines", [problem.key for problem in problems], code_ids)
        return {code_id: (line_count, is_read, tags) for code_id, line_count, is_read, tags in rows}

    async def with_prints(self, problems: Sequence[IndexedProblem], probes: Sequence[int], fewest: int) -> Rows:
        """The files that have at least `fewest` of these fingerprints, as `PROBED` rows in order of code id."""
        keys = [problem.key for problem in problems]
        rows = await self._read("with_prints", keys, probes, fewest, begin=_BEGIN_PROBING)
        return np.array(list(map(tuple, rows)), PROBED)

    async def fingerprints(
        self, problems: Sequence[IndexedProblem], code_ids: Sequence[int]
    ) -> dict[int, Fingerprints]:
        """By code id."""
        rows = await self._read("fingerprints", [problem.key for problem in problems], code_ids) if code_ids else []
        return {code_id: Fingerprints(np.array(prints, np.int32), whole) for code_id, prints, whole in rows}

    async def _read(self, query: str, *args: object, begin: str = _BEGIN) -> list[asyncpg.Record]:
        try:
            return await self._fetch(query, *args, begin=begin)
        except _NotBuilt:
            return []

    async def _fetch(self, query: str, *args: object, begin: str = _BEGIN) -> list[asyncpg.Record]:
        with _own_database():
            if self._pool is None:
                url = await self._locate()
                self._pool = self._pool or Pool(url, SETTING, 2)
            async with self._pool.transaction(begin, _READ_SECONDS) as connection:
                try:
                    return await connection.fetch(sql.query(f"services/index/{query}"), *args)
                except asyncpg.UndefinedTableError:
                    raise _NotBuilt from None


class IndexWriter:
    """Changes the index, on the connection that holds the lock: a builder that has lost it cannot write."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def take_turn(self) -> bool:
        """Whether no other process is building. If so, the tables are made if need be."""
        if not await _BUILDER.try_to_take(self._connection):
            return False
        await _SCHEMA.upgrade(self._connection)
        return True

    async def keep_turn_until(self, task: asyncio.Task[object]) -> None:
        """Waits for the task. On a busy machine that can take longer than the lock lets its holder be silent."""
        while not task.done():
            _, pending = await asyncio.wait([task], timeout=_BUILDER.idle_seconds / 4)
            if pending:
                await self._execute("SELECT")

    async def keep_problems(self, source_id: int, problems: Sequence[IndexedProblem]) -> bool:
        """Forgets the problems that are no longer wanted, and returns whether there were any."""
        return bool((await self._fetch("keep_problems", source_id, [problem.key for problem in problems]))[0][0])

    async def code_ids(
        self, problems: Sequence[IndexedProblem], *, even_complete: bool
    ) -> dict[IndexedProblem, IndexedCodeIds]:
        hashes = [None if even_complete else problem.code_ids_hash for problem in problems]
        return _code_ids_by_problem(problems, await self._fetch("held", [problem.key for problem in problems], hashes))

    async def set_complete(self, problem: IndexedProblem, is_complete: bool) -> None:
        """Records whether all of the problem's code ids are in."""
        await self._fetch("set_contents", problem.key, problem.code_ids_hash if is_complete else None)

    async def forget_code(self, problem: IndexedProblem, code_ids: Collection[int]) -> None:
        await self._fetch("forget_code", problem.key, list(code_ids))

    async def forget_given_up(self) -> None:
        """Makes the files that the worker failed on missing again."""
        await self._fetch("forget_given_up")

    async def known_files(self, file_ids: Collection[int]) -> set[int]:
        """Those that are stored already."""
        return {row["id"] for row in await self._fetch("known_files", list(file_ids))}

    async def add_code(self, problem: IndexedProblem, file_ids: Mapping[int, int | None]) -> None:
        """Says which file each code id has. None is for code that is shut or empty."""
        await self._fetch("add_code", problem.key, list(file_ids), list(file_ids.values()))

    async def add_files(self, indexed: Sequence[IndexedFile]) -> None:
        """Stores files with their analyses and chunks."""
        analyses = [file.analysis for file in indexed]
        texts = {chunk.id: chunk.text for file in indexed for chunk in file.chunks}
        await self._fetch(
            "add_files",
            [file.id for file in indexed],
            [analysis.line_count for analysis in analyses],
            [analysis.reading is Reading.READ for analysis in analyses],
            [" ".join((*analysis.toolchains, *analysis.techniques)) for analysis in analyses],
            [analysis.to_json() for analysis in analyses],
            list(texts),
            list(texts.values()),
            [file.id for file in indexed for _ in file.chunks],
            [chunk.first_line for file in indexed for chunk in file.chunks],
            [chunk.id for file in indexed for chunk in file.chunks],
            [file.is_given_up for file in indexed],
            [file.fingerprints.whole for file in indexed],
            # As text, since an array of arrays must be rectangular.
            [",".join(map(str, file.fingerprints.prints.tolist())) for file in indexed],
        )

    async def sweep(self) -> None:
        """Drops the files and chunks that no code id leads to."""
        await self._execute(sql.query("services/index/sweep"))

    async def tidy(self) -> None:
        """Keeps queries quick after many files were added."""
        await self._execute(sql.query("services/index/tidy"))

    async def _execute(self, statements: str) -> None:
        await self._connection.execute(statements, timeout=_WRITE_SECONDS)

    async def _fetch(self, query: str, *args: object) -> list[asyncpg.Record]:
        return await self._connection.fetch(sql.query(f"services/index/{query}"), *args, timeout=_WRITE_SECONDS)


async def delete_index(url: str) -> None:
    """Drops all of the index. A running bot builds it again."""
    async with connect(url, SETTING) as connection:
        await connection.execute(sql.query("services/index/delete"), timeout=_WRITE_SECONDS)


@contextmanager
def _own_database() -> Iterator[None]:
    """Tells the index's failures from those of the source."""
    try:
        with explained(SETTING):
            yield
    except (Unavailable, SetupError, asyncpg.PostgresSystemError, asyncpg.InternalServerError) as error:
        is_full = isinstance(error, DiskFull) or _NO_ROOM_TO_CONNECT in str(error)
        raise Mistake(_DISK_FULL if is_full else _NO_ANSWER) from None


def _pattern(text: str) -> str:
    """For LIKE, with every character of `text` literal."""
    return "%" + re.sub(r"[\\%_]", r"\\\g<0>", text) + "%"


def _code_ids_by_problem(
    problems: Sequence[IndexedProblem], rows: Sequence[asyncpg.Record]
) -> dict[IndexedProblem, IndexedCodeIds]:
    by_key = {problem.key: problem for problem in problems}
    return {
        by_key[row["id"]]: IndexedCodeIds(frozenset(row["with_file"] or ()), frozenset(row["without_file"] or ()))
        for row in rows
    }


def _matches(rows: Sequence[asyncpg.Record]) -> Rows:
    """Sorted by code id."""
    columns = [column or [] for column in rows[0].values()] if rows else [[], [], []]
    matches = np.zeros(len(columns[0]), MATCH)
    matches["code_id"], matches["line_count"], matches["is_read"] = columns
    return matches.take(matches["code_id"].argsort())
