"""The bot's own schema: subscriptions, links and groups. Never in KernelBot's database."""

import json
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import fields, replace
from datetime import datetime

import asyncpg

import sql
from bot.core.errors import Mistake, SetupError
from bot.core.following import MOST_SUBSCRIPTIONS, Bookmark, Digest, Phase, Subscription
from bot.db.pool import Connection, Pool
from bot.db.versions import StoredSchema

SETTING = "KERNELRANK_STATE_URL"
MIGRATIONS = sql.names_in("state/migrations")
_SECONDS = 10
_FORMAT = StoredSchema(
    "The state database",
    "kernelrank.migration",
    [
        f"{sql.load(name)}\nINSERT INTO kernelrank.migration (version) VALUES ({version});"
        for version, name in enumerate(MIGRATIONS, 1)
    ],
)


def query(name: str) -> str:
    return sql.load(f"state/{name}")


def to_subscription(row: asyncpg.Record) -> Subscription:
    stored = Subscription(*(row[field.name] for field in fields(Subscription)))
    return replace(stored, digest=Digest(stored.digest)) if stored.digest else stored


async def check_state(connection: Connection) -> int:
    """The version of the schema here, or 0. Raises SetupError for a database that must not be written to."""
    contents = await connection.fetchrow(sql.query("db/contents"))
    if contents and contents["has_leaderboard"] and not contents["is_import"]:
        raise SetupError(f"{SETTING} names a KernelBot database, which the bot never writes to. Name another.")
    return await _FORMAT.version(connection)


class State:
    def __init__(self, url: str) -> None:
        self.url = url
        self._pool = Pool(url, SETTING, size=2)
        self._link_changes = 0
        self.links: dict[int, str] = {}

    @classmethod
    async def open(cls, url: str) -> "State":
        state = cls(url)
        try:
            await state._migrate()
            await state.refresh_links()
        except BaseException:
            await state.close()
            raise
        return state

    async def close(self) -> None:
        await self._pool.close()

    @asynccontextmanager
    async def transaction(self, seconds: float = _SECONDS) -> AsyncIterator[Connection]:
        async with self._pool.transaction("BEGIN;", seconds) as connection:
            yield connection

    async def _migrate(self) -> None:
        async with self.transaction(seconds=120) as connection:
            if await check_state(connection) == len(MIGRATIONS):
                return
            await connection.execute(query("prepare"))
            await _FORMAT.upgrade(connection)

    async def refresh_links(self) -> None:
        changes = self._link_changes
        async with self.transaction() as connection:
            links = {row[0]: row[1] for row in await connection.fetch(query("links"))}
        if changes == self._link_changes:  # or a slow refresh could undo a /link
            self.links = links

    async def link(self, discord_id: int, competitor_id: str) -> None:
        async with self.transaction() as connection:
            await connection.execute(query("link"), discord_id, competitor_id)
        self.links[discord_id] = competitor_id
        self._link_changes += 1

    async def unlink(self, discord_id: int) -> bool:
        async with self.transaction() as connection:
            removed = await connection.fetch(query("unlink"), discord_id)
        self.drop_remembered_link(discord_id)
        return bool(removed)

    def drop_remembered_link(self, discord_id: int) -> None:
        """For once its row is deleted. Other processes drop theirs at their next refresh."""
        self.links.pop(discord_id, None)
        self._link_changes += 1

    async def subscriptions(self, owner_id: int) -> list[Subscription]:
        async with self._owned_by(owner_id) as (_, existing):
            return existing

    async def subscribe(self, wanted: Subscription, bookmarks: Mapping[int, Bookmark]) -> Subscription:
        """Starts from `bookmarks`, unless the subscription is there and working: that only takes the new `top`.

        One of another kind in the same place is replaced.
        """
        async with self._owned_by(wanted.owner_id) as (connection, existing):
            if wanted.digest:
                await connection.execute(query("lock_bookmarks"))
            place = wanted.channel_id, wanted.problem_id
            same = next((each for each in existing if (each.channel_id, each.problem_id) == place), None)
            if same and not same.suspended and same.kind == wanted.kind:
                await connection.execute(query("set_top"), same.id, wanted.top)
                return replace(same, top=wanted.top)
            if same:
                await connection.execute(query("unsubscribe"), [same.id])
            elif wanted.channel_id and sum(bool(each.channel_id) for each in existing) >= MOST_SUBSCRIPTIONS:
                raise Mistake(f"The limit here is {MOST_SUBSCRIPTIONS} subscriptions. Remove one from `/watch list`.")
            if wanted.digest:
                others = [each for each in existing if each is not same]
                bookmarks = {**bookmarks, **await _open_digests(connection, wanted, others, list(bookmarks))}
            values = wanted.owner_id, *place, wanted.top, wanted.since, *wanted.kind
            new_id = await connection.fetchval(query("subscribe"), *values)
            await save_bookmarks(connection, {(new_id, id_): seen for id_, seen in bookmarks.items()}, wanted.since)
        return replace(wanted, id=new_id)

    async def unsubscribe(self, owner_id: int, which: Callable[[Subscription], bool]) -> int:
        async with self._owned_by(owner_id) as (connection, existing):
            ids = [each.id for each in existing if which(each)]
            await connection.execute(query("unsubscribe"), ids)
        return len(ids)

    @asynccontextmanager
    async def _owned_by(self, owner_id: int) -> AsyncIterator[tuple[Connection, list[Subscription]]]:
        async with self.transaction() as connection:
            await connection.execute(query("lock_owner"), owner_id)
            yield (connection, list(map(to_subscription, await connection.fetch(query("subscriptions"), owner_id))))


async def _open_digests(
    connection: Connection, wanted: Subscription, others: Sequence[Subscription], problem_ids: Sequence[int]
) -> dict[int, Bookmark]:
    """Where the channel's like digests stand. Only one speaks, so a newcomer takes over what is still untold."""
    ids = [each.id for each in others if (each.channel_id, each.kind) == (wanted.channel_id, wanted.kind)]
    rows = await connection.fetch(query("open_digests"), ids, problem_ids, Phase.FINAL.value)
    return {row["problem_id"]: json.loads(row["seen"]) for row in rows}


async def save_bookmarks(
    connection: Connection, bookmarks: Mapping[tuple[int, int], Bookmark], as_of: datetime
) -> None:
    """`bookmarks` are by subscription id and problem id."""
    await connection.executemany(
        query("save_bookmark"), [(*ids, json.dumps(seen), as_of) for ids, seen in bookmarks.items()]
    )
