import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from bot.core.model import UNIDENTIFIED
from bot.core.requests import GroupList, decode
from bot.features.groups.value import MOST_MEMBERS
from tests.helpers import rows, tables, until
from tests.loopback_discord import GUILD, MANAGE_GUILD, MEMBER, place
from tests.watching import MANAGER, assert_quiet, next_post
from tests.world import IDS

ELSEWHERE = place("99", guild="9009", permissions=MANAGE_GUILD)
SECOND_SHARD = str(1 << 22)


async def listed(chat, **options):
    return [line for line in (await chat.slash("group list", **options)).text.splitlines() if line.startswith("- ")]


async def servers(state):
    return await state.sql("SELECT array(SELECT DISTINCT guild_id::text FROM kernelrank.group_member ORDER BY 1)")


async def test_joining_adding_leaving_and_removing(chat):
    assert "Nobody is in" in (await chat.slash("group list")).text
    joined = await chat.slash("group join")
    assert (joined.ephemeral, "now in this server's group, as **ada**" in joined.text) == (True, True)
    assert "already" in (await chat.slash("group join")).text
    assert "once your Discord account has a result" in (await chat.slash("group join", by="8008")).text
    for user in ("bob", f"<@{IDS['cy']}>"):
        await chat.slash("group add", user=user, where=MANAGER)
    assert "already" in (await chat.slash("group add", user="ada", where=MANAGER)).text
    await chat.restart()
    assert await listed(chat) == [f"- **ada** · <@{MEMBER}>", "- **bob**", "- **cy**", "- <@8008> · no submissions"]
    assert await chat.suggest("group remove", "user", user="b") == [("bob", IDS["bob"])]

    assert "You have left" in (await chat.slash("group leave", by=IDS["cy"])).text
    assert "You are not in" in (await chat.slash("group leave", by=IDS["cy"])).text
    for user in ("<@8008>", "ADA"):
        assert "no longer in" in (await chat.slash("group remove", user=user, where=MANAGER)).text
    assert "**di** is not in" in (await chat.slash("group remove", user="di", where=MANAGER)).text
    assert await listed(chat) == ["- **bob**"]


async def test_a_server_sees_a_link_only_from_joining_until_unlinking(chat):
    await chat.slash("group join")
    await chat.slash("link", user="cy")
    assert await listed(chat) == [f"- **ada** · <@{MEMBER}>"]
    assert "Everyone in this server can see that link" in (await chat.slash("group join")).text
    assert await listed(chat) == [f"- **cy** · <@{MEMBER}>"]
    await chat.slash("unlink")
    assert await listed(chat) == [f"- **ada** · <@{MEMBER}>"]


async def test_a_competitor_with_two_entries_is_listed_once_and_stays_until_both_are_gone(chat):
    await chat.slash("group add", user="bob", where=MANAGER)
    await chat.slash("group join")
    await chat.slash("link", user="bob")
    assert "That replaces your entry as **ada**." in (await chat.slash("group join")).text
    assert await listed(chat) == [f"- **bob** · <@{MEMBER}>"]
    assert "group · 1 person\n" in (await chat.slash("group list")).text
    assert "**bob** is still in" in (await chat.slash("group remove", user=f"<@{MEMBER}>", where=MANAGER)).text
    assert await listed(chat) == ["- **bob**"]


async def test_a_link_says_whom_it_replaced(chat):
    assert "now means **bob**.\n" in (await chat.slash("link", user="bob")).text
    assert "already means **bob**" in (await chat.slash("link", user="bob")).text
    assert "now means **cy**, in place of **bob**." in (await chat.slash("link", user="cy")).text
    assert "Your link to **cy** is removed." in (await chat.slash("unlink")).text


async def test_a_link_takes_nobody_else_out_and_grants_no_code(world, chat):
    code_id = await world.code_id(await world.submit("bob", 15, code="BOBS-KERNEL"))
    await chat.slash("group add", user="bob", where=MANAGER)
    await chat.slash("link", user="bob")
    await chat.slash("group join")
    reply = await chat.slash("code", id=code_id, private=True)
    assert (reply.files, "BOBS-KERNEL" in reply.text) == ({}, False)
    assert "ask a manager" in (await chat.slash("group leave")).text
    assert await listed(chat) == ["- **bob**"]


