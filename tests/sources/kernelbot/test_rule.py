"""Each clause of the official rule, as the mirror applies it to real rows."""

import pytest

from bot.core.model import Verdict
from tests.sources.kernelbot.mirrored import load, standings
from tests.world import PAST, PUBLIC, SECRET, day


@pytest.mark.parametrize(
    ("micros", "options", "verdict"),
    [
        (10, {}, Verdict.COUNTS),
        (10, {"runs": [PUBLIC[2], SECRET[2]], "done": None}, Verdict.COUNTS),
        (10, {"at": PAST.replace(year=2026)}, Verdict.COUNTS),
        (0.1, {}, Verdict.COUNTS),
        (10, {"runs": [("leaderboard", False, False), *SECRET]}, Verdict.FAILED),
        (None, {}, Verdict.FAILED),
        (10, {"runs": SECRET}, Verdict.FAILED),
        (10, {"runs": PUBLIC}, Verdict.SECRET_MISSING),
        (10, {"runs": PUBLIC + SECRET[:2]}, Verdict.SECRET_MISSING),
        (10, {"runs": [*PUBLIC, ("leaderboard", True, False)]}, Verdict.SECRET_FAILED),
        (10, {"runs": [*PUBLIC, *SECRET, ("test", True, False)]}, Verdict.SECRET_FAILED),
        (10, {"status": "hacked"}, Verdict.DISQUALIFIED),
        (10, {"runs": PUBLIC, "done": False}, Verdict.UNFINISHED),
        (10, {"runs": PUBLIC[:2]}, Verdict.PRACTICE),
        *((micros, {}, Verdict.IMPOSSIBLE) for micros in (0.0999, 0, -5, 4.6e-19, "1e-400", "NaN", "Infinity")),
    ],
)
async def test_verdict(world, micros, options, verdict):
    await world.problem()
    submission = await world.submit("ada", micros, **options)
    snapshot = await load(world)
    assert [attempt.verdict for attempt in snapshot.submission(submission).attempts] == [verdict]
    assert len(standings(snapshot)) == (verdict is Verdict.COUNTS)
    assert standings(snapshot) == await world.oracle()


async def test_a_hacked_job_disqualifies_and_a_ban_does_not(world):
    await world.problem()
    await world.set_job(await world.submit("ada", 10), "hacked")
    await world.set_job(await world.submit("bob", 20), "succeeded")
    await world.sql("UPDATE user_info SET is_banned = true")
    assert [row[2] for row in standings(await load(world))] == ["bob"]


async def test_the_secret_check_is_per_gpu_and_its_score_is_never_used(world):
    await world.problem(gpus=("B200", "H100", "L4"))
    submission = await world.submit("ada", 10)
    await world.runs(submission, 20, PUBLIC, "H100")
    await world.runs(submission, 30, [*PUBLIC, ("test", True, False)], "L4")
    snapshot = await load(world)
    assert standings(snapshot) == [(1, "4004", "ada", submission, 10e-6)]
    assert standings(snapshot, gpu="H100") == standings(snapshot, gpu="L4") == []


async def test_each_user_id_is_ranked_by_its_best_and_ties_share_a_rank(world):
    await world.problem()
    entries = [("ada", 10, 1), ("ada", 9, 2), ("cy", 12, 4), ("bob", 12, 3), ("bob", 12, 5), ("di", 13, 1)]
    ids = [await world.submit(who, micros, at=day(number)) for who, micros, number in entries]
    assert [(row[0], row[2], row[3]) for row in standings(await load(world))] == [
        (1, "ada", ids[1]),
        (2, "bob", ids[3]),
        (2, "cy", ids[2]),
        (4, "di", ids[5]),
    ]
