"""Finds and deletes one person's rows, in every table of the bot's own schema."""

from bot.core.groups import Member
from bot.db.state import State, query, to_subscription
from bot.features.privacy.value import JoinedGroup, PersonalData


async def read_personal_data(state: State, discord_id: int) -> PersonalData:
    async with state.transaction() as connection:
        (summary,) = await connection.fetch(query("privacy/summary"), discord_id)
        subscriptions = await connection.fetch(query("subscriptions"), discord_id)
        groups = await connection.fetch(query("privacy/joined_groups"), discord_id)
    return PersonalData(
        link=summary["link"],
        subscriptions=[to_subscription(row) for row in subscriptions],
        bookmarks=summary["bookmarks"],
        unsent_messages=summary["unsent_messages"],
        joined_groups=[JoinedGroup(guild_id, Member(*member)) for guild_id, *member in groups],
        other_groups=summary["other_groups"],
    )


async def delete_personal_data(state: State, discord_id: int) -> None:
    """All of it or, if the database fails, none."""
    async with state.transaction() as connection:
        await connection.execute(query("lock_owner"), discord_id)
        await connection.execute(query("lock_bookmarks"))
        await connection.execute(query("privacy/delete"), discord_id)
        await connection.execute(query("privacy/drop_former_members"))
    state.drop_remembered_link(discord_id)