@pytest.mark.parametrize(
    ("command", "options", "where", "cause"),
    [
        ("group add", {"user": "bob"}, place(), "Manage Server"),
        ("group remove", {"user": "bob"}, place(), "Manage Server"),
        ("group join", {}, place(guild=None), "belongs to a server"),
        ("group list", {}, place(guild=None), "belongs to a server"),
        ("watch add", {"group": True}, place(guild=None), "belongs to a server"),
        ("group join", {}, place(has_bot=False), "scope=bot+applications.commands&permissions=274877959168"),
        ("group add", {"user": "bob"}, ELSEWHERE, "Add it to the server"),
        ("group add", {"user": "eve"}, MANAGER, "cannot be saved"),
        ("link", {"user": "eve"}, place(), "cannot be saved"),
    ],
)
async def test_refusals(world, chat, state, command, options, where, cause):
    await world.submit(await world.person(f"{UNIDENTIFIED}1", "eve"), 50)
    reply = await chat.slash(command, where=where, **options)
    assert (reply.ephemeral, cause in reply.text) == (True, True), reply.text
    await chat.slash("group list")
    assert (await servers(state), await state.sql("SELECT count(*) FROM kernelrank.link")) == ([], 0)


async def test_a_group_is_seen_only_in_its_server_and_has_a_limit(chat, state):
    await chat.slash("group join")
    assert await listed(chat, where=ELSEWHERE) == []
    await state.sql(
        "INSERT INTO kernelrank.group_member SELECT $1, n, n, now() FROM generate_series(1, $2) n",
        *(int(GUILD), MOST_MEMBERS - 2),
    )
    replies = await asyncio.gather(*(chat.slash("group join", by=IDS[name]) for name in ("bob", "cy", "di")))
    assert sum("the limit is 100 people" in reply.text for reply in replies) == 2
    await chat.slash("link", user="di")
    assert "as **di**" in (await chat.slash("group join")).text
    last = await chat.press(await chat.slash("group list"), "»")
    assert ("100 people" in last.text, last.text.count("\n- ")) == (True, 10)
    assert decode("GroupList:7") == GroupList(7)


async def test_following_the_group(world, chat):
    assert "empty so far" in (await chat.slash("watch add", group=True, where=MANAGER)).text
    assert "top 10 of the group" in (await chat.slash("watch list", where=MANAGER)).text
    for user in ("bob", "cy", "di"):
        await chat.slash("group add", user=user, where=MANAGER)
    await world.submit("ada", 5, at=datetime.now(UTC))
    await assert_quiet(chat)

    await world.submit("di", 15, at=datetime.now(UTC))
    post = await next_post(chat)
    assert "**di** set a group record of **15.000 µs**, beating **bob**'s 20.000 µs by 25.0%." in post.text
    assert rows(post) == [["1", "2", "15.000", "di"], ["2", "3", "20.000", "bob"], ["3", "4", "30.000", "cy"]]

    await chat.slash("group remove", user="di", where=MANAGER)
    await assert_quiet(chat)
    await world.move_deadline(595, datetime.now(UTC) + timedelta(hours=2))
    assert "**bob** leads the group" in (await next_post(chat)).text
    await world.move_deadline(595, datetime.now(UTC))
    post = await next_post(chat)
    assert "**bob** is first of 2 in the group" in post.text
    assert rows(post) == [["1", "3", "20.000", "bob"], ["2", "4", "30.000", "cy"]]
    assert tables(post)[0][0].split() == ["#", "Overall", "µs", "Name"]
    assert post.text.rpartition("```\n")[2] == "-# `/top 595 at:deadline group:True` has the whole ranking"


async def test_removing_the_bot_deletes_the_group_and_an_outage_does_not(chat, state):
    chat.guilds.add("9009")
    for where in (MANAGER, ELSEWHERE):
        await chat.slash("group join", where=where)
        await chat.slash("watch add", where=where)
    await chat.lose_guild(GUILD, is_outage=True)
    await chat.lose_guild("9009")

    async def only_ours_is_left():
        return await servers(state) == [GUILD]

    await until(only_ours_is_left)
    assert await state.sql("SELECT array_agg(owner_id::text) FROM kernelrank.subscription") == [GUILD]


async def test_a_removal_while_it_was_down_is_noticed_but_not_on_another_shard(chat, state):
    chat.guilds |= {"9009", SECOND_SHARD}
    for guild in chat.guilds:
        await chat.slash("group join", where=place(guild=guild))
    await chat.stop()
    chat.guilds = {GUILD}
    chat.settings |= {"shard_count": 2, "shard_ids": (0,)}
    await chat.start()

    async def one_is_gone():
        return len(await servers(state)) < 3

    await until(one_is_gone)
    assert await servers(state) == [GUILD, SECOND_SHARD]
