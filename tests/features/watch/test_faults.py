"""Discord and the two databases, when they refuse, hang or are away."""

import asyncio
from datetime import UTC, datetime
from pathlib import Path

import asyncpg
import pytest

from bot.db.state import MIGRATIONS, StateDatabase
from bot.features.watch.outbox import BookmarkMove, Letter, lock_outbox, suspend
from tests.helpers import until
from tests.loopback_discord import CHANNEL, GLOBAL_LIMIT, GUILD, MANAGE_GUILD, MEMBER, in_thread, place
from tests.watching import MANAGER, assert_quiet, next_post
from tests.world import FUTURE

IN_THREADS, MANAGE_THREADS = 1024 | 1 << 38, 1 << 34
LEADERS = "SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database AND datname = current_database() \
    WHERE locktype = 'advisory'"


@pytest.mark.parametrize(
    ("status", "details"),
    [(403, {"code": 40333}), (403, {"is_html": True}), (404, {"is_html": True}), (400, {"code": 40004})],
)
async def test_a_refusal_that_is_not_about_the_channel_or_person_is_tried_again(world, chat, status, details):
    await chat.slash("watch add", where=MANAGER)
    await chat.slash("watch me")
    faults = [chat.fail(f"POST channels/{channel}/", status, times=2, **details) for channel in (CHANNEL, MEMBER)]
    await world.submit("bob", 1)
    assert {(await next_post(chat)).channel for _ in range(2)} == {CHANNEL, MEMBER}
    assert [fault.hits for fault in faults] == [2, 2]
    assert "suspended" not in (await chat.slash("watch list", where=MANAGER)).text


async def test_a_message_that_automod_blocks_is_dropped_and_the_next_is_sent(world, chat):
    await chat.slash("watch add", where=MANAGER)
    fault = chat.fail("POST channels", 400, code=200000)
    await world.submit("bob", 2)
    await until(lambda: fault.hits)
    await world.submit("cy", 1)
    assert "**cy** set a record" in (await next_post(chat)).text


async def test_many_channels_are_told_within_the_global_limit(world, chat, state):
    count = GLOBAL_LIMIT * 3
    await chat.slash("unlink")
    await state.sql(
        "INSERT INTO kernelrank.subscription (owner_id, channel_id, problem_id, top, since) "
        "SELECT n, n, 595, 3, now() FROM generate_series(1, $1) n",
        count,
    )
    await world.submit("bob", 1, at=datetime.now(UTC))
    await until(lambda: len(chat.posts) == count)
    assert (len({post.channel for post in chat.posts}), chat.rate_limited) == (count, 0)


@pytest.mark.parametrize(
    ("thread", "allowed", "is_member", "says"),
    [
        ({}, IN_THREADS, False, "now follows"),
        ({"private": True}, IN_THREADS, False, "not in this private thread"),
        ({"private": True}, IN_THREADS, True, "now follows"),
        ({"locked": True}, IN_THREADS, True, "locked thread"),
        ({"locked": True, "private": True}, IN_THREADS | MANAGE_THREADS, False, "now follows"),
    ],
)
async def test_threads(chat, thread, allowed, is_member, says):
    chat.threads = {CHANNEL} if is_member else set()
    where = in_thread(place(permissions=MANAGE_GUILD, app_permissions=allowed), **thread)
    assert says in (await chat.slash("watch add", where=where)).text


async def test_with_user_install_off_the_commands_are_registered_for_servers(chat):
    chat.user_install = False
    assert "ada" in (await chat.slash("top", problem="595")).text
    assert {tuple(command["integration_types"]) for command in chat.commands} == {(0,)}
    assert not chat.client.commands_refused


async def test_refused_commands_are_noted(chat):
    chat.expects_errors = True
    await chat.start()
    chat.fail("PUT applications", 400, code=50035)
    await chat.restart()
    assert await until(lambda: chat.client.commands_refused)


async def test_test_and_practice_boards_are_announced_only_when_named(world, chat):
    await world.problem(700, "nvfp4_gemv-dev", FUTURE)
    await world.problem(701, "vectoradd_v2", FUTURE)
    await chat.slash("watch add", where=MANAGER)
    for problem in (700, 701):
        await world.submit("bob", 5, problem, at=datetime.now(UTC))
    await assert_quiet(chat)
    for problem in (700, 701):
        await chat.slash("watch add", problem=problem, where=MANAGER)
        await world.submit("cy", 4, problem, at=datetime.now(UTC))
        assert "**cy** set a record" in (await next_post(chat)).text


async def test_on_frozen_data_it_says_that_nothing_will_be_announced(world, chat):
    await world.sql("""UPDATE leaderboard SET task = '{"kernelrank": {"origin": "imported", "revision": "1"}}'""")
    for command, options in (("watch add", {}), ("watch add", {"problem": "595"}), ("watch me", {})):
        assert "Nothing will be announced" in (await chat.slash(command, where=MANAGER, **options)).text
    await world.move_deadline(595, datetime.now(UTC))
    await assert_quiet(chat)


