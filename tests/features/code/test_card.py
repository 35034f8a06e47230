"""/submission, /explain and /code as views of one card."""

from datetime import timedelta

import pytest

from tests.sample_kernels import cuda
from tests.world import FUTURE, IDS, PAST

MARK = "SECRET_KERNEL"


def heading(reply):
    return reply.text.split("\n")[:2]


async def test_the_views_replace_each_other_under_one_header(world, chat):
    await world.problem(gpus=("B200", "H100"))
    await world.submit("cy", 5, gpu="H100", code=cuda())
    await world.runs(await world.submit("bob", 10, code=cuda()), 20, gpu="H100")

    times = await chat.typed("/submission bob 595 H100")
    explained = await chat.press(times, "Explain")
    code = await chat.press(explained, "Code")
    again = await chat.press(code, "Times")

    assert heading(times)[0] == "### bob · 20.000 µs · #2 of 2"
    assert heading(times) == heading(explained) == heading(code)
    assert all(reply.in_place for reply in (explained, code, again))
    assert (len(code.files), again.files, again.text) == (1, {}, times.text)
    assert explained.text == (await chat.typed("/explain bob 595 H100")).text
    assert "H100" in code.text


@pytest.mark.parametrize("view", ["Explain", "Code"])
async def test_an_author_gets_a_private_copy_of_shut_code(world, chat, view):
    await world.problem(deadline=FUTURE)
    await world.submit("ada", 10, code=cuda(name=MARK))
    public = await chat.slash("submission", id=1)

    own = await chat.press(public, view)
    rivals = await chat.press(public, view, by=IDS["bob"])

    assert (own.ephemeral, own.in_place) == (True, False)
    assert MARK in own.text
    assert MARK not in rivals.text


@pytest.mark.parametrize("view", ["Explain", "Code"])
async def test_code_that_was_shut_since_never_enters_a_public_card(world, chat, view):
    await world.problem()
    await world.submit("ada", 10, code=cuda(name=MARK))
    public = await chat.slash("submission", id=1)
    await world.move_deadline(595, FUTURE)

    refusal = await chat.press(public, view)

    assert (refusal.ephemeral, refusal.in_place) == (True, False)
    assert "`private:True`" in refusal.text
    assert MARK not in refusal.text


async def test_a_control_cannot_put_a_rivals_name_on_shut_code(world, chat):
    await world.problem(deadline=FUTURE)
    for who in ("ada", "bob"):
        await world.submit(who, 10, code=MARK)
    reply = await chat.send_control(await chat.slash("problems"), "open00|ShowCode:1:2:", [])
    assert reply.text.startswith("### ada")


async def test_the_winning_entry_says_so_although_late_ones_beat_it(world, chat):
    await world.problem()
    await world.submit("ada", 30)
    await world.submit("ada", 20)
    for who, micros in (("ada", 19), ("bob", 10)):
        await world.submit(who, micros, at=PAST + timedelta(days=1))

    earlier, winning, late = [(await chat.slash("submission", id=id_)).text for id_ in (1, 2, 3)]

    assert winning.startswith("### ada · 20.000 µs · 🏆 won\n")
    assert "It led when entries closed. With late entries, its author is #2 of 2." in winning
    assert "won" not in earlier + late
    assert late.startswith("### ada · 19.000 µs · #2, late\n")


async def test_every_view_takes_either_kind_of_id(world, chat):
    await world.problem()
    await world.problem(901, "running", FUTURE)
    await world.submit("bob", 10, id=5000, code=cuda())
    await world.submit("bob", 10, 901, id=5001)
    for command in ("submission", "explain", "code"):
        for number in (1, 5000):
            assert "Submission 5000 · " in (await chat.slash(command, id=number)).text
    assert "No submission has" in (await chat.slash("submission", id=2)).text
    assert chat.options_sent("/code 5000") == ("code", {"id": 5000})  # an integer, as it was released
