import asyncio
from datetime import UTC, datetime, timedelta
from functools import partial
from time import monotonic

import pyarrow.parquet as pq
import pytest

from bot.db.state import MIGRATIONS
from bot.features.watch import schedule
from bot.features.watch.subscription import MOST_SUBSCRIPTIONS
from tests.helpers import REAL_DATA, names, needs_real_data, rows, until
from tests.loopback_discord import CHANNEL, MANAGE_GUILD, MEMBER, place
from tests.watching import MANAGER, assert_quiet, manager_in, next_post, outbox_empties
from tests.world import FUTURE, IDS, PUBLIC, SECRET


async def test_records_places_and_removals_are_announced_and_history_is_not(world, chat, podium):
    await chat.slash("watch add", problem="595", where=MANAGER)
    await world.submit("di", 35)
    await world.submit("bob", 19)
    await assert_quiet(chat)

    record = await world.submit("di", 9)
    post = await next_post(chat)
    assert "**di** set a record of **9.0000 µs**, beating **ada**'s 10.000 µs by 10.0%." in post.text
    assert (post.channel, names(post), post.body["enforce_nonce"]) == (CHANNEL, ["di", "ada", "bob"], True)

    await world.submit("cy", 15)
    assert "**cy** takes **#3** with 15.000 µs, up from #4." in (await next_post(chat)).text
    await world.disqualify(record)
    assert "**di**'s 9.0000 µs (#1) was flagged.\n**ada** moves up to **#1**." in (await next_post(chat)).text
    await world.delete(podium[0])
    assert "**ada**'s 10.000 µs (#1) was deleted." in (await next_post(chat)).text

    await chat.restart()
    await assert_quiet(chat)


async def test_the_check_for_quiet_fails_however_slow_the_announcer_is(world, chat, monkeypatch):
    await chat.slash("watch add", problem="595", where=MANAGER)
    await assert_quiet(chat)
    monkeypatch.setattr(schedule, "_GATHER_POLLS", 40)
    await world.submit("bob", 1)
    with pytest.raises(AssertionError, match="New record"):
        await assert_quiet(chat)


async def test_a_burst_is_one_message_even_with_overlapping_subscriptions(world, chat, monkeypatch):
    clock, looks, due = [0.0], [], schedule.Schedule.take_due

    def look(self, snapshot, complete_to):
        looks.append(complete_to)
        return due(self, snapshot, complete_to)

    async def noticed():
        now = await world.sql("SELECT clock_timestamp()")
        await until(lambda: looks and looks[-1] > now)

    # By the announcer's clock the results are one poll apart, however slow the machine is.
    monkeypatch.setattr(schedule, "monotonic", lambda: clock[0])
    monkeypatch.setattr(schedule.Schedule, "take_due", look)
    await chat.slash("watch add", top=5, where=MANAGER)
    await chat.slash("watch add", problem="595", where=MANAGER)
    await noticed()
    for who, micros in (("bob", 9), ("cy", 8)):
        await world.submit(who, micros)
        await noticed()
        clock[0] += chat.settings["poll_seconds"]
        await noticed()
    monkeypatch.setattr(schedule, "monotonic", monotonic)
    post = await next_post(chat)
    assert (post.text.count("set a record"), len(rows(post))) == (2, 4)
    await assert_quiet(chat)


async def test_with_no_problem_it_follows_running_public_ones_future_ones_too(world, chat):
    await world.problem(597, "finished")
    await chat.slash("watch add", where=MANAGER)
    await world.problem(900, "hidden", FUTURE, closed=True)
    await world.problem(901, "brand_new", FUTURE)
    for problem in (597, 900, 901):
        await world.submit("ada", 5, problem, at=datetime.now(UTC))
    assert (
        "brand\\_new · B200\n**ada** set a record of **5.0000 µs**, the first result." in (await next_post(chat)).text
    )
    await assert_quiet(chat)


