"""For tests of what /watch posts."""

from unittest.mock import patch

import pytest

from bot.features.watch.announcer import Announcer
from bot.features.watch.schedule import Schedule
from tests.helpers import until
from tests.loopback_discord import MANAGE_GUILD, place
from tests.world import FUTURE

MANAGER = place(permissions=MANAGE_GUILD)
_IS_OUTBOX_EMPTY = "SELECT count(*) = 0 FROM kernelrank.outbox"


def manager_in(channel):
    return place(channel, permissions=MANAGE_GUILD)


@pytest.fixture(autouse=True)
async def podium(world):
    """A running problem with four entries, for every test under a conftest.py that imports this."""
    await world.problem(deadline=FUTURE)
    return [await world.submit(who, micros) for who, micros in (("ada", 10), ("bob", 20), ("cy", 30), ("di", 40))]


async def next_post(chat):
    await until(lambda: chat.posts)
    return chat.posts.pop(0)


async def outbox_empties(state):
    await until(lambda: state.sql(_IS_OUTBOX_EMPTY))


async def assert_quiet(chat):
    """Nothing is posted, although the announcer has dealt with all that has happened so far."""
    await announcer_has_looked(chat)

    async def all_is_sent():
        async with chat.client.services.state.store.transaction() as connection:
            return await connection.fetchval(_IS_OUTBOX_EMPTY)

    await until(all_is_sent)
    assert not chat.posts, [post.text for post in chat.posts]


async def announcer_has_looked(chat):
    """Waits until every scheduled problem has had a whole review, committed, of results newer than this call."""
    now = await chat.world.sql("SELECT clock_timestamp()")
    take_due, review = Schedule.take_due, Announcer._review
    scheduled, reviewed = [], set()

    def noting_schedule(self, snapshot, complete_to):
        due = take_due(self, snapshot, complete_to)
        if complete_to > now:
            scheduled.append(set(self._looks))
        return due

    async def noting_review(self, outbox, moment, *others):
        is_whole = await review(self, outbox, moment, *others)
        if is_whole and moment.now > now:
            reviewed.add(moment.problem.id)
        return is_whole

    with patch.object(Schedule, "take_due", noting_schedule), patch.object(Announcer, "_review", noting_review):
        await until(lambda: scheduled and scheduled[-1] <= reviewed)
