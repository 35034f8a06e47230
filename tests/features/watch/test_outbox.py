"""What waits for a channel is bounded, and nothing leaves it unsent without a word."""

import math

import pytest

from bot.features.watch import delivery, outbox
from tests.helpers import until
from tests.loopback_discord import CHANNEL
from tests.watching import MANAGER, announcer_has_looked, assert_quiet, manager_in, next_post

WAITING = "SELECT count(*) FROM kernelrank.outbox"
UNKNOWN_CODE = 59999


@pytest.fixture(autouse=True)
def short_limits(monkeypatch):
    monkeypatch.setattr(outbox, "MOST_WAITING", 2)
    monkeypatch.setattr(delivery, "_LONGEST_BACK_OFF", 0.1)
    monkeypatch.setattr(delivery, "_PATIENCE_SECONDS", 0)


async def listed(chat):
    return (await chat.slash("watch list", where=MANAGER)).text


async def tried_again(fault):
    hits = fault.hits
    await until(lambda: fault.hits > hits + 2)


@pytest.mark.parametrize("status", [400, 503])
async def test_a_failure_of_every_channel_bounds_the_outbox_and_loses_no_news(world, chat, state, status):
    for where in (MANAGER, manager_in("88")):
        await chat.slash("watch add", where=where)
    chat.fail("POST channels", status, code=UNKNOWN_CODE, times=math.inf)
    for micros in (9, 8, 7, 6):
        await world.submit("bob", micros)
        await announcer_has_looked(chat)
    assert await state.sql(WAITING) == 4
    assert (await listed(chat)).count("**2 messages waiting** since <t:") == 2

    chat.faults.clear()
    await until(lambda: len(chat.posts) == 6)
    told = "\n".join(post.text for post in chat.posts if post.channel == CHANNEL)
    records = [line.split("**")[3] for line in told.splitlines() if "set a record" in line]
    assert records == ["9.0000 µs", "8.0000 µs", "7.0000 µs", "6.0000 µs"]
    assert "suspended" not in await listed(chat)


@pytest.mark.parametrize(
    ("status", "patience", "is_given_up"), [(400, 0, True), (400, 3600, False), (401, 0, False), (503, 0, False)]
)
async def test_only_a_lasting_refusal_of_one_channel_suspends_it(
    world, chat, monkeypatch, status, patience, is_given_up
):
    monkeypatch.setattr(delivery, "_PATIENCE_SECONDS", patience)
    for where in (MANAGER, manager_in("88")):
        await chat.slash("watch add", where=where)
    fault = chat.fail(f"POST channels/{CHANNEL}/", status, code=UNKNOWN_CODE, times=math.inf)

    async def is_suspended():
        return "**suspended**: Discord kept refusing its messages" in await listed(chat)

    for micros in (9, 8, 7):
        await world.submit("bob", micros)
        assert (await next_post(chat)).channel == "88"
        if not is_given_up:
            await tried_again(fault)
    if not is_given_up:
        assert not await is_suspended()
        return
    await until(is_suspended)
    chat.faults.clear()
    assert "was suspended" in (await chat.slash("watch add", where=MANAGER)).text
    await assert_quiet(chat)


async def test_a_dropped_message_shows_in_the_list(world, chat):
    await chat.slash("watch add", where=MANAGER)
    fault = chat.fail("POST channels", 400, code=200000)
    await world.submit("bob", 2)
    await until(lambda: fault.hits)
    await assert_quiet(chat)
    assert "Discord blocked a message <t:" in await listed(chat)
