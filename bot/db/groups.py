"""Each server's group, in the bot's own database."""

from collections import defaultdict
from collections.abc import Callable, Collection

from bot.core.errors import Mistake
from bot.core.groups import MOST_MEMBERS, Member
from bot.db.pool import Connection
from bot.db.state import State, query


async def read_groups(connection: Connection, guild_ids: Collection[int]) -> defaultdict[int, list[Member]]:
    groups = defaultdict(list)
    for guild_id, *member in await connection.fetch(query("groups/members"), list(guild_ids)):
        groups[guild_id].append(Member(*member))
    return groups


class Group:
    def __init__(self, state: State, guild_id: int) -> None:
        self._state, self._guild_id = state, guild_id

    async def members(self) -> list[Member]:
        async with self._state.transaction() as connection:
            return await self._read(connection)

    async def add(self, new: Member) -> bool:
        """False if nothing changed. Someone who joins again replaces their entry."""
        async with self._state.transaction() as connection:
            await connection.execute(query("lock_owner"), self._guild_id)
            members = await self._read(connection)
            if any(m.competitor_id == new.competitor_id and new.discord_id in (None, m.discord_id) for m in members):
                return False
            if sum(new.discord_id is None or m.discord_id != new.discord_id for m in members) >= MOST_MEMBERS:
                raise Mistake(
                    f"This server's group is full: the limit is {MOST_MEMBERS} people. "
                    "Someone who manages the server can make room with `/group remove`."
                )
            await connection.execute(query("groups/add"), self._guild_id, new.competitor_id, new.discord_id, new.since)
        return True

    async def remove(self, which: Callable[[Member], bool]) -> list[Member]:
        """Those who were removed."""
        async with self._state.transaction() as connection:
            gone = list(filter(which, await self._read(connection)))
            rows = [(self._guild_id, member.competitor_id, member.discord_id) for member in gone]
            await connection.executemany(query("groups/remove"), rows)
        return gone

    async def _read(self, connection: Connection) -> list[Member]:
        return (await read_groups(connection, [self._guild_id]))[self._guild_id]


async def possible_servers(state: State) -> dict[int, bool]:
    """Each owner of a group or of a channel's subscription, and whether it has a group, which no person does."""
    async with state.transaction() as connection:
        return {row["owner_id"]: row["has_group"] for row in await connection.fetch(query("groups/owners"))}


async def forget_servers(state: State, guild_ids: Collection[int]) -> None:
    """Deletes their groups and their subscriptions."""
    async with state.transaction() as connection:
        await connection.execute(query("groups/forget_servers"), list(guild_ids))
