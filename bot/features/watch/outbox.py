"""Announcements on their way out, and the lock that lets one process at a time write and send them."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime

from bot.core.following import Bookmark, Subscription
from bot.core.groups import Member
from bot.db.groups import read_groups
from bot.db.leader import LeaderLock
from bot.db.pool import Connection, connect
from bot.db.state import SETTING, State, query, save_bookmarks, to_subscription

_SECONDS = 15
_ANNOUNCER = LeaderLock("kernelrank.announce", idle_seconds=90, settings={"statement_timeout": "10s"})


@dataclass(frozen=True)
class Follower:
    subscription: Subscription
    seen: Bookmark | None
    as_of: datetime | None
    group: Sequence[Member] | None = None  # None: it follows everyone


@dataclass(frozen=True)
class Update:
    subscription_id: int
    seen: Bookmark
    messages: Sequence[str]


@dataclass(frozen=True)
class Letter:
    id: int
    owner_id: int
    channel_id: int | None  # None: a DM to the owner
    problem_id: int
    content: str
    nonce: str


class Desk:
    """Everything here runs on the connection that holds the lock, so none of it can happen without the lock."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def review(
        self, problem_id: int, as_of: datetime, decide: Callable[[list[Follower]], Sequence[Update]]
    ) -> None:
        """Moves bookmarks and records their announcements in one transaction."""
        connection = self._connection
        async with asyncio.timeout(_SECONDS):
            await connection.execute(f"BEGIN;\n{query('lock_bookmarks')}")
            rows = await connection.fetch(query("followers"), problem_id)
            guild_ids = {row["owner_id"] for row in rows if row["of_group"]}
            groups = await read_groups(connection, guild_ids) if guild_ids else {}
            followers = [
                Follower(
                    to_subscription(row),
                    row["seen"] and json.loads(row["seen"]),
                    row["as_of"],
                    groups[row["owner_id"]] if row["of_group"] else None,
                )
                for row in rows
            ]
            if updates := decide(followers):
                await save_bookmarks(connection, {(u.subscription_id, problem_id): u.seen for u in updates}, as_of)
                letters = [(u.subscription_id, problem_id, message) for u in updates for message in u.messages]
                await connection.executemany(query("enqueue"), letters)
            await connection.execute("COMMIT")

    async def next_letters(self) -> list[Letter]:
        return [Letter(*row) for row in await self._connection.fetch(query("next_letters"), timeout=_SECONDS)]


@asynccontextmanager
async def take_desk(state: State, pause: float) -> AsyncIterator[Desk]:
    """Waits for the lock. Any failure closes the connection, which ends its transaction and frees the lock."""
    async with connect(state.url, SETTING) as connection:
        await _ANNOUNCER.take(connection, pause)
        yield Desk(connection)


async def discard(state: State, letter: Letter) -> None:
    async with state.transaction() as connection:
        await connection.execute(query("discard_letter"), letter.id)


async def suspend(state: State, letter: Letter, reason: str) -> None:
    async with state.transaction() as connection:
        await connection.execute(query("lock_bookmarks"))
        await connection.execute(query("suspend"), letter.owner_id, letter.channel_id, reason)
