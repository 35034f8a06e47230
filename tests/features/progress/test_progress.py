import io
import re
from datetime import timedelta

from PIL import Image

from tests.helpers import rows
from tests.world import FUTURE, IDS, PAST, PUBLIC, day

FAILS = [("test", False, False), ("test", True, False)]


def submissions_offered(reply):
    return [int(option["label"].split()[-1]) for option in reply.control("See what changed")["options"]]


async def test_a_climb_with_its_chart(world, chat):
    await world.problem()
    first = await world.submit("ada", 60, at=day(1))
    await world.submit("ada", 70, at=day(2))
    await world.submit("ada", None, at=day(3), runs=FAILS)
    await world.submit("ada", 1, at=day(4), runs=[*PUBLIC, ("test", True, False)])
    await world.submit("ada", None, at=day(4), runs=[("test", False, False)])  # practice, so no ranked attempt
    best = await world.submit("ada", 20, at=day(5))
    await world.submit("bob", 10, at=day(6))

    reply = await chat.slash("progress", user="ada", problem="gemv")

    assert "**#2** of 2 with **20.000 µs**, **3.00×** faster than the first result, 60.000 µs" in reply.text
    assert "5 ranked attempts · 2 failed" in reply.text
    assert rows(reply) == [["Nov", "05", "20.000", "3.00×"], ["Nov", "01", "60.000", "first"]]
    assert submissions_offered(reply) == [best, first]
    assert Image.open(io.BytesIO(reply.files["chart.png"])).format == "PNG"
    assert "ada went from 60.000 µs to 20.000 µs" in reply.body["attachments"][0]["description"]


async def test_pages_keep_the_chart_and_a_learner_can_step_through_the_climb(world, chat):
    await world.problem()
    ids = [await world.submit("bob", 100 - number, code=f"BLOCK = {number}\n") for number in range(12)]
    reply = await chat.slash("progress", user="bob", problem="595")
    older = await chat.press(reply, "›")
    assert [row[2] for row in rows(older)] == ["99.000", "100.00"]
    assert submissions_offered(older) == [ids[1], ids[0]]
    assert older.files == reply.files

    step = await chat.press(older, "See what changed", 0)
    assert "-BLOCK = 0\n+BLOCK = 1" in step.text
    assert step.control("‹ Earlier")["disabled"]
    step = await chat.press(step, "Later")
    assert step.in_place
    assert "-BLOCK = 1\n+BLOCK = 2" in step.text
    assert "Step 2/11" in step.labels
    assert f"Submission {ids[0]}" in (await chat.press(older, "See what changed", 1)).text
    story = await chat.press(reply, "Story")
    assert (story.ephemeral, "BLOCK" in story.text) == (True, True)


async def test_rivals_and_who_led_when(world, chat):
    await world.problem()
    for number, (who, micros) in enumerate([("ada", 50), ("bob", 40), ("di", 1), ("bob", 35), ("ada", 30)], 1):
        await world.submit(who, micros, at=day(number))
    await world.submit("cy", None, runs=FAILS)

    reply = await chat.slash("progress", user="me", problem="595", vs="BOB, cy,ada,")

    assert reply.text.split("\n")[1] == "**ada** is 1.17× faster than **bob**."
    assert rows(reply) == [["2", "30.000", "–", "ada"], ["3", "35.000", "+16.7%", "bob"]]
    assert "Not ranked: **cy**.\nThe lead changed hands 2 times." in reply.text
    assert rows(reply, 1) == [["Nov", "05", "ada"], ["Nov", "02", "bob"], ["Nov", "01", "ada"]]
    assert [row[2] for row in rows(await chat.press(reply, "Personal bests"))] == ["30.000", "50.000"]
    assert "at most 4 people" in (await chat.slash("progress", user="me", problem="595", vs="a,b,c,d,e")).text


async def test_default_gpu_is_one_they_entered(world, chat):
    await world.problem(gpus=("H100", "A100"))
    for who, gpu in [("bob", "H100"), ("cy", "H100"), ("ada", "A100")]:
        await world.submit(who, 10, gpu=gpu)
    assert "A100" in (await chat.slash("progress", user="ada", problem="595")).text
    elsewhere = await chat.slash("progress", user="ada", problem="595", gpu="H100")
    assert elsewhere.ephemeral
    assert elsewhere.text.endswith("Try `/progress 595 A100 ada`.")
    assert "**#1** of 1" in (await chat.typed("/progress 595 A100 ada")).text


