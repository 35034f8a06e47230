from datetime import UTC, datetime

import pytest

from tests.helpers import rows, tables
from tests.loopback_discord import place
from tests.sample_kernels import cuda
from tests.sample_shapes import AFTER, BEFORE
from tests.world import FUTURE, IDS, PUBLIC, SECRET, day


async def test_times_shapes_and_where_it_would_rank(world, chat):
    await world.problem(gpus=("B200", "H100"))
    await world.submit("bob", 25)
    submission = await world.submit("bob", 15, result=BEFORE)
    await world.runs(submission, 40, gpu="H100", result=AFTER)
    for who, micros in [("bob", 10), ("cy", 12), ("di", 20)]:
        await world.submit(who, micros)

    reply = await chat.slash("submission", id=f"#{submission}")

    assert reply.text.startswith("### bob · 15.000 µs\n-# Submission 2 · nvfp4\\_gemv · B200\n")
    assert "Its author's best is #1. This would be #2 of 3." in reply.text
    assert "H100: **40.000 µs** · ranks **#1** of 1" in reply.text
    assert tables(reply) == [["    µs  Error  k", "20.000   0.10  7168", "10.000   0.10  512", "1.0000      0  9"]]
    assert "all with m=64" in reply.text
    assert "1.74× slower than the speed of light (8.631 µs)" in reply.text
    assert rows(await chat.press(reply, "GPU", "H100"))[0] == ["9.9000", "0.050", "512"]
    assert "**1.67× faster**" in (await chat.press(reply, "Compare with previous best")).text
    assert "**1.50× faster**" in (await chat.press(reply, "Compare with leader")).text
    assert list((await chat.press(reply, "Code")).files.values()) == [b"# kernel 1\n"]


@pytest.mark.parametrize(
    ("micros", "options", "reason"),
    [
        (10, {"runs": PUBLIC, "done": False, "at": datetime.now(UTC)}, "it is still running"),
        (10, {"runs": [], "done": False, "at": datetime.now(UTC)}, "it is still running"),
        (10, {"runs": PUBLIC, "done": None}, "it never finished"),
        (10, {"runs": PUBLIC[:2]}, "it was a test or benchmark only"),
        (10, {"runs": [("test", False, False), *SECRET]}, "it failed its public run"),
        (10, {"runs": [*PUBLIC, ("benchmark", True, False)]}, "it failed the secret check"),
        (10, {"runs": PUBLIC}, "it lacks a pass of the secret check"),
        (10, {"status": "hacked"}, "it was flagged"),
        (10, {"status": "hacked", "runs": PUBLIC[:2]}, "it was a test or benchmark only"),
        (10, {"status": "hacked", "runs": []}, "it failed before any run was recorded"),
        (10, {"status": "hacked", "runs": [], "mode_category": "leaderboard"}, "it was flagged"),
        (0.05, {}, "its time is impossible"),
    ],
)
async def test_says_why_it_does_not_count(world, chat, micros, options, reason):
    await world.problem()
    reply = await chat.slash("submission", id=await world.submit("bob", micros, **options))
    assert f"not count: {reason}" in reply.text


async def test_shapes_of_a_running_problem_are_for_the_author_in_private(world, chat):
    await world.problem(deadline=FUTURE)
    submission = await world.submit("ada", 15, result=BEFORE)
    for options in ({}, {"by": IDS["bob"], "private": True}):
        reply = await chat.slash("submission", id=submission, **options)
        assert "15.000 µs" in reply.text
        assert "for their author's Discord account alone" in reply.text
        assert not tables(reply)
    assert len(rows(await chat.slash("submission", id=submission, private=True))) == 3


@pytest.mark.parametrize("result", [None, [], {"benchmark.0.mean": None}, {"benchmark.0.mean": "nan"}])
async def test_says_when_the_data_has_no_shapes(world, chat, result):
    await world.problem()
    reply = await chat.slash("submission", id=await world.submit("bob", 10, result=result))
    assert "no per-shape times" in reply.text


async def test_bad_ids_name_the_cause(world, chat):
    await world.problem()
    await world.submit("ada", 15)
    assert "is not a submission id" in (await chat.slash("submission", id="ada")).text
    assert "is not a submission id" in (await chat.slash("submission", id="²")).text
    assert "No submission has the submission id 9999" in (await chat.slash("submission", id="9" * 30)).text
    assert "the same submission twice" in (await chat.slash("compare", first=1, second=1)).text


