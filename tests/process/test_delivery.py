"""The installed bot as a process: no announcement is lost or repeated."""

import asyncio

import pytest

from tests.helpers import until
from tests.loopback_discord import CHANNEL, MEMBER
from tests.watching import MANAGER, manager_in, outbox_empties
from tests.world import FUTURE

POST = f"POST channels/{CHANNEL}/messages"


@pytest.fixture(autouse=True)
async def watching(world, host):
    await world.problem(deadline=FUTURE)
    await world.submit("ada", 100)
    await host.start()
    await host.slash("watch add", problem="595", where=MANAGER)


def records(host, channel=CHANNEL):
    lines = [line for post in host.posts if post.channel == channel for line in post.text.splitlines()[::-1]]
    return [float(line.split("**")[3].split()[0]) for line in lines if "set a record" in line]


async def ends_with(world, host, state, expected):
    """One more record shows that all before it have been dealt with."""
    await world.submit("di", 1)
    await until(lambda: 1 in records(host))
    await outbox_empties(state)
    return records(host) == [*expected, 1]


async def test_what_changed_while_it_was_down_is_announced(world, host, state):
    await host.kill()
    await world.submit("bob", 90)
    await host.start()
    await until(lambda: host.posts)
    await host.kill()
    await host.start()
    assert await ends_with(world, host, state, [90])


@pytest.mark.parametrize("discord_got_it", [False, True])
async def test_killed_while_sending(world, host, state, discord_got_it):
    fault = host.fail(POST, None, after_effect=discord_got_it)
    await world.submit("bob", 90)
    await until(lambda: fault.hits)
    await host.kill()
    await host.start()
    assert await ends_with(world, host, state, [90])
    assert host.repeats == discord_got_it


@pytest.mark.parametrize(("status", "after_effect"), [(503, False), (500, True), (429, False)])
async def test_discord_fails_for_a_while(world, host, state, status, after_effect):
    fault = host.fail(POST, status, times=2, after_effect=after_effect)
    await world.submit("bob", 90)
    await until(lambda: fault.hits)
    assert await ends_with(world, host, state, [90])


@pytest.mark.parametrize("lost_first", ["state", "source"])
async def test_the_databases_restart_between_sending_and_recording_it(world, host, state, lost_first):
    database, noticed = {
        "state": (state, "Announcements are paused"),
        "source": (world, "announcements are left to any other process"),
    }[lost_first]
    fault = host.fail(POST, None)
    await world.submit("bob", 90)
    await until(lambda: fault.hits)
    # They share a server. Stopping only that would leave to chance which of them the bot misses first.
    async with database.refusing_connections():
        await until(lambda: noticed in host.log)
        with world.server.stopped():
            fault.released.set()
            await until(lambda: host.posts)
    assert await ends_with(world, host, state, [90])
    assert host.repeats == 0


async def test_of_two_processes_one_announces_and_the_other_takes_over(world, host, state):
    await until(lambda: "sends the announcements" in host.log)
    first = host.bot
    await host.start()
    await world.submit("bob", 90)
    await until(lambda: host.posts)
    await asyncio.sleep(1)
    assert host.log.count("sends the announcements") == 1
    await outbox_empties(state)  # or the other is right to send it again
    first.kill()
    assert await ends_with(world, host, state, [90])
    assert host.repeats == 0


async def test_bad_channels_are_suspended_and_hold_up_no_other(world, host, state):
    for channel in ("11", "22", "33"):
        await host.slash("watch add", problem="595", where=manager_in(channel))
    await host.slash("watch me")
    stuck = host.fail("POST channels/33/", None)
    refusals = [("11", 404, 10003), ("22", 403, 50013), (MEMBER, 403, 50007)]
    faults = [host.fail(f"POST channels/{channel}/", status, code=code, times=99) for channel, status, code in refusals]

    await world.submit("bob", 90)
    await until(lambda: records(host) and all(fault.hits for fault in (stuck, *faults)))
    await until(lambda: state.sql("SELECT count(suspended) >= 3 FROM kernelrank.subscription"))
    stuck.released.set()
    assert await ends_with(world, host, state, [90])

    assert [fault.hits for fault in faults] == [1, 1, 1]
    assert records(host, "33") == [90, 1]
    listing = (await host.slash("watch list", where=MANAGER)).text
    assert "<#11> nvfp4\\_gemv (595), top 3 · **suspended**: the channel was deleted" in listing
    assert "<#22> nvfp4\\_gemv (595), top 3 · **suspended**: the bot may no longer post there" in listing
    assert "**suspended**: DMs are closed" in listing

    host.faults.clear()
    await host.slash("watch add", problem="595", where=manager_in("22"))
    assert (await host.slash("watch remove", suspended=True, where=MANAGER)).text.startswith(
        "Removed 1 suspended subscription: "
    )
    await world.submit("bob", 0.5)
    assert await until(lambda: records(host, "22")) == [500]  # ns
