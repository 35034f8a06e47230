"""KernelBot's database. Every transaction is one read-only statement with a time limit, so no migration waits long."""

import asyncio
import json
from collections.abc import AsyncGenerator, Sequence

import asyncpg

import sql
from bot.core.model import LARGEST_ID, Code, Origin, unhex
from bot.core.shapes import Timing, parse_timings
from bot.db.pool import Pool
from bot.sources.kernelbot.uses import Candidates, CodeUses

# Half the connections are the mirror's, so that no flood of commands can make it stale.
MIRROR_CONNECTIONS = COMMAND_CONNECTIONS = 2
COMMAND_SECONDS = 5
MOST_WAITING = 400
_STREAM_SECONDS = 60
_FILES_PER_QUERY = 32
_PUBLISHED = [origin.value for origin in Origin if origin.coverage.code_is_published]


class SourceDatabase:
    """Read-only connections to a database of KernelBot's shape, and the queries on it."""

    def __init__(
        self, url: str, withhold_code: Sequence[int] = (), *, schema: str = "leaderboard", setting: str = "DATABASE_URL"
    ) -> None:
        """`schema` has KernelBot's tables, or others of their shape. Failures name the `setting`."""
        self._begin = f"{sql.query('sources/kernelbot/begin')} SET LOCAL search_path = {schema}, pg_temp;"
        self._withhold_code = list(withhold_code)
        self._for_mirror = Pool(url, setting, MIRROR_CONNECTIONS)
        self._for_commands = Pool(
            url, setting, COMMAND_CONNECTIONS, most_waiting=MOST_WAITING, longest_wait=COMMAND_SECONDS
        )
        self._for_streams = asyncio.Lock()
        self.code_uses: CodeUses | None = None  # kept up by a mirror; without one, the code rule scans

    @property
    def url(self) -> str:
        return self._for_mirror.url

    async def close(self) -> None:
        await asyncio.gather(self._for_mirror.close(), self._for_commands.close())

    async def fetch(self, query: str, *args: object, seconds: float = COMMAND_SECONDS) -> list[asyncpg.Record]:
        """Runs a query of `sql/sources/kernelbot/` on one of the mirror's connections."""
        async with self._for_mirror.transaction(self._begin, seconds, patient=True) as connection:
            return await connection.fetch(_statement(query), *args)

    async def code(self, code_ids: Sequence[int], reader_id: str, *, private: bool) -> dict[int, Code]:
        """The code files that exist as far as the public can tell, with content if this reader may see it."""
        ids, withheld = await self._narrowed(code_ids)
        rows = await self._read("code", *_for_rule(ids, withheld, reader_id, self._candidates(ids)), private)
        return {code.id: code for code in map(_to_code, rows)}

    async def stream_code(self, code_ids: Sequence[int]) -> AsyncGenerator[Code, None]:
        """The same, as the public sees it, in the order given, a few files at a time."""
        ids, withheld = await self._narrowed(code_ids)
        uses = self.code_uses
        if uses is None:
            (found,) = await self._read_for_stream("code_uses", ids)
            uses = CodeUses(found["ids"], found["code_ids"], 0, found["last"])
        for start in range(0, len(ids), _FILES_PER_QUERY):
            few = ids[start : start + _FILES_PER_QUERY]
            rule = _for_rule(few, withheld, None, uses.candidates(few))
            for row in await self._read_for_stream("code", *rule, False):
                yield _to_code(row)

    async def open_code(self, code_ids: Sequence[int]) -> set[int]:
        """Those that are open to everyone at this moment. Ask before showing anything derived from code."""
        ids, withheld = await self._narrowed(code_ids)
        (row,) = await self._read("open_code", *_for_rule(ids, withheld, None, self._candidates(ids)))
        return set(row[0])

    async def timings(self, run_ids: Sequence[int], private_to: str | None) -> dict[int, tuple[Timing, ...] | None]:
        """Per-shape times by run id; None where they are withheld."""
        rows = await self._read("timings", run_ids, private_to, _PUBLISHED)
        return {row["id"]: row["timings"] and parse_timings(json.loads(row["timings"])) for row in rows}

    async def problem_files(self, problem_id: int) -> dict[str | None, str | None]:
        """Templates by language, and the reference under None. Empty if the problem is not public."""
        return {row["lang"]: row["code"] for row in await self._read("problem_files", problem_id)}

    async def file_names(self, problem_id: int) -> dict[int, str] | None:
        """By submission id. None if the problem is not public."""
        rows = await self._read("file_names", problem_id, seconds=30)
        return {row[0]: row[1] or "" for row in rows if row[0] is not None} if rows else None

    async def _narrowed(self, code_ids: Sequence[int]) -> tuple[list[int], list[int]]:
        """The code ids to put to the rule, and the problems that it must keep shut. A subclass may know of more."""
        return [code_id for code_id in code_ids if 0 <= code_id <= LARGEST_ID], self._withhold_code

    def _candidates(self, code_ids: Sequence[int]) -> Candidates:
        return self.code_uses.candidates(code_ids) if self.code_uses else Candidates()

    async def _read(self, query: str, *args: object, seconds: float = COMMAND_SECONDS) -> list[asyncpg.Record]:
        async with self._for_commands.transaction(self._begin, seconds) as connection:
            return await connection.fetch(_statement(query), *args)

    async def _read_for_stream(self, query: str, *args: object) -> list[asyncpg.Record]:
        """Waits for as long as it takes, and leaves a connection for commands."""
        transaction = self._for_commands.transaction(self._begin, _STREAM_SECONDS, patient=True)
        async with self._for_streams, transaction as connection:
            return await connection.fetch(_statement(query), *args)


def _statement(query: str) -> str:
    rule = sql.query("sources/kernelbot/code_rule") if query in ("code", "open_code") else ""
    return rule + sql.query(f"sources/kernelbot/{query}")


def _for_rule(ids: list[int], withheld: list[int], reader_id: str | None, among: Candidates) -> tuple[object, ...]:
    return ids, withheld, reader_id, _PUBLISHED, among.ids, among.first, among.last


def _to_code(row: asyncpg.Record) -> Code:
    shown = row["submission_ids"] is not None
    return Code(
        id=row["code_id"],
        content=(row["code"] or unhex((row["old_code"] or "").encode())) if shown else None,
        is_open=row["is_open"],
        is_own=row["is_own"],
        opens_at=row["opens_at"],
        file_name=row["file_name"] or "",
        submission_ids=tuple(row["submission_ids"] or ()),
    )