async def test_a_job_that_gave_up_is_not_still_running(world, chat):
    await world.problem()
    await world.set_job(await world.submit("bob", 10, runs=PUBLIC[:1], done=False, at=datetime.now(UTC)), "timed_out")
    assert "not count: it failed" in (await chat.slash("submission", id=1)).text


async def test_code_is_shown_on_the_card_of_its_best_submission(world, chat):
    await world.problem(gpus=("A100", "B200", "H100", "L4"))
    for _ in range(55):
        await world.submit("bob", None, runs=PUBLIC[:1], code="same")
    ranked = await world.submit("bob", 10, code="same")
    for gpu in ("A100", "H100", "L4"):
        await world.runs(ranked, 20, gpu=gpu)
    code = await chat.slash("code", id=1)
    assert f"Submission {ranked} · " in code.text
    assert (await chat.press(code, "Times")).text.count("ranks **#1**") == 3


async def test_a_job_with_a_fresh_heartbeat_is_still_running(world, chat):
    await world.problem()
    for runs in (PUBLIC[:1], []):
        await world.set_job(await world.submit("bob", 10, runs=runs, done=False), "running")
    await world.sql("UPDATE submission_job_status SET last_heartbeat = now()")
    await world.submit("bob", 10)
    for name, options in [("submission", {"id": 1}), ("submission", {"id": 2}), ("code", {"id": 1})]:
        assert "it is still running" in (await chat.slash(name, **options)).text
    assert "it is still running" in (await chat.slash("compare", first=1, second=3)).text


async def test_a_flagged_practice_try_is_accused_nowhere(world, chat):
    await world.problem()
    await world.submit("bob", 10, runs=PUBLIC[:2], status="hacked")
    await world.submit("bob", 10)
    for name, options in [("code", {"id": 1}), ("compare", {"first": 1, "second": 2})]:
        assert "not count: it was a test or benchmark only" in (await chat.slash(name, **options)).text


async def test_a_file_over_the_upload_limit_costs_only_itself(world, chat):
    where = place(upload_limit=2000)
    await world.problem()
    await world.submit("ada", 15, code=cuda())
    await world.submit("ada", 10, code=cuda(shuffle=True, padding=300))
    compared = await chat.slash("compare", first=1, second=2, where=where)
    code = await chat.slash("code", id=2, where=where)
    assert "**1.50× faster**" in compared.text
    assert "Added: Warp shuffles" in compared.text
    assert "The diff is not attached" in compared.text
    assert "kernel `sum_rows` does the main work" in code.text
    assert "The file is not attached" in code.text
    assert compared.files == code.files == {}


async def test_the_hint_about_submission_ids_comes_first_and_only_where_an_id_was_typed(world, chat):
    await world.problem()
    await world.problem(901, "running", FUTURE)
    await world.submit("bob", 10, id=2)
    await world.submit("cy", 10, 901, id=1)
    shown, refused = await chat.slash("code", id=1), await chat.slash("code", id=2)
    assert shown.text.startswith("This is code id 1. For submission 1, press")
    assert (await chat.press(shown, "Code of submission 1")).text.startswith("The code of submission 1 opens after")
    assert refused.text.startswith("If you meant submission id 2, use `/submission 2`")
    assert "code id 1" in (await chat.press(await chat.typed("/submission 2"), "Code")).text
    pressed = [await chat.press(await chat.slash("submission", id=id_), "Code") for id_ in (2, 1)]
    assert pressed[0].text.startswith("### bob")
    assert pressed[1].text.startswith("The code of submission 1 opens after")
    assert not [reply for reply in pressed if "If you meant" in reply.text or "This is code id" in reply.text]


@pytest.mark.parametrize("runs", [[], PUBLIC[:2], [("test", False, False)]])
async def test_a_flagged_practice_try_reads_as_one_that_is_not_flagged(world, chat, runs):
    await world.problem()
    flagged = await world.submit("bob", 10, runs=runs, at=day(1), status="hacked")
    unflagged = await world.submit("bob", 10, runs=runs, at=day(1))
    seen = []
    for id_ in (flagged, unflagged):
        reply = await chat.slash("submission", id=id_)
        offers = await chat.autocomplete("submission", "id", id=str(id_))
        seen.append((reply.text.partition("not count: ")[2], offers[0]["name"].partition(" · ")[2]))
    assert all(seen[0])
    assert seen[0] == seen[1]
