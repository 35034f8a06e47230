"""Subscriptions and their bookmarks, in the bot's own database."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from datetime import datetime

import asyncpg

import sql
from bot.core.errors import Mistake
from bot.db.pool import Connection
from bot.db.state import StateDatabase, lock_bookmarks, lock_owner
from bot.features.watch.news import Bookmark, Phase
from bot.features.watch.subscription import MOST_SUBSCRIPTIONS, Digest, DigestTime, Subscription


async def subscriptions(state: StateDatabase, owner_id: int) -> list[Subscription]:
    """Those of one server or person."""
    async with state.transaction() as connection:
        return await _lock_and_read(connection, owner_id)


async def subscribe(state: StateDatabase, wanted: Subscription, bookmarks: Mapping[int, Bookmark]) -> Subscription:
    """Stores a subscription that starts from `bookmarks`, which are by problem id.

    One that is already there and working only takes the new `top` and time. One of another kind is replaced.
    """
    async with state.transaction() as connection:
        existing = await _lock_and_read(connection, wanted.owner_id)
        if wanted.digest:
            await lock_bookmarks(connection)

        same = next((each for each in existing if _is_in_same_place(each, wanted)), None)
        if same is None:
            _check_room(existing, wanted)
        elif same.suspended or same.kind != wanted.kind:
            await connection.execute(sql.query("features/watch/unsubscribe"), [same.id])
        else:
            await connection.execute(sql.query("features/watch/set_top"), same.id, wanted.top)
            await connection.execute(sql.query("features/watch/set_digest_time"), same.id, *_time_columns(wanted))
            return replace(same, top=wanted.top, digest_time=wanted.digest_time)

        if wanted.digest:
            others = [each for each in existing if each is not same]
            inherited = await _open_digests(connection, wanted, others, list(bookmarks))
            bookmarks = {**bookmarks, **inherited}
        made = await _insert(connection, wanted)
        by_ids = {(made.id, problem_id): seen for problem_id, seen in bookmarks.items()}
        await save_bookmarks(connection, by_ids, made.since)
    return made


async def unsubscribe(state: StateDatabase, owner_id: int, which: Callable[[Subscription], bool]) -> list[Subscription]:
    """Removes some of an owner's subscriptions, and returns them."""
    async with state.transaction() as connection:
        removed = [each for each in await _lock_and_read(connection, owner_id) if which(each)]
        await connection.execute(sql.query("features/watch/unsubscribe"), [each.id for each in removed])
    return removed


async def save_bookmarks(
    connection: Connection, bookmarks: Mapping[tuple[int, int], Bookmark], as_of: datetime
) -> None:
    """Stores bookmarks, which are given by subscription id and problem id."""
    rows = [(*ids, json.dumps(seen), as_of) for ids, seen in bookmarks.items()]
    await connection.executemany(sql.query("features/watch/save_bookmark"), rows)


def to_subscription(row: asyncpg.Record) -> Subscription:
    """Reads a row that has the table's columns, and perhaps more."""
    columns = {field.name: row[field.name] for field in fields(Subscription) if field.name in row}
    if columns["digest"]:
        columns["digest"] = Digest(columns["digest"])
    if row["digest_zone"]:
        columns["digest_time"] = DigestTime(row["digest_hour"], row["digest_zone"], row["digest_chosen_at"])
    return Subscription(**columns)


def _time_columns(subscription: Subscription) -> tuple[object, ...]:
    chosen = subscription.digest_time
    return (chosen.hour, chosen.zone, chosen.chosen_at) if chosen else (None, None, None)


async def _lock_and_read(connection: Connection, owner_id: int) -> list[Subscription]:
    await lock_owner(connection, owner_id)
    rows = await connection.fetch(sql.query("features/watch/subscriptions"), owner_id)
    return [to_subscription(row) for row in rows]


def _is_in_same_place(one: Subscription, other: Subscription) -> bool:
    return one.channel_id == other.channel_id and one.problem_id == other.problem_id


def _check_room(existing: Sequence[Subscription], wanted: Subscription) -> None:
    in_channels = [each for each in existing if not each.is_for_overtakes]
    if not wanted.is_for_overtakes and len(in_channels) >= MOST_SUBSCRIPTIONS:
        raise Mistake(f"The limit here is {MOST_SUBSCRIPTIONS} subscriptions. Remove one from `/watch list`.")


async def _insert(connection: Connection, wanted: Subscription) -> Subscription:
    new_id = await connection.fetchval(
        sql.query("features/watch/subscribe"),
        wanted.owner_id,
        wanted.channel_id,
        wanted.problem_id,
        wanted.top,
        wanted.since,
        wanted.digest,
        wanted.of_group,
        *_time_columns(wanted),
    )
    return replace(wanted, id=new_id)


async def _open_digests(
    connection: Connection, wanted: Subscription, others: Sequence[Subscription], problem_ids: Sequence[int]
) -> dict[int, Bookmark]:
    """Where the channel's like digests stand. Only one speaks, so a newcomer takes over what is still untold."""
    alike = [each.id for each in others if each.channel_id == wanted.channel_id and each.kind == wanted.kind]
    rows = await connection.fetch(sql.query("features/watch/open_digests"), alike, problem_ids, Phase.FINAL.value)
    return {row["problem_id"]: json.loads(row["seen"]) for row in rows}
