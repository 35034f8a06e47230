"""The index's tables, in the bot's own PostgreSQL."""

import re
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import asyncpg
import numpy as np

import sql
from bot.core.rows import Rows
from bot.db.leader import LeaderLock
from bot.db.pool import Connection, Pool, connect
from bot.db.versions import DerivedSchema
from bot.kernels import Analysis, Reading
from bot.services.index.entry import Entry
from bot.services.index.scope import Scope

INDEX, SETTING = "index", "KERNELRANK_STATE_URL"
MATCH = np.dtype([("code_id", "i4"), ("line_count", "i4"), ("is_read", "?")])
_READ_SECONDS, _WRITE_SECONDS = 10, 300
_BUILDER = LeaderLock("kernelrank.index", idle_seconds=120, settings={"synchronous_commit": "off"})
_SCHEMA = DerivedSchema("kernelrank_index.format", sql.query("services/index/create"))


@dataclass(frozen=True)
class Held:
    """The code ids of one scope that the index has looked at."""

    with_file: frozenset[int] = frozenset()
    without_file: frozenset[int] = frozenset()

    @property
    def code_ids(self) -> frozenset[int]:
        return self.with_file | self.without_file


@dataclass(frozen=True)
class Excerpt:
    analysis: Analysis
    first_line: int
    text: str  # the first chunk that matches, if text was searched for


class _NotBuilt(Exception):
    pass


class Reader:
    """An index that was deleted, or never built, reads as an empty one."""

    def __init__(self, locate: Callable[[], Awaitable[str]]) -> None:
        self._locate = locate
        self._pool: Pool | None = None

    async def close(self) -> None:
        if self._pool:
            await self._pool.close()

    async def incomplete(self, scopes: Sequence[Scope]) -> dict[Scope, Held]:
        try:
            rows = await self._fetch("held", [scope.id for scope in scopes], [scope.contents for scope in scopes])
        except _NotBuilt:
            return dict.fromkeys(scopes, Held())
        return _held(scopes, rows)

    async def with_tag(self, scopes: Sequence[Scope], tag: str | None) -> Rows:
        return _matches(await self._read("with_tag", [scope.id for scope in scopes], tag))

    async def with_text(self, scopes: Sequence[Scope], text: str, *, lengths: bool) -> Rows:
        return _matches(await self._read("with_text", [scope.id for scope in scopes], _pattern(text), lengths))

    async def excerpts(self, scopes: Sequence[Scope], code_ids: Sequence[int], text: str) -> dict[int, Excerpt]:
        rows = await self._read("excerpts", [scope.id for scope in scopes], code_ids, _pattern(text) if text else None)
        return {
            row["code_id"]: Excerpt(Analysis.from_json(row["json"]), row["first_line"] or 1, row["text"] or "")
            for row in rows
        }

    async def tags(self, scope: Scope, code_ids: Collection[int]) -> dict[int, frozenset[str]]:
        rows = await self._read("tags", scope.id, list(code_ids))
        return {code_id: tags for row in rows for tags in [frozenset(row["tags"])] for code_id in row["code_ids"]}

    async def _read(self, query: str, *args: object) -> list[asyncpg.Record]:
        try:
            return await self._fetch(query, *args)
        except _NotBuilt:
            return []

    async def _fetch(self, query: str, *args: object) -> list[asyncpg.Record]:
        if self._pool is None:
            url = await self._locate()
            self._pool = self._pool or Pool(url, SETTING, 2)
        async with self._pool.transaction("BEGIN READ ONLY; SET LOCAL jit = off;", _READ_SECONDS) as connection:
            try:
                return await connection.fetch(sql.query(f"services/index/{query}"), *args)
            except asyncpg.UndefinedTableError:
                raise _NotBuilt from None


class Writer:
    """It writes on the connection that holds the lock, so a builder that has lost the lock cannot write."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def take_turn(self) -> bool:
        """Whether no other process is building. If so, the tables are made if need be."""
        if not await _BUILDER.try_to_take(self._connection):
            return False
        await _SCHEMA.upgrade(self._connection)
        return True

    async def keep_scopes(self, source_id: int, scopes: Sequence[Scope]) -> bool:
        """Whether any other was forgotten."""
        return bool((await self._fetch("keep_scopes", source_id, [scope.id for scope in scopes]))[0][0])

    async def held(self, scopes: Sequence[Scope], *, even_complete: bool) -> dict[Scope, Held]:
        contents = [None if even_complete else scope.contents for scope in scopes]
        return _held(scopes, await self._fetch("held", [scope.id for scope in scopes], contents))

    async def set_complete(self, scope: Scope, is_complete: bool) -> None:
        await self._fetch("set_contents", scope.id, scope.contents if is_complete else None)

    async def forget_code(self, scope: Scope, code_ids: Collection[int]) -> None:
        await self._fetch("forget_code", scope.id, list(code_ids))

    async def known_files(self, file_ids: Collection[int]) -> set[int]:
        return {row["id"] for row in await self._fetch("known_files", list(file_ids))}

    async def add_code(self, scope: Scope, file_ids: Mapping[int, int | None]) -> None:
        await self._fetch("add_code", scope.id, list(file_ids), list(file_ids.values()))

    async def add_files(self, entries: Sequence[Entry]) -> None:
        analyses = [entry.analysis for entry in entries]
        texts = {chunk.id: chunk.text for entry in entries for chunk in entry.chunks}
        await self._fetch(
            "add_files",
            [entry.id for entry in entries],
            [analysis.line_count for analysis in analyses],
            [analysis.reading is Reading.READ for analysis in analyses],
            [" ".join((*analysis.toolchains, *analysis.techniques)) for analysis in analyses],
            [analysis.to_json() for analysis in analyses],
            list(texts),
            list(texts.values()),
            [entry.id for entry in entries for _ in entry.chunks],
            [chunk.first_line for entry in entries for chunk in entry.chunks],
            [chunk.id for entry in entries for chunk in entry.chunks],
        )

    async def sweep(self) -> None:
        await self._execute(sql.query("services/index/sweep"))

    async def tidy(self) -> None:
        await self._execute(sql.query("services/index/tidy"))

    async def _execute(self, statements: str) -> None:
        await self._connection.execute(statements, timeout=_WRITE_SECONDS)

    async def _fetch(self, query: str, *args: object) -> list[asyncpg.Record]:
        return await self._connection.fetch(sql.query(f"services/index/{query}"), *args, timeout=_WRITE_SECONDS)


async def delete_index(url: str) -> None:
    """A running bot builds it again."""
    async with connect(url, SETTING) as connection:
        await connection.execute(sql.query("services/index/delete"), timeout=_WRITE_SECONDS)


def _pattern(text: str) -> str:
    return "%" + re.sub(r"[\\%_]", r"\\\g<0>", text) + "%"


def _held(scopes: Sequence[Scope], rows: Sequence[asyncpg.Record]) -> dict[Scope, Held]:
    by_id = {scope.id: scope for scope in scopes}
    return {
        by_id[row["id"]]: Held(frozenset(row["with_file"] or ()), frozenset(row["without_file"] or ())) for row in rows
    }


def _matches(rows: Sequence[asyncpg.Record]) -> Rows:
    """Sorted by code id."""
    columns = [column or [] for column in rows[0].values()] if rows else [[], [], []]
    matches = np.zeros(len(columns[0]), MATCH)
    matches["code_id"], matches["line_count"], matches["is_read"] = columns
    return matches.take(matches["code_id"].argsort())
