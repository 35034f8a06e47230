from datetime import timedelta

import pytest

from tests.helpers import names, rows, tables, until
from tests.loopback_discord import place
from tests.world import FUTURE, IDS, PAST, PUBLIC, day


async def crowd(world, size=45):
    await world.problem()
    for number in range(1, size + 1):
        await world.submit(f"p{number}", 10 + number)


async def test_ranking_to_the_digit(world, chat):
    await world.problem()
    for who, micros in [("bob", 18.553), ("ada", 30), ("ada", 18.55), ("cy", 18.553), ("di", 1234.56)]:
        await world.submit(who, micros)

    reply = await chat.slash("top", problem="595")

    assert tables(reply) == [
        [
            "   #      µs     Gap  Name",
            "›  1  18.550       –  ada",
            "   2  18.553  +0.02%  bob",
            "   2  18.553  +0.02%  cy",
            "   4  1234.6   66.6×  di",
        ]
    ]
    assert f"Ended <t:{PAST.timestamp():.0f}:f> · 4 people ranked" in reply.text
    assert "You are **#1** with 18.550 µs." in reply.text
    assert not reply.ephemeral


async def test_all_submissions_lists_a_person_more_than_once(world, chat):
    await world.problem()
    for who, micros in [("ada", 10), ("bob", 12), ("ada", 11)]:
        await world.submit(who, micros)
    reply = await chat.slash("top", problem="595", all_submissions=True)
    assert names(reply) == ["ada", "ada", "bob"]
    assert "3 submissions by 2 people" in reply.text


async def test_late_entries_are_marked_and_impossible_times_counted(world, chat):
    await world.problem()
    await world.submit("ada", 10, at=PAST + timedelta(seconds=1))
    await world.submit("bob", 11, at=PAST)
    for micros in (0, 4.6e-19, "NaN"):
        await world.submit("cy", micros)
    reply = await chat.slash("top", problem="595")
    assert rows(reply) == [["1", "10.000", "late", "ada"], ["2", "11.000", "+10.0%", "bob"]]
    assert "-# 3 impossible times left out" in reply.text


async def test_pages_survive_a_restart_and_belong_to_their_caller(world, chat):
    await crowd(world)
    first = await chat.slash("top", problem="595")
    assert names(first) == [f"p{number}" for number in range(1, 21)]
    await chat.restart()

    second = await chat.press(first, "›")
    assert (second.in_place, second.ephemeral, names(second)[0]) == (True, False, "p21")
    copy = await chat.press(second, "»", by=IDS["bob"])
    assert (copy.in_place, copy.ephemeral, names(copy)) == (False, True, ["p41", "p42", "p43", "p44", "p45"])
    own_copy = await chat.press(copy, "«", by=IDS["bob"])
    assert (own_copy.in_place, names(own_copy)[0]) == (True, "p1")


async def test_default_gpu_has_most_people_and_the_menu_switches(world, chat):
    await world.problem(gpus=("A100", "H100", "L4"))
    for who, gpu in [("ada", "A100"), ("ada", "A100"), ("ada", "A100"), ("bob", "H100"), ("cy", "H100")]:
        await world.submit(who, 10, gpu=gpu)
    reply = await chat.slash("top", problem="595")
    assert names(reply) == ["bob", "cy"]
    assert names(await chat.press(reply, "GPU", "A100")) == ["ada"]
    assert "Nobody is ranked here yet" in (await chat.slash("top", problem="595", gpu="l4")).text
    assert "Try H100, A100, L4" in (await chat.slash("top", problem="595", gpu="T4")).text


async def test_a_row_opens_its_submission_privately_while_running(world, chat):
    await world.problem(deadline=FUTURE)
    submission = await world.submit("bob", 10)
    opened = await chat.press(await chat.slash("top", problem="595"), "Open a submission", 0)
    assert (opened.ephemeral, opened.in_place) == (True, False)
    assert f"Submission {submission}" in opened.text


