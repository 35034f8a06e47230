"""The story of a climb."""

import re

from tests.sample_field import story_of
from tests.sample_kernels import cuda, triton


def steps(reply):
    return re.findall(r"\*\*Step (\d): ([\d.]+)× faster", reply.text)


async def test_the_story_has_the_biggest_gains_in_order(world, chat):
    await world.problem()
    for step, micros in enumerate((100, 99, 50, 49, 40.1, 10, 9.9, 8)):
        await world.submit("bob", micros, code=cuda(shuffle=step >= 2, block=32 << step))

    reply = await story_of(chat, "bob")

    assert reply.text.startswith("### bob got 12.5× faster\n100.00 µs → **8.0000 µs** in 7 steps")
    assert steps(reply) == [("2", "1.98"), ("4", "1.22"), ("5", "4.01"), ("7", "1.24")]
    assert reply.text.index("Added: Warp shuffles") < reply.text.index("Step 4")
    assert "`BLOCK: 512 → 1024`" in reply.text
    assert "3 other steps made it 1.041× faster." in reply.text
    assert "Step 5/7" in (await chat.press(reply, "Open a step", "Step 5")).labels


async def test_a_tiny_gain_is_told_only_if_it_brought_a_new_design(world, chat):
    await world.problem()
    for step, micros in enumerate((100, 50, 49.9, 49.8, 49.7)):
        await world.submit("bob", micros, code=cuda(shuffle=step >= 3, block=32 << step))
    assert [step for step, _ in steps(await story_of(chat, "bob"))] == ["1", "3"]


async def test_a_design_that_began_slower_is_traced_to_that_try(world, chat):
    await world.problem()
    for micros, code in ((20, triton()), (21, triton(parameters=3)), (35, cuda()), (10, cuda(block=256))):
        await world.submit("bob", micros, code=code)
    reply = await story_of(chat, "bob")
    assert "Its design came earlier, in a slower try of 35.000 µs" in reply.text
    assert "**1.75× slower**" in (await chat.press(reply, "Open a step", "The slower try")).text