async def test_the_last_day_and_the_standings_once_running_results_are_in(world, chat):
    await chat.slash("watch add", where=MANAGER)
    now = datetime.now(UTC)
    await world.move_deadline(595, now + timedelta(hours=23, minutes=59))
    assert "⏳ 24 hours to go" in (await next_post(chat)).text

    await world.move_deadline(595, now + timedelta(hours=2))
    assert "Under 24 hours to go" in (await next_post(chat)).text

    running = await world.submit("cy", 15, at=now - timedelta(minutes=2), runs=PUBLIC, done=False)
    await world.move_deadline(595, now - timedelta(minutes=1))
    await assert_quiet(chat)
    await world.submit("di", 1, at=now)
    assert "New record" in (await next_post(chat)).text
    await world.runs(running, 15, SECRET)
    await world.sql("UPDATE submission SET done = true")

    await until(lambda: any("Standings at the deadline" in post.text for post in chat.posts))
    assert names(chat.posts[-1]) == ["ada", "cy", "bob"]
    chat.posts.clear()
    await world.submit("bob", 0.5, at=now)
    await assert_quiet(chat)


async def test_watch_me_sends_one_dm_and_follows_a_link(world, chat):
    await chat.slash("link", user="bob")
    assert "DMs are **on**: you will get one when **bob** is overtaken" in (await chat.slash("watch me")).text
    too_fast = chat.fail("POST users/@me/channels", 400, code=40003)
    await world.submit("di", 15)
    post = await next_post(chat)
    assert (post.channel, too_fast.hits) == (MEMBER, 1)
    assert "**di** passed you.\nYou went from #2 to **#3**, with 20.000 µs." in post.text
    await world.submit("cy", 14)
    await assert_quiet(chat)
    assert "DMs are **off**" in (await chat.slash("watch me")).text


async def test_a_link_says_who_me_is_across_restarts_and_leaves_nothing_behind(chat, state):
    await chat.slash("link", user="cy")
    await chat.slash("watch me")
    await chat.restart()
    await chat.slash("watch list", where=MANAGER)
    assert "You are **#3**" in (await chat.slash("top", problem="595")).text
    assert "You are **#2**" in (await chat.slash("top", problem="595", by=IDS["bob"])).text
    await chat.slash("unlink")
    await chat.slash("watch me")
    assert "You are **#1**" in (await chat.slash("top", problem="595")).text
    assert "no link" in (await chat.slash("unlink")).text
    tables = ("link", "subscription", "bookmark", "outbox")
    assert [await state.sql(f"SELECT count(*) FROM kernelrank.{table}") for table in tables] == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("command", "where", "cause"),
    [
        ("watch add", place(), "Manage Server"),
        ("watch list", place(), "Manage Server"),
        ("watch remove", place(), "Manage Server"),
        ("watch add", place(permissions=MANAGE_GUILD, app_permissions=1024), "Give it Send Messages"),
        ("watch add", place(permissions=MANAGE_GUILD, has_bot=False), "Add it to the server"),
        ("watch add", place(guild=None, has_bot=False), "cannot post in this conversation"),
    ],
)
async def test_who_may_subscribe_and_where(chat, state, command, where, cause):
    reply = await chat.slash(command, where=where)
    assert (reply.ephemeral, cause in reply.text) == (True, True)
    await chat.slash("unlink")
    assert await state.sql("SELECT count(*) FROM kernelrank.subscription") == 0


async def test_a_dm_can_follow_too_and_remove_is_for_the_current_channel(world, chat):
    for where in (place("77", guild=None), MANAGER, manager_in("88")):
        await chat.slash("watch add", problem="595", where=where)
    assert (await chat.slash("watch remove", where=MANAGER)).text.startswith("This channel no longer follows **nvfp4")
    assert "no such subscription" in (await chat.slash("watch remove", problem="595", where=MANAGER)).text
    assert (await chat.slash("watch list", where=MANAGER)).text.splitlines()[1:] == [
        "- <#88> nvfp4\\_gemv (595), top 3"
    ]
    await world.submit("bob", 1)
    assert {(await next_post(chat)).channel for _ in range(2)} == {"77", "88"}
    await assert_quiet(chat)


async def test_subscriptions_per_server_are_limited(chat):
    await chat.start()
    adding = (chat.slash("watch add", where=manager_in(str(number))) for number in range(1, MOST_SUBSCRIPTIONS + 3))
    refusals = [reply.text for reply in await asyncio.gather(*adding) if reply.ephemeral]
    assert refusals == ["The limit here is 25 subscriptions. Remove one from `/watch list`."] * 2


async def test_a_problem_that_is_closed_is_not_spoken_of_even_from_the_outbox(world, chat, state):
    await chat.slash("watch add", problem="595", where=MANAGER)
    fault = chat.fail("POST channels", 401, times=float("inf"))
    await world.submit("bob", 1)
    await until(lambda: fault.hits)
    await world.set_visibility(595, "closed")
    await outbox_empties(state)
    chat.faults.clear()
    await assert_quiet(chat)
    assert "problem 595, which is gone" in (await chat.slash("watch list", where=MANAGER)).text
    assert "no longer follows **problem 595**" in (await chat.slash("watch remove", problem="595", where=MANAGER)).text