async def test_standings_as_of_a_moment(world, chat):
    await world.problem()
    await world.submit("ada", 30, at=day(1))
    await world.submit("bob", 20, at=day(10) + timedelta(hours=12))
    await world.submit("ada", 15, at=PAST)
    await world.submit("bob", 10, at=PAST + timedelta(microseconds=1))

    async def standings(at, **options):
        reply = await chat.slash("top", problem="595", at=at, **options)
        return [(row[-1], row[1]) for row in rows(reply)]

    assert await standings("2025-11-10 11:59") == [("ada", "30.000")]
    assert await standings("2025-11-10") == [("bob", "20.000"), ("ada", "30.000")]
    assert await standings("deadline") == [("ada", "15.000"), ("bob", "20.000")]
    assert await standings("3d ago") == [("bob", "10.000"), ("ada", "15.000")]
    assert len(await standings("deadline", all_submissions=True)) == 3
    assert "Nobody was ranked yet" in (await chat.slash("top", problem="595", at="2025-01-01")).text
    unclear = await chat.slash("top", problem="595", at="03/04/2025")
    assert unclear.ephemeral
    assert "could be 4 March or 3 April" in unclear.text


async def test_paging_keeps_the_moment(world, chat):
    await crowd(world, 22)
    await world.submit("late", 100, at=day(40))
    reply = await chat.press(await chat.slash("top", problem="595", at="deadline"), "›")
    assert names(reply) == ["p21", "p22"]


async def test_around_opens_the_page_and_names_the_next_place(world, chat):
    await crowd(world)
    await world.submit("ada", 40)  # ties with p30
    reply = await chat.slash("top", problem="595", around="me")
    assert "2/3" in reply.labels
    assert "You are **#30** with 40.000 µs. A **1.026×** speed-up reaches #29, **p29** at 39.000 µs." in reply.text
    assert "**p1** is **#1** with 11.000 µs.\n" in (await chat.slash("top", problem="595", around="p1")).text


@pytest.mark.parametrize("where", [place(guild=None), place(guild=None, has_bot=False), place(has_bot=False)])
async def test_works_in_dms_and_when_installed_to_a_user(world, chat, where):
    await crowd(world, 2)
    assert names(await chat.slash("top", problem="595", where=where)) == ["p1", "p2"]


async def test_a_control_of_something_gone_or_unknown_is_answered(world, chat):
    await crowd(world, 21)
    reply = await chat.slash("top", problem="595")
    unknown = await chat.send_control(reply, "from-another-version", [])
    assert "does not know that control" in unknown.text
    await world.set_visibility(595, "closed")
    await chat.caught_up()
    gone = await chat.press(reply, "›")
    assert (gone.ephemeral, gone.in_place, gone.text) == (
        True,
        False,
        "That is no longer there. Run the command again to see what is.",
    )


async def test_the_caller_gets_a_next_target_that_is_reached(world, chat):
    await world.problem(deadline=FUTURE)
    for who, micros in [("bob", 21.897), ("bob", 22), ("ada", 22.58)]:
        await world.submit(who, micros)
    plain = await chat.slash("top", problem="595")
    assert "You are **#2** with 22.580 µs. A **1.032×** speed-up reaches #1, **bob** at 21.897 µs." in plain.text
    every = await chat.slash("top", problem="595", all_submissions=True, around="me")
    assert "You are **#3** among submissions and **#2** among people with 22.580 µs." in every.text


async def a_week(world):
    await world.problem(deadline=FUTURE)
    for who, micros, number in [
        *(("ada", 20, 1), ("bob", 30, 1), ("cy", 10, 1), ("eve", 20, 1), ("flo", 90, 1)),
        *(("bob", 15, 5), ("di", 12, 6), ("eve", 19, 9)),
    ]:
        await world.submit(who, micros, at=day(number) + timedelta(hours=1))


async def test_moves_since_a_moment_and_who_passed_the_caller(world, chat):
    await a_week(world)
    reply = await chat.slash("top", problem="595", since="2025-11-05")
    assert rows(reply) == [
        ["1", "10.000", "cy"],
        ["2", "new", "12.000", "di"],
        ["3", "▲1", "15.000", "bob"],
        ["4", "▼2", "19.000", "eve"],
        ["5", "▼3", "20.000", "ada"],
        ["6", "▼1", "90.000", "flo"],
    ]
    assert "**di**, **bob** and **eve** passed you since then." in reply.text
    assert "Nobody passed you" in (await chat.slash("top", problem="595", since="2025-11-05", by=IDS["cy"])).text
    assert "passed" not in (await chat.slash("top", problem="595", since="2025-11-05", by=IDS["di"])).text

    between = await chat.slash("top", problem="595", since="2025-11-05", at="2025-11-05")
    assert "\n**bob** passed you since then." in between.text
    every = await chat.slash("top", problem="595", since="2025-11-06", all_submissions=True)
    assert [row[1] for row in rows(every)][:5] == ["10.000", "new", "▼1", "new", "▼2"]
    backwards = await chat.slash("top", problem="595", since="2025-11-06", at="2025-11-05")
    assert (backwards.ephemeral, "`since` must be earlier than `at`" in backwards.text) == (True, True)


