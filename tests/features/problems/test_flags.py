"""A flagged practice try reads as if it had not been flagged."""

import csv
import io

import pytest

from bot.core import flags
from bot.core.model import Verdict
from tests.sources.kernelbot.mirrored import load

PRACTICE = {
    "passed": {"runs": [("test", False, True)]},
    "failed": {"runs": [("test", False, False)]},
    "unfinished": {"runs": [("test", False, True)], "done": False},
    "no runs": {"runs": []},
}


async def test_export_and_stats_do_not_change_when_practice_is_flagged(world, chat):
    await world.problem()
    await world.submit("ada", 10)
    await world.disqualify(await world.submit("cy", 1))
    tries = [await world.submit("bob", None, **how) for how in PRACTICE.values()]

    async def shown():
        (data,) = (await chat.slash("export", problem="595")).files.values()
        statuses = [row["status"] for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))]
        assert statuses == ["active", "hacked", "active", "active", "active", "active"]
        return data, (await chat.slash("stats", problem="595")).text

    before = await shown()
    await world.set_job(tries[0], "hacked")
    for submission in tries[1:]:
        await world.disqualify(submission)
    await chat.caught_up()
    assert await shown() == before


@pytest.mark.parametrize("how", PRACTICE.values(), ids=PRACTICE)
async def test_only_its_author_can_tell_that_practice_was_flagged(world, how):
    await world.problem()
    id_ = await world.submit("bob", None, **how)
    unflagged = (await load(world)).submission(id_)
    await world.disqualify(id_)
    results = (await load(world)).results[595]
    flagged = results.submission(id_)

    assert flagged.disqualified
    assert flags.shown_submission(flagged, results) == unflagged
    assert flags.shown_submission(flagged, results, to_author=True) == flagged


async def test_anyone_may_see_that_a_ranked_entry_was_flagged(world):
    await world.problem()
    id_ = await world.submit("bob", 10)
    await world.runs(id_, None, [("test", False, True)], gpu="H100")
    await world.disqualify(id_)
    results = (await load(world)).results[595]

    shown = flags.shown_submission(results.submission(id_), results)

    assert shown.disqualified
    assert [attempt.verdict for attempt in shown.attempts] == [Verdict.DISQUALIFIED] * 2
