import math
from datetime import UTC, datetime

import pytest

from bot.core.requests import AskToDeleteMyData, DeleteMyData, ShowMyData, decode
from bot.features.privacy import answers
from tests.helpers import until
from tests.loopback_discord import GUILD, MANAGE_GUILD, place
from tests.watching import MANAGER
from tests.world import IDS

ME = "314159265358979323"  # long enough to be found in a row only where it was stored
ELSEWHERE = place("99", guild="9009", permissions=MANAGE_GUILD)
IN_A_DM = place("77", guild=None)
PUBLISHED = {"privacy_url": "https://example.org/privacy", "contact": "host@example.org"}
CONTACT_LINE = "-# [Privacy policy](<https://example.org/privacy>) · Contact the host: `host@example.org`"
NOTHING = "No link, subscription or place in a group."


async def stored(state):
    """Every row of every table in the bot's schema, as text. The list of migrations is about nobody."""
    tables = await state.sql("SELECT array(SELECT tablename::text FROM pg_tables WHERE schemaname = 'kernelrank')")
    return {
        table: await state.sql(f"SELECT array(SELECT each::text FROM kernelrank.{table} AS each ORDER BY 1)")
        for table in tables
        if table != "migration"
    }


async def tables_holding(state, user_id):
    return {table for table, rows in (await stored(state)).items() if user_id in " ".join(rows)}


async def question(chat, by=ME):
    return await chat.press(await chat.slash("privacy", by=by), "Delete my data", by=by)


async def delete(chat, by=ME):
    return await chat.press(await question(chat, by), "Yes", by=by)


async def use_everything(world, chat, state):
    """Leaves a row about ME in each table, one of them a DM that Discord will not take."""
    chat.guilds.add("9009")
    chat.fail("POST users/@me/channels", 503, times=math.inf)
    await chat.slash("link", user="bob", by=ME)
    await chat.slash("watch me", by=ME)
    await chat.slash("watch add", problem="595", where=IN_A_DM, by=ME)
    for where in (MANAGER, ELSEWHERE):
        await chat.slash("group join", where=where, by=ME)
    await until(lambda: state.sql("SELECT count(*) = 2 FROM kernelrank.bookmark"))
    await world.submit("cy", 15, at=datetime.now(UTC))
    await until(lambda: chat.posts)
    await until(lambda: state.sql("SELECT count(*) = 1 FROM kernelrank.outbox"))


async def test_it_shows_the_caller_theirs_and_deletes_it_from_every_table(world, chat, state):
    await use_everything(world, chat, state)
    unused = [table for table, rows in (await stored(state)).items() if not rows]
    assert unused == [], "A new table: fill it in use_everything, and delete from it in the query forget_person."

    shown = await chat.slash("privacy", by=ME)
    assert shown.ephemeral
    assert [line for line in shown.text.splitlines() if line.startswith("- ")] == [
        "- Your link to **bob**",
        "- That you asked for a DM when overtaken",
        "- What you follow in DMs: nvfp4\\_gemv (595)",
        "- The places that you were last told of, in 1 problem",
        "- 1 message waiting to be sent to you",
        "- Groups that you joined: server 2002 (as **bob**), server 9009 (as **bob**)",
    ]
    other = await chat.slash("privacy", by=IDS["bob"])
    assert ("link to" in other.text, ME in other.text) == (False, False)

    done = await delete(chat)
    assert (done.ephemeral, done.in_place, done.labels, "### Deleted" in done.text) == (True, True, [], True)
    assert {table: rows for table, rows in (await stored(state)).items() if rows} == {}
    assert chat.client.services.state.linked_to(int(ME)) is None
    after = await chat.slash("privacy", by=ME)
    assert (NOTHING in after.text, after.labels) == (True, [])


async def test_it_shows_a_digests_time_and_a_blocked_message(chat, state):
    await chat.slash("watch add", digest="daily", hour=7, zone="Asia/Tokyo", where=IN_A_DM, by=ME)
    await state.sql("UPDATE kernelrank.subscription SET blocked_at = to_timestamp(1000)")
    shown = (await chat.slash("privacy", by=ME)).text
    assert "- When your digests come: 07:00 Asia\\/Tokyo\n- That Discord blocked a message to you <t:1000:R>" in shown
    await delete(chat)
    assert await tables_holding(state, "Asia/Tokyo") == set()


async def test_a_server_that_the_bot_knows_is_named(chat, monkeypatch):
    await chat.slash("group join", by=ME)
    monkeypatch.setattr(chat.client.get_guild(int(GUILD)), "name", "GPU *club*")
    assert "- Groups that you joined: GPU \\*club\\*\n" in (await chat.slash("privacy", by=ME)).text


