"""Changes to a server's group."""

from collections.abc import Callable, Sequence

import sql
from bot.core.errors import Mistake
from bot.core.groups import Member
from bot.db.groups import StoredGroup
from bot.db.state import lock_owner
from bot.features.groups.value import MOST_MEMBERS


async def add_member(group: StoredGroup, new: Member) -> bool:
    """Stores an entry, and says whether that changed anything. Someone who joins again replaces theirs."""
    async with group.state.transaction() as connection:
        await lock_owner(connection, group.guild_id)
        members = await group.read(connection)
        if any(_is_repeat(new, old) for old in members):
            return False
        staying = [old for old in members if not _is_same_account(new, old)]
        if _head_count([*staying, new]) > MOST_MEMBERS:
            raise Mistake(
                f"This server's group is full: the limit is {MOST_MEMBERS} people. "
                "Someone who manages the server can make room with `/group remove`."
            )
        row = (group.guild_id, new.competitor_id, new.discord_id, new.since)
        await connection.execute(sql.query("features/groups/add_member"), *row)
    return True


async def remove_members(group: StoredGroup, which: Callable[[Member], bool]) -> list[Member]:
    """Deletes some entries, and returns them."""
    async with group.state.transaction() as connection:
        removed = [member for member in await group.read(connection) if which(member)]
        rows = [(group.guild_id, member.competitor_id, member.discord_id) for member in removed]
        await connection.executemany(sql.query("features/groups/remove_member"), rows)
    return removed


def _head_count(members: Sequence[Member]) -> int:
    """Someone who joined and was also added by a manager counts once."""
    joined_as = [member.competitor_id for member in members if member.discord_id is not None]
    added = {member.competitor_id for member in members if member.discord_id is None}
    return len(joined_as) + len(added.difference(joined_as))


def _is_same_account(new: Member, old: Member) -> bool:
    return new.discord_id is not None and new.discord_id == old.discord_id


def _is_repeat(new: Member, old: Member) -> bool:
    is_by_manager = new.discord_id is None
    return new.competitor_id == old.competitor_id and (is_by_manager or _is_same_account(new, old))
