"""Announcements on their way out, and the lock that lets one process at a time write and send them."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime

import sql
from bot.core.groups import Member
from bot.db.groups import read_groups
from bot.db.leader import LeaderLock
from bot.db.pool import Connection, connect
from bot.db.state import SETTING, StateDatabase, lock_bookmarks
from bot.features.watch.news import Bookmark
from bot.features.watch.store import save_bookmarks, to_subscription
from bot.features.watch.subscription import Subscription

MOST_WAITING = 10  # unsent messages for one channel or person, at which no more are written
_QUERY_SECONDS = 15
_ANNOUNCER = LeaderLock("kernelrank.announce", idle_seconds=90, settings={"statement_timeout": "10s"})


@dataclass(frozen=True)
class Follower:
    """A subscription, with its bookmark in one problem."""

    subscription: Subscription
    seen: Bookmark | None
    as_of: datetime | None  # when that bookmark was written
    group: Sequence[Member] | None = None  # None: it follows everyone


@dataclass(frozen=True)
class BookmarkMove:
    """A subscription's new bookmark, and the messages that tell it what lies between."""

    subscription_id: int
    seen: Bookmark
    messages: Sequence[str]


@dataclass(frozen=True)
class Letter:
    """A stored announcement that has not been sent."""

    id: int
    owner_id: int
    channel_id: int | None  # None: a DM to the owner
    problem_id: int
    content: str
    nonce: str  # by which Discord knows a repeat

    @property
    def is_dm(self) -> bool:
        return self.channel_id is None


class LockedOutbox:
    """The outbox, for the one process that announces. It uses the connection that holds the lock, and no other."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def review(
        self, problem_id: int, as_of: datetime, decide: Callable[[list[Follower]], Sequence[BookmarkMove]]
    ) -> None:
        """Moves a problem's bookmarks as `decide` says, and stores the messages, in one transaction."""
        async with asyncio.timeout(_QUERY_SECONDS):
            await self._connection.execute(f"BEGIN;\n{sql.query('db/lock_bookmarks')}")
            moves = decide(await self._followers(problem_id))
            if moves:
                await self._save(problem_id, as_of, moves)
            await self._connection.execute("COMMIT")

    async def next_letters(self) -> list[Letter]:
        """The oldest for each channel or person."""
        rows = await self._connection.fetch(sql.query("features/watch/next_letters"), timeout=_QUERY_SECONDS)
        return [Letter(*row) for row in rows]

    async def _followers(self, problem_id: int) -> list[Follower]:
        rows = await self._connection.fetch(sql.query("features/watch/followers"), problem_id, MOST_WAITING)
        guild_ids = {row["owner_id"] for row in rows if row["of_group"]}
        groups = await read_groups(self._connection, guild_ids) if guild_ids else {}
        return [
            Follower(
                to_subscription(row),
                seen=json.loads(row["seen"]) if row["seen"] else None,
                as_of=row["as_of"],
                group=groups[row["owner_id"]] if row["of_group"] else None,
            )
            for row in rows
        ]

    async def _save(self, problem_id: int, as_of: datetime, moves: Sequence[BookmarkMove]) -> None:
        bookmarks = {(move.subscription_id, problem_id): move.seen for move in moves}
        await save_bookmarks(self._connection, bookmarks, as_of)
        letters = [(move.subscription_id, problem_id, text) for move in moves for text in move.messages]
        await self._connection.executemany(sql.query("features/watch/enqueue"), letters)


@asynccontextmanager
async def lock_outbox(
    state: StateDatabase, pause: float, on_standby: Callable[[], None] | None = None
) -> AsyncIterator[LockedOutbox]:
    """Waits for the lock. Any failure closes the connection, which ends its transaction and frees the lock."""
    async with connect(state.url, SETTING) as connection:
        await _ANNOUNCER.take(connection, pause, on_standby)
        yield LockedOutbox(connection)


async def discard(state: StateDatabase, letter: Letter) -> None:
    """Forgets a letter that has been sent, or never will be."""
    async with state.transaction() as connection:
        await connection.execute(sql.query("features/watch/discard_letter"), letter.id)


async def discard_blocked(state: StateDatabase, letter: Letter) -> None:
    """Forgets a letter that Discord will never take, and notes that for /watch list."""
    async with state.transaction() as connection:
        await connection.execute(sql.query("features/watch/note_blocked"), letter.id)
        await connection.execute(sql.query("features/watch/discard_letter"), letter.id)


async def suspend(state: StateDatabase, letter: Letter, reason: str) -> None:
    """Stops every subscription at this letter's address, and drops what was waiting for it."""
    async with state.transaction() as connection:
        await lock_bookmarks(connection)
        await connection.execute(sql.query("features/watch/suspend"), letter.owner_id, letter.channel_id, reason)