async def test_only_failures_still_draw(world, chat):
    await world.problem()
    await world.submit("ada", None, runs=FAILS)
    reply = await chat.slash("progress", user="ada", problem="595")
    assert "Not ranked" in reply.text
    assert "Story of the climb" not in reply.labels
    assert list(reply.files) == ["chart.png"]


async def test_records(world, chat):
    await world.problem()
    await world.submit("ada", 50, at=day(1))
    await world.submit("bob", 40, at=day(3))
    await world.submit("cy", 40, at=day(4))  # a tie is no record
    await world.disqualify(await world.submit("cy", 1, at=day(5)))
    await world.submit("bob", 30, at=day(6))
    await world.submit("ada", 29.7, at=day(26))
    await world.submit("di", 10, at=PAST + timedelta(hours=1))

    reply = await chat.slash("records", problem="595")

    assert rows(reply) == [
        ["Nov", "29", "10.000", "late", "di"],
        ["Nov", "26", "29.700", "3d", "ada"],
        ["Nov", "06", "30.000", "20d", "bob"],
        ["Nov", "03", "40.000", "3d", "bob"],
        ["Nov", "01", "50.000", "2d", "ada"],
    ]
    assert "Longest in first place up to the deadline: **bob**, 23d 0h" in reply.text
    assert list(reply.files) == ["chart.png"]
    assert reply.control("Open a record")["options"][2]["description"].startswith("1.33× faster · held 20d · Nov 06")

    zoomed = await chat.slash("records", problem="595", since="2025-11-10")
    assert f"**2 new records** since <t:{day(10).timestamp():.0f}:f>: 3.00× faster than 30.000 µs." in zoomed.text
    assert (rows(zoomed), zoomed.files == reply.files) == (rows(reply)[:2], False)
    assert (await chat.press(zoomed, "Zoom out")).text == reply.text
    quiet = await chat.slash("records", problem="595", since="2025-12-10")
    assert ("**No new record** since" in quiet.text, rows(quiet), quiet.files) == (True, rows(reply), reply.files)


async def test_records_are_paged_and_may_be_none(world, chat):
    await world.problem(gpus=("B200", "L4"))
    for number in range(17):
        await world.submit(f"p{number}", 100 - number)
    reply = await chat.slash("records", problem="595")
    assert [row[-1] for row in rows(await chat.press(reply, "›"))] == ["p1", "p0"]
    empty = await chat.press(reply, "GPU", "L4")
    assert "No record" in empty.text
    assert (empty.files, empty.body["attachments"]) == ({}, [])


async def test_profile(world, chat):
    await world.problem(gpus=("B200", "H100"))
    await world.problem(597, "nvfp4_gemm")
    await world.problem(900, "hidden", closed=True)
    await world.submit("ada", 10, at=day(2))
    await world.submit("bob", 20)
    for who in ("bob", "cy", "di"):
        await world.submit(who, 5, gpu="H100")
    await world.submit("ada", 10, gpu="H100", at=day(3))
    await world.submit("ada", None, 597, runs=FAILS, at=day(9))
    await world.submit("ada", 1, 900, at=day(20))

    reply = await chat.slash("profile")

    assert reply.text.split("\n")[1:] == [
        "Ranked on 2 boards · 🥇×1",
        "**Ended**",
        "- **#1** of 2 🥇 · nvfp4\\_gemv · B200",
        "- **#4** of 4 · nvfp4\\_gemv · H100",
        "- Not ranked · nvfp4\\_gemm · B200",
        "",
        f"3 submissions to 2 problems, from <t:{day(2).timestamp():.0f}:D> to <t:{day(9).timestamp():.0f}:D>",
    ]
    assert "H100" in (await chat.press(reply, "See the climb", 1)).text
    assert "nvfp4" in (await chat.press(reply, "Latest submissions")).text
    assert "### bob" in (await chat.slash("profile", by=IDS["bob"])).text
    assert "/link" in (await chat.slash("profile", by="1")).text


