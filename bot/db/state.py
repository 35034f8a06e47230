"""The bot's own schema, which holds subscriptions, links and groups. Never in KernelBot's database."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Self

import sql
from bot.core.errors import SetupError
from bot.db.pool import Connection, Pool
from bot.db.versions import StoredSchema

SETTING = "KERNELRANK_STATE_URL"
MIGRATIONS = sql.names_in("state/migrations")
_SECONDS = 10
_MIGRATING_SECONDS = 120
_FORMAT = StoredSchema(
    "The state database",
    "kernelrank.migration",
    [
        f"{sql.load(name)}\nINSERT INTO kernelrank.migration (version) VALUES ({version});"
        for version, name in enumerate(MIGRATIONS, 1)
    ],
)


async def check_state(connection: Connection) -> int:
    """The version of the schema here, or 0. Raises SetupError for a database that must not be written to."""
    contents = await connection.fetchrow(sql.query("db/contents"))
    if contents and contents["has_leaderboard"] and not contents["is_import"]:
        raise SetupError(f"{SETTING} names a KernelBot database, which the bot never writes to. Name another.")
    return await _FORMAT.version(connection)


async def lock_owner(connection: Connection, owner_id: int) -> None:
    """Makes changes for one server or person take turns, so that their limits hold. It lasts until commit."""
    await connection.execute(sql.query("db/lock_owner"), owner_id)


async def lock_bookmarks(connection: Connection) -> None:
    """Keeps the announcer from moving bookmarks or writing announcements. It lasts until commit."""
    await connection.execute(sql.query("db/lock_bookmarks"))


class StateDatabase:
    """Transactions for the features' stores, and a copy of the links, since any command may ask who `me` is."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.links: dict[int, str] = {}  # from a Discord id to a competitor's
        self._link_changes = 0
        self._pool = Pool(url, SETTING, size=2)

    @classmethod
    async def open(cls, url: str) -> Self:
        """Connects, brings the schema up to date and reads the links."""
        state = cls(url)
        try:
            await state._migrate()
            await state.refresh_links()
        except BaseException:
            await state.close()
            raise
        return state

    async def close(self) -> None:
        """Closes its connections."""
        await self._pool.close()

    @asynccontextmanager
    async def transaction(self, seconds: float = _SECONDS) -> AsyncIterator[Connection]:
        """A connection whose work is committed if the block ends well and in time."""
        async with self._pool.transaction("BEGIN;", seconds) as connection:
            yield connection

    async def refresh_links(self) -> None:
        """Reads the links again, since another process may have changed them."""
        changes_before = self._link_changes
        async with self.transaction() as connection:
            rows = await connection.fetch(sql.query("db/links"))
        if changes_before == self._link_changes:  # or a slow refresh could undo a /link
            self.links = {row["discord_id"]: row["competitor_id"] for row in rows}

    async def link(self, discord_id: int, competitor_id: str) -> None:
        """Stores a link, in place of any that the account had."""
        async with self.transaction() as connection:
            await connection.execute(sql.query("db/link"), discord_id, competitor_id)
        self.links[discord_id] = competitor_id
        self._link_changes += 1

    async def unlink(self, discord_id: int) -> bool:
        """Removes a link, and says whether there was one."""
        async with self.transaction() as connection:
            removed = await connection.fetch(sql.query("db/unlink"), discord_id)
        self.drop_remembered_link(discord_id)
        return bool(removed)

    def drop_remembered_link(self, discord_id: int) -> None:
        """Forgets a link whose row has been deleted. Other processes do so at their next refresh."""
        self.links.pop(discord_id, None)
        self._link_changes += 1

    async def _migrate(self) -> None:
        async with self.transaction(_MIGRATING_SECONDS) as connection:
            if await check_state(connection) == len(MIGRATIONS):
                return
            await connection.execute(sql.query("db/prepare_state"))
            await _FORMAT.upgrade(connection)
