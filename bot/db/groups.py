"""Reads servers' groups from the bot's own database. Only bot/features/groups adds to them."""

from collections.abc import Collection
from dataclasses import dataclass

import sql
from bot.core.groups import Member
from bot.db.pool import Connection
from bot.db.state import StateDatabase


async def read_groups(connection: Connection, guild_ids: Collection[int]) -> dict[int, list[Member]]:
    """The members of each of these servers' groups, in the order that they joined."""
    groups: dict[int, list[Member]] = {guild_id: [] for guild_id in guild_ids}
    for row in await connection.fetch(sql.query("db/group_members"), list(guild_ids)):
        groups[row["guild_id"]].append(Member(row["competitor_id"], row["discord_id"], row["since"]))
    return groups


@dataclass(frozen=True)
class StoredGroup:
    """Where one server's group is kept."""

    state: StateDatabase
    guild_id: int

    async def members(self) -> list[Member]:
        """Who is in it now."""
        async with self.state.transaction() as connection:
            return await self.read(connection)

    async def read(self, connection: Connection) -> list[Member]:
        """The same, within a transaction that is under way."""
        groups = await read_groups(connection, [self.guild_id])
        return groups[self.guild_id]