async def test_the_caller_is_the_default_and_the_problem_may_come_first(world, chat):
    await world.problem()
    await world.problem(597, "nvfp4_gemm")
    for who, problem in [("ada", 595), ("bob", 597), ("ada", 597), ("bob", 595)]:
        await world.submit(who, 10, problem)
    await world.submit("cy", None, runs=PUBLIC[:1])

    for options, heading in [
        ({}, "ada · nvfp4\\_gemm"),
        ({"problem": "595"}, "ada · nvfp4\\_gemv"),
        ({"user": "gemv"}, "ada · nvfp4\\_gemv"),
        ({"user": "bob"}, "bob · nvfp4\\_gemv"),
        ({"user": "597", "problem": "bob"}, "bob · nvfp4\\_gemm"),
    ]:
        assert (await chat.slash("progress", **options)).text.startswith(f"### {heading}"), options
    assert "Did you mean **bob**" in (await chat.slash("progress", user="595", problem="bobb")).text
    assert "no ranked attempts yet" in (await chat.slash("progress", user="cy")).text
    assert "/link" in (await chat.slash("progress", by="1")).text


async def test_since_zooms_in_and_says_what_changed(world, chat):
    await world.problem()
    for who, micros, number in [("ada", 500, 1), ("bob", 21, 2), ("ada", 25, 3), ("ada", 20, 20)]:
        await world.submit(who, micros, at=day(number))
    whole = await chat.slash("progress", problem="595", vs="bob")
    zoomed = await chat.slash("progress", problem="595", vs="bob", since="2025-11-10")
    assert f"Since <t:{day(10).timestamp():.0f}:f>: **1.25× faster than 25.000 µs, from #2 to #1**." in zoomed.text
    assert zoomed.files["chart.png"] != whole.files["chart.png"]
    assert (await chat.press(zoomed, "Zoom out")).text == whole.text

    quiet = await chat.slash("progress", problem="595", vs="bob", since="2025-11-25")
    assert "**nothing sent, still #1**. Here is the whole climb." in quiet.text
    assert (quiet.files, "Zoom out" in quiet.labels) == (whole.files, False)


async def test_a_late_rival_is_called_late(world, chat):
    await world.problem()
    await world.submit("bob", 20, at=day(1))
    await world.submit("ada", 10, at=PAST + timedelta(hours=1))
    reply = await chat.slash("progress", problem="595", vs="bob")
    assert "**ada** is 2.00× faster than **bob**, with a late entry." in reply.text
    assert rows(reply)[0] == ["1", "10.000", "late", "ada"]


async def test_a_board_that_has_not_ended_gives_no_medal(world, chat):
    await world.problem(deadline=FUTURE)
    await world.problem(597, "sort", FUTURE + timedelta(days=364))
    for problem in (595, 597):
        await world.submit("ada", 10, problem)
    assert (await chat.slash("profile")).text.split("\n")[1:6] == [
        "Ranked on 2 boards",
        "**Running**",
        "- **#1** of 1 · nvfp4\\_gemv · B200",
        "**No deadline**",
        "- **#1** of 1 · sort · B200",
    ]


async def test_someone_without_failures_is_not_told_that_none_are_recorded(world, chat):
    await world.problem(kernelrank={"origin": "imported"})
    await world.problem(597, "nvfp4_gemm", FUTURE, kernelrank={"origin": "imported"})
    await world.submit("ada", 10, runs=PUBLIC)
    await world.submit("bob", None, runs=[("leaderboard", False, False)])
    await world.submit("ada", 10, 597, runs=PUBLIC)

    recorded = (await chat.slash("progress", problem="595")).text
    assert ("1 ranked attempt · 0 failed" in recorded, "no failures" in recorded) == (True, False)
    assert "no failures" not in (await chat.slash("stats", problem="595")).text
    assert "\n1 passing attempt\n" in (await chat.slash("progress", problem="597")).text
    assert "records no failures. Only KernelBot's own database" in (await chat.slash("stats", problem="597")).text

    # Its deadline is still to come, but no result will.
    assert not re.search("Running| ends", (await chat.slash("problems")).text)
    assert await chat.suggest("top", "problem", problem="597") == [("597 · nvfp4_gemm", "597")]


async def test_the_text_says_whose_line_it_is_where_a_font_may_lack_the_name(world, chat):
    await world.problem()
    for number, name in enumerate(["Elán", "南北", "东西"]):
        await world.submit(await world.person(f"70{number}", name), 30 - number)
    climbs = await chat.slash("progress", user="Elán", problem="595", vs="南北,东西")
    assert "In the chart, ■ is 南北, ◆ is 东西\n" in climbs.text + "\n"
    assert "In the chart, ● is 东西, ◆ is 南北\n" in (await chat.slash("records", problem="595")).text + "\n"
