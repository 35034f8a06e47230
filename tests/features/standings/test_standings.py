import re

import pytest

from bot.core.model import short_key
from bot.core.requests import Standings
from tests.helpers import names, rows, tables
from tests.loopback_discord import place
from tests.world import FUTURE, IDS, PAST, day

AMD = {763: "amd-mxfp4-mm", 764: "amd-moe-mxfp4", 765: "amd-mixed-mla"}


async def nvfp4(world, deadline=PAST):
    """Two of its four boards, with limits of 8.631 and 3.045 µs and weights of 10 and 20."""
    await world.problem(595, "nvfp4_gemv", gpus=("NVIDIA",))
    await world.problem(597, "nvfp4_gemm", deadline, gpus=("NVIDIA",))
    entries = [("ada", 20, 595), ("bob", 18, 595), ("cy", 40, 595), ("ada", 12, 597), ("bob", 10, 597)]
    for number, (who, micros, problem) in enumerate(entries, 1):
        await world.submit(who, micros, problem, "NVIDIA", at=day(number))


def own_file(chat, tmp_path, text):
    chat.settings["competitions_file"] = tmp_path / "own.toml"
    chat.settings["competitions_file"].write_text(f'[[competition]]\nname = "Our Cup"\n[competition.standings]\n{text}')


def test_control_id():
    assert Standings("key", 5, "who", True, 2, 3, "boards").encode() == "Standings:key:5:who:1:2:3:boards"


async def test_places_11_2_and_16_in_amd_2026(world, chat):
    for (id_, name), own_place in zip(AMD.items(), (11, 2, 16), strict=True):
        await world.problem(id_, name, gpus=("MI355X",))
        for number in range(1, own_place):
            await world.submit(f"p{number}", 10 + number, id_, "MI355X")
        await world.submit("ada", 10 + own_place, id_, "MI355X")

    reply = await chat.slash("standings", competition="AMD 2026")

    assert rows(reply)[0] == ["1", "3,750.0", "p1"]
    assert rows(reply)[1] == ["2", "2,237.5", "ada"]
    assert reply.text.split("\n")[1:3] == [
        "**p1** was first with 3,750 points.",
        "You were **#2** with 2,237.5 points.",
    ]
    (picture,) = (await chat.press(reply, "Places by board")).body["attachments"]
    assert "amd-mxfp4-mm, amd-moe-mxfp4, amd-mixed-mla. #1 p1: 1, 1, 1; #2 ada: 11, 2, 16;" in picture["description"]
    assert "unofficial" in reply.text
    assert "places 1 to 20" in (await chat.press(reply, "How it is scored")).text


async def test_speed_of_light_leaves_out_late_entries_and_names_missing_boards(world, chat):
    await nvfp4(world)
    await world.submit("cy", 9, 595, "NVIDIA", at=day(40))

    reply = await chat.slash("standings", competition="nvfp4")

    assert rows(reply) == [["1", "36.28%", "bob"], ["2", "31.30%", "ada"], ["3", "7.19%", "cy"]]
    assert "From 2 of its 4 boards: this data has no results for modal\\_nvfp4\\_dual\\_gemm on B200" in reply.text
    assert "At the deadlines · 3 people ranked" in reply.text
    assert tables(await chat.slash("standings", competition="nvfp4", at="deadline")) == tables(reply)
    assert [row[-1] for row in rows(await chat.press(reply, "Open a board…", 0))] == ["bob", "ada", "cy"]
    earlier = await chat.slash("standings", competition="nvfp4", at="2025-11-01")
    assert rows(earlier) == [["1", "43.16%", "ada"]]


async def test_the_advised_speed_up_does_what_it_says(world, chat):
    await nvfp4(world, FUTURE)
    reply = await chat.slash("standings", competition="nvfp4")
    assert "As of now" in reply.text
    advice = re.search(r"A \*\*([\d.]+)×\*\* speed-up on nvfp4\\_gemm.*of 36.28%, \*\*#1\*\* overall", reply.text)
    assert (
        "Entering nvfp4\\_gemm, even at its slowest time of 12.000 µs, gives a score of 24.11%"
        in (await chat.slash("standings", competition="nvfp4", by=IDS["cy"])).text
    )

    await world.submit("ada", 12 / float(advice[1]), 597, "NVIDIA")
    await chat.caught_up()

    assert "You are **#1**" in (await chat.slash("standings", competition="nvfp4")).text