@pytest.mark.parametrize("trouble", ["unreachable", "newer", "kernelbot"])
async def test_without_a_state_database_the_rest_works(world, chat, state, caplog, trouble):
    if trouble == "newer":
        await chat.slash("link", user="bob")
        await chat.stop()
        await state.sql("INSERT INTO kernelrank.migration VALUES ($1)", len(MIGRATIONS) + 1)
    else:
        chat.settings["state_url"] = world.url if trouble == "kernelbot" else state.server.url("x", port=9)

    cause = "is not answering" if trouble == "unreachable" else "cannot use the database in `KERNELRANK_STATE_URL`"
    assert cause in (await chat.slash("unlink")).text
    assert "You are **#1**" in (await chat.slash("top", problem="595")).text
    assert {"unreachable": "Cannot reach", "newer": "Upgrade kernelrank", "kernelbot": "never writes"}[
        trouble
    ] in caplog.text
    assert await world.sql("SELECT to_regnamespace('kernelrank')") is None
    if trouble == "newer":
        assert await state.sql("SELECT count(*) FROM kernelrank.link") == 1


async def test_watching_adds_no_query_on_kernelbots_database(world, chat, monkeypatch):
    await chat.slash("problems")
    source, askers = chat.client.services.feed.source, set()

    def recording(transaction, *args, **options):
        askers.add(asyncio.current_task().get_coro().__qualname__.split(".")[0])
        return transaction(*args, **options)

    for pool in (source._for_mirror, source._for_commands):
        monkeypatch.setattr(pool, "transaction", partial(recording, pool.transaction))
    await chat.slash("watch add", where=MANAGER)
    await world.submit("bob", 1)
    await next_post(chat)
    assert askers == {"Loop", "Mirror"}  # the feed polls in a bare Loop; the announcer has a task of its own


@needs_real_data
async def test_replaying_a_real_competition_announces_exactly_its_records(world, chat):
    table = pq.read_table(REAL_DATA / "kernelbot-data-sample/flat_submissions.parquet")
    entries = sorted(
        (row for row in table.to_pylist() if row["leaderboard_id"] == 595), key=lambda row: row["submission_time"]
    )
    await world.problem(596, "replay", gpus=("NVIDIA",))
    await chat.slash("watch add", problem="replay", top=1, where=MANAGER)
    for number, row in enumerate(entries):
        who = await world.person(row["user_id"], row["user_name"])
        await world.submit(
            who, row["score"] * 1e6, 596, "NVIDIA", at=row["submission_time"], runs=[PUBLIC[2], SECRET[2]]
        )
        if number % 8 == 0:
            await chat.caught_up()

    await chat.caught_up()
    first = await chat.slash("records", problem="replay")
    listed = [row[2] for reply in (first, await chat.press(first, "›")) for row in rows(reply)][::-1]
    await until(lambda: any(f"record of **{listed[-1]} µs" in post.text for post in chat.posts))
    lines = [line for post in chat.posts for line in post.text.splitlines() if "set a record" in line]
    announced = [line.split("**")[3].split() for line in lines]
    assert [float(number) * {"µs": 1, "ms": 1000}[unit] for number, unit in announced] == pytest.approx(
        list(map(float, listed))
    )
    assert len(listed) == 20


async def test_a_dm_and_a_channel_both_hear_of_a_finished_problem(world, chat):
    await world.move_deadline(595, datetime.now(UTC) - timedelta(days=1))
    await chat.slash("watch add", problem="595", where=MANAGER)
    await chat.slash("watch me")
    await world.submit("bob", 1)
    assert {(await next_post(chat)).channel for _ in range(2)} == {CHANNEL, MEMBER}


async def test_a_damaged_bookmark_holds_up_no_other_subscription(world, chat, state):
    chat.expects_errors = True
    await chat.slash("watch add", problem="595", where=manager_in("88"))
    await state.sql("UPDATE kernelrank.bookmark SET seen = seen - 'boards'")
    await chat.slash("watch add", problem="595", where=MANAGER)
    await world.submit("bob", 1)
    assert (await next_post(chat)).channel == CHANNEL
