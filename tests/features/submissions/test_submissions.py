import re
from datetime import UTC, datetime

from bot.core.requests import Submissions
from tests.world import IDS, PUBLIC, SECRET, day

TEST_FAILS = [("test", False, False)]


def results(reply):
    """By submission id, in the order shown."""
    return {
        int(id_): text for id_, text in re.findall(r"^`(\d+)` (.*) · (?:late, )?<t:\S+>$", reply.text, re.MULTILINE)
    }


def test_control_id():
    assert Submissions("who", 595, 2).encode() == "Submissions:who:595:2"


async def test_the_stage_of_every_failure_and_never_a_log(world, chat):
    await world.problem()
    cases = [
        ("30.000 µs", 30, {}),
        ("🏆 won with **20.000 µs**, ranks **#1**", 20, {}),
        ("failed the test", None, {"runs": TEST_FAILS + SECRET}),
        ("failed the benchmark", None, {"runs": [PUBLIC[0], ("benchmark", False, False), *SECRET]}),
        ("failed the ranked run", None, {"runs": [*PUBLIC[:2], ("leaderboard", False, False)]}),
        ("failed the secret check", 1, {"runs": [*PUBLIC, ("benchmark", True, False)]}),
        ("no pass of the secret check", 1, {"runs": PUBLIC}),
        ("flagged", 1, {"status": "hacked"}),
        ("impossible time", 0.01, {}),
        ("practice, not ranked", None, {"runs": PUBLIC[:2]}),
        ("practice, failed the test", None, {"runs": TEST_FAILS}),
        ("stopped before any run", None, {"runs": []}),
        ("never finished", None, {"runs": [], "done": False}),
    ]
    expected = {await world.submit("ada", micros, **options): text for text, micros, options in cases}
    for options in ({"runs": []}, {"runs": PUBLIC[:1], "done": False}):
        expected[id_ := await world.submit("ada", None, **options)] = "timed out"
        await world.set_job(id_, "timed_out")
    expected[await world.submit("ada", None, runs=[], done=False, at=datetime.now(UTC))] = "still running"

    first = await chat.slash("submissions")
    shown = results(first)
    second = await chat.press(first, "›")

    assert list((shown | results(second)).items()) == list(expected.items())[::-1]
    assert "16 submissions" in second.text
    assert "LOG-TEXT" not in str(second.body)


async def test_a_flagged_practice_try_is_told_only_to_its_author_in_private(world, chat):
    await world.problem()
    tried = await world.submit("ada", None, runs=PUBLIC[:2], status="hacked")
    refused = await world.submit("ada", None, runs=[])
    await world.set_job(refused, "hacked")
    await chat.slash("link", user="ada", by=IDS["di"])

    assert results(await chat.slash("submissions", private=True)) == {refused: "flagged", tried: "flagged"}
    for options in ({}, {"by": IDS["di"], "private": True}):
        reply = await chat.slash("submissions", **options)
        assert results(reply) == {refused: "stopped before any run", tried: "practice, not ranked"}
        assert "flagged" not in str(reply.body)


async def test_problems_and_gpus(world, chat):
    await world.problem(gpus=("B200", "H100"))
    await world.problem(597, "nvfp4_gemm")
    await world.problem(598, "hidden", closed=True)
    await world.problem(599, "try-dev")
    await world.problem(600, "untried")
    late = await world.submit("bob", 10, at=day(40))
    await world.runs(late, None, TEST_FAILS + SECRET, "H100")
    other = await world.submit("bob", 11, 597, at=day(2))
    for problem in (598, 599):
        await world.submit("bob", 12, problem)

    reply = await chat.slash("submissions", user="bob")

    assert list(results(reply)) == [late, other]
    assert results(reply)[late] == "B200: **10.000 µs**, ranks **#1** · H100: failed the test"
    assert f"late, <t:{day(40).timestamp():.0f}:d>" in reply.text
    assert (reply.text.count("late, "), results(reply)[other]) == (1, "🏆 won with **11.000 µs**, ranks **#1**")
    assert f"Submission {other}" in (await chat.press(reply, "Open a submission and its code…", 1)).text
    assert list(results(await chat.press(reply, "Problem", "nvfp4_gemm"))) == [other]
    assert len(results(await chat.slash("submissions", user="bob", problem="try-dev"))) == 1
    assert "has no submissions to untried" in (await chat.slash("submissions", user="bob", problem="600")).text


async def test_the_problem_may_come_first(world, chat):
    await world.problem()
    await world.problem(597, "nvfp4_gemm")
    own, theirs = await world.submit("ada", 10), await world.submit("bob", 20)
    await world.submit("bob", 20, 597)
    assert list(results(await chat.slash("submissions", user="595", problem="bob"))) == [theirs]
    assert list(results(await chat.slash("submissions", user="595"))) == [own]
