"""A server that removes the bot unseen is forgotten. One that has an outage, and a person, are not."""

import json

import pytest

from cogs.support.server_list import ServerList
from tests.helpers import until
from tests.loopback_discord import GUILD, MANAGE_GUILD, MEMBER, place

LEAVER = "9009"


@pytest.fixture
async def following(chat):
    """Two servers follow a problem, and so does a person, in a DM."""
    chat.guilds.add(LEAVER)
    for guild in (GUILD, LEAVER, None):
        await chat.slash("watch add", where=place(f"1{guild or 0}", guild=guild, permissions=MANAGE_GUILD))
    await chat.slash("watch me")


async def owners(state):
    return await state.sql("SELECT array(SELECT owner_id::text FROM kernelrank.subscription ORDER BY 1)")


async def only_the_leaver_is_forgotten(state):
    await until(lambda: state.sql("SELECT count(*) < 4 FROM kernelrank.subscription"))
    return await owners(state) == [GUILD, MEMBER, MEMBER]


async def test_removed_while_it_was_down(chat, state, following):
    """The other server is unavailable throughout, as the simulator sends no GUILD_CREATE."""
    await chat.stop()
    chat.guilds.remove(LEAVER)
    await chat.start()
    assert await only_the_leaver_is_forgotten(state)


async def test_removed_between_two_sessions_while_another_has_an_outage(chat, state, following):
    leaver = place(guild=LEAVER, permissions=MANAGE_GUILD)
    for where in (leaver, place()):
        await chat.slash("group join", where=where)
    await chat.lose_guild(GUILD, is_outage=True)
    chat.guilds.remove(LEAVER)
    await chat.invalidate_session()

    assert await only_the_leaver_is_forgotten(state)
    assert (len(chat.identified), chat.resumes) == (2, 0)
    assert await state.sql("SELECT array_agg(guild_id::text) FROM kernelrank.group_member") == [GUILD]
    assert "Add it to the server" in (await chat.slash("watch add", where=leaver)).text


@pytest.mark.parametrize("status", [503, 404])
async def test_no_other_failure_is_taken_for_an_unknown_user(chat, state, following, status):
    await chat.stop()
    chat.guilds.remove(LEAVER)
    fault = chat.fail(f"GET users/{MEMBER}", status, times=2)
    await chat.start()
    await until(lambda: fault.hits == 2)
    assert await only_the_leaver_is_forgotten(state)


async def test_removed_while_its_own_database_was_away(chat, state, following):
    async with state.refusing_connections():
        await chat.lose_guild(LEAVER)
        assert "not answering" in (await chat.slash("group list")).text
    assert await only_the_leaver_is_forgotten(state)


def test_a_server_is_lacking_only_once_the_gateway_has_said_so():
    servers, other_shard = ServerList(), 1 << 22

    def lacking_after(event, **data):
        servers.note(json.dumps({"t": event, "d": data}))
        return list(filter(servers.lacks, (1, 2, other_shard)))

    assert lacking_after("GUILD_DELETE", id="1", unavailable=True) == []
    assert lacking_after("READY", shard=[0, 2], guilds=[{"id": "1", "unavailable": True}]) == [2]
    assert lacking_after("GUILD_CREATE", id="2") == []
    assert lacking_after("GUILD_DELETE", id="1", unavailable=True) == []
    assert lacking_after("INTERACTION_CREATE", id="1", value="GUILD_DELETE") == []
    assert lacking_after("GUILD_DELETE", id="1") == [1]
    assert lacking_after("READY", shard=[0, 2], guilds=[{"id": "1", "unavailable": True}]) == [2]
