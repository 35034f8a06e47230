"""/techniques."""

import random

import pytest

from bot.services.ideas import Sample, separation
from bot.services.index import index
from tests.helpers import hits, rows
from tests.sample_field import submit_field
from tests.sample_kernels import cuda


@pytest.fixture
def with_index(chat, monkeypatch):
    chat.settings["index_code"] = True
    monkeypatch.setattr(index, "WAIT_SECONDS", 60)  # however busy the machine is


@pytest.fixture
async def field(world, with_index):
    await submit_field(world)


async def test_a_small_board_says_so_and_still_shows_counts_and_how_an_idea_spread(field, chat):
    reply = await chat.slash("techniques", problem="gemv")

    assert "Too small to tell" in reply.text
    table = {row[0]: " ".join(row[1:]) for row in rows(reply)}
    assert table["warp-shuffle"] == "2 of 4 #1"
    assert table["shared-memory"] == "1 of 4 #1"
    assert table["tile-dot"] == "1 of 4 #3"
    assert reply.files["chart.png"].startswith(b"\x89PNG")
    assert hits(await chat.press(reply, "Who uses", "tile-dot")) == [("#3", "cy")]

    spread = await chat.press(reply, "How it spread", "warp-shuffle")
    assert "**cy** used it first" in spread.text
    assert "3 people used it, and 2 kept it" in spread.text
    assert [row[-1] for row in rows(spread)] == ["cy", "ada", "bob"]
    assert spread.files["chart.png"].startswith(b"\x89PNG")
    back = await chat.press(spread, "All techniques")
    assert "No entry on this board" in (await chat.press(back, "GPU", "H100")).text


async def test_techniques_leads_with_what_sets_the_top_apart(world, chat, with_index):
    await world.problem()
    for rank in range(1, 26):
        await world.submit(f"p{rank}", rank, code=cuda(shuffle=rank <= 5, shared=rank > 12))
    await world.submit("p26", 26, code="def broken(:")
    reply = await chat.slash("techniques", problem="595")
    assert "`warp-shuffle`: 5 of the top 6, and 0 of the other 19" in reply.text
    assert "Median 3.0000 µs with it, 15.500 µs without" in reply.text
    table = {row[0]: row[1:] for row in rows(reply)}
    assert next(iter(table)) == "warp-shuffle"
    assert table["warp-shuffle"] == ["83%", "0%"]
    assert table["shared-memory"] == ["0%", "68%"]
    assert "1 entry left out" in reply.text


def test_what_all_use_or_a_tie_or_one_person_sets_nobody_apart():
    tags = [frozenset({"cuda", "tma"} if n < 6 else {"cuda"}) for n in range(24)]
    assert [each.tag for each in separation(map(Sample, range(1, 25), tags)).faster] == ["tma"]
    assert separation(Sample(1, each) for each in tags).faster == ()
    assert separation(map(Sample, range(1, 25), tags[5:])).faster == ()
    assert separation(map(Sample, range(1, 8), tags[3:])).faster == ()
    assert separation([]).contrasts == ()


def test_a_tag_dealt_at_random_seldom_sets_the_top_apart():
    dice = random.Random(1)
    boards = [[Sample(n, frozenset(["tma"] if dice.random() < 0.3 else [])) for n in range(1, 41)] for _ in range(500)]
    assert sum(bool(separation(board).faster) for board in boards) <= 25