async def test_stale_results_give_up_the_lock_and_fresh_ones_take_it_again(world, chat, state):
    async def leaders_are(count):
        return await state.sql(LEADERS) == count

    await chat.slash("watch add", where=MANAGER)
    await until(lambda: leaders_are(1))
    await world.sql("REVOKE SELECT (id) ON runs FROM kernelrank_reader")
    await until(lambda: leaders_are(0))
    await world.submit("bob", 1)
    await world.sql("GRANT SELECT (id) ON runs TO kernelrank_reader")
    assert "New record" in (await next_post(chat)).text


async def test_undoing_works_while_kernelbots_database_is_down_at_start(world, chat):
    for command, options in (("link", {"user": "bob"}), ("watch me", {}), ("watch add", {}), ("group join", {})):
        await chat.slash(command, where=MANAGER, **options)
    chat.settings["database_url"] = world.server.url("x", port=9)
    await chat.restart()
    assert "link is removed" in (await chat.slash("unlink")).text
    assert "DMs are **off**" in (await chat.slash("watch me")).text
    assert "no submissions" not in (await chat.slash("watch me")).text
    assert "You have left" in (await chat.slash("group leave")).text
    assert "not answering" in (await chat.slash("watch remove", problem="gemv", where=MANAGER)).text
    assert "no longer follows **every running problem**" in (await chat.slash("watch remove", where=MANAGER)).text


async def test_links_queue_only_up_to_a_limit_while_the_state_database_hangs(chat, state):
    await chat.slash("unlink")
    blocker = await asyncpg.connect(state.url)
    await blocker.execute("BEGIN; LOCK kernelrank.link IN EXCLUSIVE MODE")
    try:
        linking = [asyncio.create_task(chat.slash("link", user="bob", by=str(n + 1))) for n in range(80)]
        done, _ = await asyncio.wait(linking, return_when=asyncio.FIRST_COMPLETED)
        assert "Too many requests" in done.pop().result().text
    finally:
        await blocker.close()
    assert sum("now means **bob**" in reply.text for reply in await asyncio.gather(*linking)) >= 60


async def test_a_letter_written_just_as_its_channel_is_suspended_is_dropped(chat, state):
    await chat.slash("watch add", problem="595", where=MANAGER)
    await chat.stop()
    store = StateDatabase(state.url)
    async with lock_outbox(store, 0.05) as outbox, state.server.connect(state.name) as blocker:
        await blocker.execute("BEGIN; SELECT FROM kernelrank.bookmark FOR UPDATE")

        def tell(followers):
            return [BookmarkMove(followers[0].subscription.id, {}, ["news"])]

        writing = asyncio.create_task(outbox.review(595, datetime.now(UTC), tell))
        await until(state.lock_waiters)
        suspending = asyncio.create_task(suspend(store, Letter(0, int(GUILD), int(CHANNEL), 595, "", ""), "gone"))
        await until(lambda: state.lock_waiters(at_least=2))
        await blocker.execute("COMMIT")
        await asyncio.gather(writing, suspending)
        assert await outbox.next_letters() == []
    await store.close()


async def test_what_version_1_stored_carries_on(world, chat, state):
    await (await state.connection()).execute(Path(__file__).with_name("state_version_1.sql").read_text("utf-8"))
    await state.sql("UPDATE kernelrank.bookmark SET as_of = least(as_of, now())")
    unsent = await state.sql("SELECT array[content, nonce] FROM kernelrank.outbox")
    await world.submit("bob", 9)
    await chat.start()
    post = await next_post(chat)
    assert (post.channel, [post.text, post.body["nonce"]]) == ("88", unsent)
    await assert_quiet(chat)

    assert await state.sql("SELECT max(version) FROM kernelrank.migration") == len(MIGRATIONS)
    assert (await chat.slash("watch list", where=MANAGER)).text.splitlines()[1:] == [
        "- <#88> every running problem, top 5",
        "- <#3003> nvfp4\\_gemv (595), top 3",
        "Your DM when overtaken is on.",
    ]
    assert "as **cy**" in (await chat.slash("group join")).text
    await world.submit("di", 25)
    posts = {post.channel: post.text for post in [await next_post(chat) for _ in range(3)]}
    assert "**di** takes **#3** with 25.000 µs, up from #4." in posts[CHANNEL]
    assert "You went from #3 to **#4**" in posts[MEMBER]


async def test_the_speed_up_in_a_dm_is_enough(world, chat):
    await chat.slash("watch me")
    await world.submit("bob", 10 / 1.0312)
    assert "A **1.032×** speed-up reaches #1." in (await next_post(chat)).text
