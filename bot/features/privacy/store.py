"""Finds and deletes a person's or a server's rows, in every table of the bot's own schema."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import sql
from bot.db.state import StateDatabase, lock_bookmarks, lock_owner


@dataclass(frozen=True)
class PersonalRows:
    """What `PersonalData` is made from: ids, with no names."""

    link: str | None  # the competitor's id
    has_overtake_dms: bool
    followed: Sequence[int | None]  # problem ids; None: every running problem
    bookmarked_problems: int
    unsent_messages: int
    joined_groups: Mapping[int, str]  # from a server's id to that of the competitor whom they joined as
    other_groups: int
    digest_times: Sequence[tuple[int, str]]  # hours and their zones
    blocked_at: datetime | None


async def read_personal_rows(state: StateDatabase, discord_id: int) -> PersonalRows:
    """All that is stored under one Discord id."""
    async with state.transaction() as connection:
        (summary,) = await connection.fetch(sql.query("features/privacy/summary"), discord_id)
        subscriptions = await connection.fetch(sql.query("features/privacy/own_subscriptions"), discord_id)
        groups = await connection.fetch(sql.query("features/privacy/joined_groups"), discord_id)
    return PersonalRows(
        link=summary["link"],
        has_overtake_dms=any(row["channel_id"] is None for row in subscriptions),
        followed=[row["problem_id"] for row in subscriptions if row["channel_id"] is not None],
        bookmarked_problems=summary["bookmarks"],
        unsent_messages=summary["unsent_messages"],
        joined_groups={row["guild_id"]: row["competitor_id"] for row in groups},
        other_groups=summary["other_groups"],
        digest_times=sorted({(row["digest_hour"], row["digest_zone"]) for row in subscriptions if row["digest_zone"]}),
        blocked_at=summary["blocked_at"],
    )


async def forget_person(state: StateDatabase, discord_id: int) -> None:
    """Deletes all of it or, if the database fails, none."""
    async with state.transaction() as connection:
        await lock_owner(connection, discord_id)
        await lock_bookmarks(connection)
        await connection.execute(sql.query("features/privacy/forget_person"), discord_id)
        await connection.execute(sql.query("features/privacy/drop_former_members"))
    state.drop_remembered_link(discord_id)


async def possible_servers(state: StateDatabase) -> dict[int, bool]:
    """Each owner of a group or of a channel's subscription, and whether it has a group, which no person does."""
    async with state.transaction() as connection:
        rows = await connection.fetch(sql.query("features/privacy/possible_servers"))
    return {row["owner_id"]: row["has_group"] for row in rows}


async def forget_servers(state: StateDatabase, guild_ids: Collection[int]) -> None:
    """Deletes their groups and their subscriptions."""
    async with state.transaction() as connection:
        await connection.execute(sql.query("features/privacy/forget_servers"), list(guild_ids))