async def test_a_group_has_both_ranks_and_stays_in_its_server(world, chat):
    await a_week(world)
    assert (await chat.slash("top", problem="595", group=True)).ephemeral
    for name in ("ada", "bob"):
        await chat.slash("group join", by=IDS[name])

    reply = await chat.slash("top", problem="595", group=True)

    assert tables(reply) == [
        ["   #  Overall      µs  Name", "   1        3  15.000  bob", "›  2        5  20.000  ada"]
    ]
    assert "**bob** leads the group with 15.000 µs." in reply.text
    assert "2 people of the 6 ranked" in reply.text
    assert "You are **#2** in the group and **#5** overall with 20.000 µs. A **1.34×** speed-up" in reply.text
    moved = await chat.slash("top", problem="595", group=True, since="2025-11-05")
    assert rows(moved) == [["1", "3", "▲1", "15.000", "bob"], ["2", "5", "▼1", "20.000", "ada"]]
    assert "\n**bob** passed you" in moved.text
    assert (await chat.slash("top", problem="595", group=True, where=place(guild=None))).ephemeral


async def test_a_competitions_name_leads_to_its_standings(world, chat):
    await crowd(world, 2)
    assert (await chat.slash("top", problem="nvfp4")).text == (await chat.slash("standings", competition="nvfp4")).text
    assert "is a whole competition" in (await chat.slash("top", problem="nvfp4", since="1d ago")).text


async def test_a_page_that_was_shown_follows_new_results_and_renames(world, chat):
    await crowd(world, 2)
    assert names(await chat.slash("top", problem="595")) == ["p1", "p2"]
    await world.submit("p2", 1)
    await chat.caught_up()
    assert names(await chat.slash("top", problem="595")) == ["p2", "p1"]
    await world.sql("UPDATE user_info SET user_name = 'renamed' WHERE id = 'p2'")

    async def is_renamed():
        return names(await chat.slash("top", problem="595")) == ["renamed", "p1"]

    await until(is_renamed)


async def test_around_says_who_passed_that_person_and_not_the_caller(world, chat):
    await a_week(world)
    reply = await chat.slash("top", problem="595", since="2025-11-05", around="flo")
    assert "\n**di** passed **flo** since then." in reply.text
    assert "passed you" not in reply.text


async def test_a_group_is_not_given_the_boards_winner(world, chat):
    await crowd(world, 2)
    await world.submit("ada", 40)
    await chat.slash("group join")
    reply = await chat.slash("top", problem="595", group=True)
    assert ("**ada** leads the group" in reply.text, "won" in reply.text) == (True, False)


async def test_namesakes_differ_in_the_table_the_sentences_and_the_menu(world, chat):
    await world.problem(deadline=FUTURE)
    for user_id, micros in [("71111", 10), ("72222", 11)]:
        await world.submit(await world.person(user_id, "sam"), micros)
    await world.submit("ada", 12)
    reply = await chat.slash("top", problem="595")
    assert names(reply) == ["(1111)", "(2222)", "ada"]
    assert "reaches #2, **sam (2222)** at 11.000 µs.\n**sam (1111)** leads with 10.000 µs." in reply.text
    assert reply.control("Open a submission")["options"][1]["label"] == "#2 · 11.000 µs · sam (2222)"


async def test_a_lead_far_out_of_line_is_remarked_on_where_the_data_is_unofficial(world, chat):
    await world.problem(kernelrank={"origin": "imported"})
    for number in range(10):
        await world.submit(f"p{number}", 30, at=day(1), runs=PUBLIC)
    await world.submit("ada", 10, at=day(3), runs=PUBLIC)
    caution = "This dataset cannot show later disqualifications."
    assert f"#1 is 3.00× faster than #5. {caution}" in (await chat.typed("/top 595")).text
    for line in ("/records 595", "/progress ada", "/progress p1 vs ada", "/profile ada"):
        assert caution in (await chat.typed(line)).text, line
    for line in ("/top 595 at:2025-11-02", "/progress p1", "/profile p1"):
        assert caution not in (await chat.typed(line)).text, line
