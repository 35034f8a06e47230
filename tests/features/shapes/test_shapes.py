import math

import pytest

from bot.core.model import short_key
from bot.core.requests import ShowShapes
from tests.helpers import tables
from tests.world import FUTURE, IDS, PAST, shapes

GEMV = ["m: 7168; k: 16384; l: 1; seed: 1", "m: 4096; k: 7168; l: 8; seed: 1", "m: 7168; k: 2048; l: 4; seed: 1"]


def rows(reply):
    """The cells under the two lines of headings."""
    return [line.split() for line in tables(reply)[0][2:]]


async def send(world, who, *micros, specs=GEMV):
    result = shapes(*((spec, each, 0.01) for spec, each in zip(specs, micros, strict=True)))
    return await world.submit(who, math.prod(micros) ** (1 / len(micros)), result=result)


async def gemv(world, deadline=PAST):
    await world.problem(deadline=deadline)
    await send(world, "bob", 20.111, 30.111, 10.111)
    await send(world, "cy", 25.222, 27.222, 12.222)
    await send(world, "ada", 1, 900, 900)
    await send(world, "ada", 21.333, 54.333, 11.333)


def test_control_id():
    assert ShowShapes(595, "gpu", "who", 2).encode() == "ShowShapes:595:gpu:who:2:0"


async def test_fastest_own_and_limit_of_each_shape(world, chat):
    await gemv(world)

    reply = await chat.slash("shapes", problem="gemv")

    assert rows(reply) == [
        ["21.333", "20.111", "16384×1×7168"],
        ["54.333", "27.222", "7168×8×4096"],
        ["11.333", "10.111", "2048×4×7168"],
    ]
    assert "Fastest: **bob** (#1) on 2 shapes and **cy** (#2) on 1 shape." in reply.text
    assert [row[1] for row in rows(await chat.press(reply, "Speed of light"))] == ["8.622", "17.275", "4.317"]
    assert f"would score **{(20.111 * 27.222 * 10.111) ** (1 / 3):.3f} µs**" in reply.text
    assert "Most to gain: **7168×8×4096**, 2.00× slower than the fastest." in reply.text
    assert f"gives {(21.333 * 27.222 * 11.333) ** (1 / 3):.3f} µs, which ranks #2." in reply.text
    assert reply.files["chart.png"].startswith(b"\x89PNG")
    assert rows(await chat.slash("shapes", problem="gemv", user="cy"))[0][0] == "25.222"
    assert rows(await chat.slash("shapes", problem="gemv", by=IDS["di"]))[0] == ["20.111", "8.622", "16384×1×7168"]


async def test_while_it_runs_only_the_author_sees_times_and_only_in_private(world, chat):
    await gemv(world, FUTURE)
    await chat.slash("link", user="bob", by=IDS["di"])

    own = await chat.slash("shapes", problem="gemv", private=True)

    assert rows(own)[1] == ["54.333", "17.275", "7168×8×4096"]
    assert "Most to gain: **7168×8×4096**, 3.15× slower than the speed of light.\n" in own.text
    assert "ranks" not in own.text
    assert not any(time in str(own.body) for time in ("20.111", "27.222"))
    public = await chat.slash("shapes", problem="gemv")
    assert "`/shapes 595 private:True`" in public.text
    rival = await chat.slash("shapes", problem="gemv", user="bob", private=True)
    linked = await chat.slash("shapes", problem="gemv", private=True, by=IDS["di"])
    pressed = await chat.send_control(own, f"open|{ShowShapes(595, short_key('B200')).encode()}", [], by=IDS["di"])
    assert "You are **#1**" in linked.text
    for reply in (public, rival, linked, pressed):
        assert [row[0] for row in rows(reply)] == ["8.622", "17.275", "4.317"]
        assert len(rows(reply)[0]) == 2
        assert not reply.files


@pytest.mark.parametrize(("ranking_by", "shape"), [("geom", "1"), ("mean", "2"), ("last", "3")])
async def test_most_to_gain_follows_how_the_score_is_made(world, chat, ranking_by, shape):
    await world.problem(name="new", ranking_by=ranking_by)
    await send(world, "bob", 1, 100, 10, specs=["n: 1", "n: 2", "n: 3"])
    await send(world, "ada", 3, 150, 11, specs=["n: 1", "n: 2", "n: 3"])
    assert f"Most to gain: **n={shape}**" in (await chat.slash("shapes", problem="new")).text


async def test_a_dropped_shape_is_left_out(world, chat):
    await world.problem(name="new", ranking_by="geom")
    await send(world, "bob", 1, 4, 16, specs=["n: 1", "n: 2", "n: 3"])
    await send(world, "ada", 9, 9, specs=["n: 3", "n: 2"])
    reply = await chat.slash("shapes", problem="new")
    assert rows(reply) == [["9.0000", "9.0000", "3"], ["9.0000", "4.0000", "2"]]
    assert "would score **6.0000 µs**" in reply.text


async def test_no_score_from_some_of_the_shapes(world, chat):
    await world.problem()
    await send(world, "bob", 20, 30, specs=GEMV[:2])
    await send(world, "ada", 19, 40, specs=GEMV[:2])
    reply = await chat.slash("shapes", problem="gemv")
    assert "Most to gain" in reply.text
    assert "would score" not in reply.text
    assert "Matching" not in reply.text


async def test_someone_beyond_those_compared_is_still_read(world, chat):
    await world.problem(name="new")
    for number in range(1, 102):
        await send(world, f"p{number}", number, specs=["n: 1"])
    await send(world, "ada", 500, specs=["n: 1"])
    reply = await chat.slash("shapes", problem="new")
    assert rows(reply) == [["500.00", "1.0000", "1"]]
    assert "Among the first 100 of 102 people." in reply.text


async def test_says_what_is_missing(world, chat):
    await world.problem(name="new")
    await world.submit("bob", 20)
    reply = await chat.slash("shapes", problem="new", user="bob")
    assert "This data has no per-shape times" in reply.text
    assert not tables(reply)


async def test_many_shapes_and_holders_fit_on_pages(world, chat):
    await world.problem(name="new", ranking_by="geom")
    specs = [f"k: {7168 + number}; m: 1024{number}; n: 3072{number}" for number in range(20)]
    for winner in range(20):
        await send(
            world,
            "ada" if winner == 0 else "_" * 40 + str(winner),
            *(1 if n == winner else 1e4 + n for n in range(20)),
            specs=specs,
        )

    reply = await chat.slash("shapes", problem="new")

    assert len({row[-1] for row in rows(reply)}) == 10
    assert "…" not in "".join(tables(reply)[0])
    assert "Most to gain: **a shape on page 2**" in reply.text
    assert len(rows(await chat.press(reply, "›"))) == 10


async def test_a_name_may_stand_in_place_of_the_gpu(world, chat):
    await gemv(world)
    expected = (await chat.slash("shapes", problem="595", user="cy")).text
    assert (await chat.slash("shapes", problem="595", gpu="cy")).text == expected
    assert (await chat.slash("shapes", problem="595", gpu="cy", user="B200")).text == expected
    assert 'no board on "H100"' in (await chat.slash("shapes", problem="595", gpu="H100")).text


async def test_reads_are_limited_for_each_person(world, chat):
    await gemv(world, FUTURE)
    assert tables(await chat.slash("shapes", problem="gemv"))
    for _ in range(19):
        chat.client.services.shape_reads.spend(int(IDS["ada"]))
    assert "limit of 20 reads of per-shape times" in (await chat.slash("shapes", problem="gemv")).text
    assert tables(await chat.slash("shapes", problem="gemv", by=IDS["bob"]))