async def test_pages_and_boards_that_do_not_fit(world, chat, tmp_path):
    boards = ", ".join(f"{{ problem = {number} }}" for number in range(1, 13))
    own_file(chat, tmp_path, f'rule = "mean_rank"\nboards = [{boards}]')
    for number in range(1, 13):
        await world.problem(number, f"problem{number}")
        await world.submit("`南北南北南北南北```", 1, number)
    for number in range(2, 21):
        await world.submit("ada" if number == 18 else f"p{number}", number, 1)

    reply = await chat.slash("standings", competition="our_cup")

    assert rows(reply)[0][:2] == ["1", "1.00"]
    assert "A board not entered counts as 21" in (await chat.press(reply, "How it is scored")).text
    by_board = await chat.press(reply, "Places by board")
    (picture,) = by_board.body["attachments"]
    assert all(words in picture["description"] for words in ("problem1, ", "problem12. ", "#2 p2: 2, none, "))
    assert by_board.files["chart.png"].startswith(b"\x89PNG")
    assert tables(await chat.press(by_board, "Totals")) == tables(reply)
    released = await chat.send_control(reply, f"open|Standings:{short_key('our-cup')}:0::0:1:7", [])
    assert released.files == by_board.files
    around = await chat.slash("standings", competition="our cup", around="me")
    assert tables(around)[0][3].split() == ["›", "18", "20.75", "ada"]
    assert tables(await chat.press(await chat.slash("standings", competition="our cup"), "My place")) == tables(around)


async def test_a_tie_is_called_one(world, chat, tmp_path):
    own_file(chat, tmp_path, 'rule = "mean_rank"\nboards = [{ problem = 595 }, { problem = 597 }]')
    await nvfp4(world)
    assert "a mean place of 1.50, joint **#1** overall" in (await chat.slash("standings", competition="our cup")).text
    await world.submit("ada", 9, 597, "NVIDIA", at=day(9))
    await chat.caught_up()
    text = (await chat.slash("standings", competition="our cup")).text
    assert ("**ada** and **bob** shared first place" in text, "You were joint **#1**" in text) == (True, True)


async def test_a_board_counts_once_however_it_is_spelled(world, chat, tmp_path):
    boards = '[{ problem = 595 }, { problem = "NVFP4-gemv", gpu = "nvidia" }, { problem = "gemm" }]'
    own_file(chat, tmp_path, f'rule = "podium_points"\nboards = {boards}')
    await nvfp4(world)
    reply = await chat.slash("standings", competition="our cup")
    assert rows(reply) == [["1", "10", "bob"], ["2", "6", "ada"], ["3", "1", "cy"]]
    assert "The rule lists NVFP4-gemv twice" in reply.text


async def test_group_has_both_ranks(world, chat):
    await nvfp4(world)
    for who in ("ada", "cy"):
        await chat.slash("group join", by=IDS[who])

    reply = await chat.slash("standings", competition="nvfp4", group=True)

    assert [row[:4] for row in rows(reply)] == [["1", "#2", "31.30%", "ada"], ["2", "#3", "7.19%", "cy"]]
    assert (
        "**ada** was first in this group"
        in (await chat.slash("standings", competition="nvfp4", group=True, by=IDS["cy"])).text
    )
    assert names(await chat.press(reply, "Open a board…", 0)) == ["ada", "cy"]
    assert "You were **#2** overall with a score of 31.30%" in reply.text
    elsewhere = await chat.slash("standings", competition="nvfp4", group=True, where=place(guild=None))
    assert not tables(elsewhere)


async def test_a_closed_problem_reads_as_one_that_is_not_there(world, chat):
    await nvfp4(world)
    before = await chat.slash("standings", competition="nvfp4")
    await world.problem(730, "nvfp4_group_gemm", closed=True)
    await world.submit("di", 6, 730)
    await chat.caught_up()
    assert (await chat.slash("standings", competition="nvfp4")).text == before.text


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("nvpf4", 'No competition is called "nvpf4". Try **nvfp4**.'),
        ("gemv", "is a problem, not a competition. Try **nvfp4**."),
        ("helion", "This data has none of the boards of **Helion**. Try **nvfp4**."),
    ],
)
async def test_mistakes(world, chat, typed, message):
    await nvfp4(world)
    reply = await chat.slash("standings", competition=typed)
    assert message in reply.text
    assert reply.ephemeral


async def test_suggests_what_the_data_has_and_takes_its_own_labels(world, chat):
    await nvfp4(world, FUTURE)
    await world.problem(763, AMD[763])
    assert await chat.suggest("standings", "competition", competition="") == [
        ("NVFP4 · running", "nvfp4"),
        ("AMD 2026", "amd-2026"),
    ]
    assert tables(await chat.slash("standings", competition="NVFP4 · running"))
    assert "Nobody is ranked here." in (await chat.slash("standings", competition="amd-2026")).text
