from tests.helpers import all_help, names
from tests.world import PAST, day


async def test_replies_say_that_the_site_has_only_what_passed(world, chat, agreement):
    await world.problem(description="Takes `a`.")
    await world.submit("ada", 30, at=day(1))
    await world.submit("ada", None, runs=[("test", False, False), ("test", True, False)])
    await world.submit("bob", 20, at=PAST)
    await world.submit("ada", 10, at=day(40))
    await agreement()

    progress, stats = await chat.slash("progress"), await chat.slash("stats", problem="595")
    assert "\n2 passing attempts\n" in progress.text
    assert ("3 passing submissions by 2 people" in stats.text, "Runs" in stats.text) == (True, False)
    assert (stats.text.count("records no failures"), "failures" in progress.text) == (1, False)
    assert "your own among your submissions on gpumode.com" in stats.text
    assert "2 passing submissions to 1 problem" in (await chat.slash("profile")).text
    assert "🏆 **bob**" in (await chat.slash("problem", problem="595")).text
    moved = await chat.slash("top", problem="595", since="deadline", by="5005")
    assert (names(moved), "**ada** passed you" in moved.text) == (["ada", "bob"], True)
    assert "`/code ID`" in await all_help(chat)
