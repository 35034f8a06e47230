"""Boards where the site's answers leave room for a wrong winner or false news."""

from datetime import UTC, datetime

import pytest

from tests.helpers import names, until
from tests.sources.site.conftest import rounds
from tests.sources.site.helpers import SOON, caught_up
from tests.watching import MANAGER


def winners(chat):
    boards = chat.client.services.feed.current.boards()
    return {board.gpu: [place.attempt.person.name for place in board.ranking().places()] for board in boards}


async def two_gpus(world, listed, **problem):
    await world.problem(gpus=listed, **problem)
    await world.submit("ada", 10)
    await world.submit("ada", 30, gpu="H100")
    await world.submit("bob", 20, gpu="H100")


async def test_a_gpu_that_is_not_listed_has_no_board_until_it_is(world, chat):
    await two_gpus(world, ["B200"])
    await caught_up(chat)
    assert winners(chat) == {"B200": ["ada"]}

    await world.sql("INSERT INTO gpu_type VALUES (595, 'H100')")
    await until(lambda: winners(chat).get("H100"))
    assert winners(chat) == {"B200": ["ada"], "H100": ["bob", "ada"]}


async def test_a_gpu_that_is_taken_off_the_list_goes_whole_and_is_no_news(world, site, chat, agreement):
    await two_gpus(world, ["B200", "H100"], deadline=SOON)
    await agreement()
    await chat.slash("watch add", where=MANAGER)
    await world.sql("DELETE FROM gpu_type WHERE gpu_type = 'H100'")
    await rounds(site, 4)
    await until(lambda: winners(chat) == {"B200": ["ada"]})
    assert chat.posts == []


async def test_a_copy_in_format_1_opens_whole_but_for_boards_that_are_not_listed(world, state, site, chat, agreement):
    await two_gpus(world, ["B200", "H100"])
    await agreement()
    await chat.stop()
    for statement in (
        "ALTER TABLE kernelrank_site.site DROP COLUMN IF EXISTS wait",
        "ALTER TABLE kernelrank_site.problem DROP COLUMN IF EXISTS cause",
        "UPDATE kernelrank_site.problem SET gpus = '{B200}'",
        "UPDATE kernelrank_site.site SET version = 1, failures = 1, not_before = now() + interval '1 hour'",
    ):
        await state.sql(statement)
    asked = len(site.visits)
    await chat.start()
    assert names(await chat.slash("top", problem="595")) == ["ada"]
    assert winners(chat) == {"B200": ["ada"]}
    assert await state.sql("SELECT not_before > now() + interval '55 minutes' FROM kernelrank_site.site")
    assert len(site.visits) == asked


async def crowd(world):
    """More people than one search gives, all with an s in their name, and first in order of name."""
    await world.problem(deadline=SOON)
    await world.submit("ada", 1)
    for number in range(101):
        await world.submit(f"as{number}", 100 + number)


@pytest.mark.parametrize(("improved", "removals"), [(15, ["10.000"]), (5, [])])
async def test_of_two_nameless_people_one_is_flagged_as_the_other_improves(world, chat, improved, removals):
    await crowd(world)
    for user_id in ("1", "2"):
        await world.person(user_id, None)
    flagged = await world.submit("1", 10)
    await world.submit("2", 20)
    await caught_up(chat)
    await chat.slash("watch add", where=MANAGER)
    await chat.stop()
    await world.disqualify(flagged)
    await world.submit("2", improved, at=datetime.now(UTC))
    await chat.start()

    (post,) = await until(lambda: chat.posts)
    said = [line for line in post.text.splitlines() if "no longer counts" in line or "was deleted" in line]
    assert [time for time in ("10.000", "20.000") if time in "".join(said)] == removals, post.text
    assert "was deleted" not in post.text  # the site does not tell a flag from a deletion
    # At 5 µs the result may be either's, so it is given to neither.
    assert names(await chat.slash("top", problem="595"))[1] == ("595-02" if removals else "595-03")


async def test_someone_whom_no_search_finds_and_who_has_a_namesake_elsewhere_holds_up_nobody(world, site, chat):
    await crowd(world)
    await world.problem(597, "nvfp4_gemm")
    for user_id in ("1", "2"):
        await world.person(user_id, "s")
    await world.submit("1", 10, 597)
    await caught_up(chat)
    await world.submit("2", 10)
    await until(lambda: "History is missing for 1" in "".join(chat.client.services.feed.labels({595})))

    reply = await chat.slash("top", problem="595")
    assert (names(reply)[:2], "cannot be read" in reply.text) == (["ada", "s"], False)