async def test_what_they_set_up_for_a_server_stays_and_does_not_hold_their_id(chat, state):
    await chat.slash("watch add", where=MANAGER, by=ME)
    await chat.slash("group add", user="bob", where=MANAGER, by=ME)
    await chat.slash("link", user="bob", by="8008")
    before = await stored(state)
    await chat.slash("link", user="bob", by=ME)
    await chat.slash("group join", by=ME)
    assert await tables_holding(state, ME) == {"link", "group_member"}

    assert "a link is not verified" in (await question(chat)).text
    await delete(chat)
    assert (await tables_holding(state, ME), await stored(state)) == (set(), before)


async def test_a_competitor_leaves_the_groups_that_others_put_them_in_and_their_bookmarks(world, chat, state):
    await world.submit(await world.person(ME, "eve"), 15)
    for user in ("eve", "bob"):
        await chat.slash("group add", user=user, where=MANAGER)
    await chat.slash("watch add", problem="595", group=True, where=MANAGER)
    await state.sql("UPDATE kernelrank.subscription SET suspended = 'so that the announcer rewrites nothing'")
    assert await tables_holding(state, ME) == {"group_member", "bookmark"}
    assert "Your place in 1 group, where somebody else put you" in (await chat.slash("privacy", by=ME)).text

    await delete(chat)
    assert await tables_holding(state, ME) == set()
    assert await tables_holding(state, IDS["bob"]) == {"group_member", "bookmark"}


async def test_nothing_goes_before_the_caller_confirms_it(chat, state):
    for who in (ME, "8008"):
        await chat.slash("link", user="bob", by=who)
    before = await stored(state)
    asked = await question(chat)
    assert "Your link to **bob**" in (await chat.press(asked, "Cancel", by=ME)).text

    refused = await chat.press(asked, "Yes", by="8008")
    assert (refused.ephemeral, "not meant for you" in refused.text) == (True, True)
    assert await stored(state) == before

    await chat.restart()
    for _ in range(2):
        assert "### Deleted" in (await chat.press(asked, "Yes", by=ME)).text
    assert (await tables_holding(state, ME), await tables_holding(state, "8008")) == (set(), {"link"})


async def test_it_is_never_shown_on_a_public_message(chat):
    await chat.slash("link", user="bob", by=ME)
    public = await chat.slash("top", problem="595", by=ME)
    for request in (ShowMyData(), AskToDeleteMyData()):
        reply = await chat.send_control(public, f"show00|{request.encode()}", [], by=ME)
        assert (reply.ephemeral, "shown only to you" in reply.text) == (True, True)


async def test_it_works_before_any_results_have_loaded(world, chat, state):
    await chat.slash("link", user="bob", by=ME)
    await chat.stop()
    async with world.refusing_connections():
        assert f"Your link to competitor {IDS['bob']}" in (await chat.slash("privacy", by=ME)).text
        assert "### Deleted" in (await delete(chat)).text
    assert await tables_holding(state, ME) == set()


async def test_without_its_database_it_gives_the_contact_and_claims_no_deletion(chat, state):
    chat.settings |= PUBLISHED
    await chat.slash("link", user="bob", by=ME)
    asked = await question(chat)
    async with state.refusing_connections():
        shown, pressed = await chat.slash("privacy", by=ME), await chat.press(asked, "Yes", by=ME)
    assert ("cannot be shown or deleted now" in shown.text, NOTHING in shown.text) == (True, False)
    assert "not answering" in pressed.text
    assert (CONTACT_LINE in shown.text, CONTACT_LINE in pressed.text) == (True, True)
    assert await tables_holding(state, ME) == {"link"}


@pytest.mark.parametrize("settings", [{}, PUBLISHED])
async def test_help_and_an_error_show_the_policy_and_the_contact(chat, monkeypatch, settings):
    chat.settings |= settings
    replies = [await chat.slash("help"), await chat.slash("privacy")]
    chat.expects_errors = True
    monkeypatch.setattr(answers, "read_personal_rows", None)
    replies.append(await chat.slash("privacy"))
    assert "something went wrong" in replies[-1].text
    assert [CONTACT_LINE in each.text for each in replies] == [bool(settings)] * 3


async def test_someone_in_very_many_groups_gets_a_whole_reply(chat, state):
    await chat.slash("link", user="bob", by=ME)
    await state.sql(
        "INSERT INTO kernelrank.group_member SELECT $1::bigint + n, $2, $1, now() FROM generate_series(1, 200) n",
        *(int(ME), "x" * 100),
    )
    text = (await chat.slash("privacy", by=ME)).text
    assert ("and 185 more" in text, "only its organisers can remove them" in text) == (True, True)


def test_the_stored_form_of_its_buttons():
    sent = {
        "ShowMyData": ShowMyData(),
        "AskToDeleteMyData": AskToDeleteMyData(),
        f"DeleteMyData:{ME}": DeleteMyData(int(ME)),
    }
    assert {text: decode(text) for text in sent} == sent
