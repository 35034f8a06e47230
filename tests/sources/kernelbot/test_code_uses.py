"""The code rule by primary key."""

import random

import pytest

from bot.sources.kernelbot import uses
from bot.sources.kernelbot.database import SourceDatabase
from bot.sources.kernelbot.mirror import Depth, Mirror
from tests.helpers import until
from tests.world import FUTURE, IDS, PAST

PROBLEMS, PEOPLE, FILES = (1, 2, 3, 4), ("ada", "bob", "cy"), 12


@pytest.fixture
async def scanning(world):
    """No mirror tells this one where to look."""
    source = SourceDatabase(world.reader_url)
    yield source
    await source.close()


@pytest.mark.parametrize("seed", range(6))
async def test_the_answer_is_always_that_of_a_full_scan(world, source, scanning, seed):
    rng, mirror, present, outcomes = random.Random(seed), Mirror(source), [], set()
    # In no order, so that most commit after later ones, and some below the first.
    free_ids = rng.sample(range(1, 1500), 100)
    for problem in PROBLEMS:
        await world.problem(problem, f"p{problem}", FUTURE if problem == 4 else PAST)

    async def submit():
        options = {"runs": [], "code": f"# {rng.randrange(FILES)}", "id": free_ids.pop()}
        present.append(await world.submit(rng.choice(PEOPLE), None, rng.choice(PROBLEMS), **options))

    async def delete():
        if len(present) > 1:
            await world.delete(present.pop(rng.randrange(len(present))))

    actions = {
        submit: 6,
        delete: 2,
        lambda: world.move_deadline(rng.choice(PROBLEMS), rng.choice((PAST, PAST, FUTURE))): 1,
        lambda: world.set_visibility(rng.choice(PROBLEMS), rng.choice(("public", "public", "closed"))): 1,
        lambda: mirror.sync(rng.choice(list(Depth))): 2,
    }
    await submit()
    await mirror.sync()
    for _ in range(60):
        await rng.choices(list(actions), list(actions.values()))[0]()
        ids = rng.sample(range(1, FILES + 2), rng.choice((1, 2, FILES)))
        reader, private = IDS[rng.choice(PEOPLE)], rng.random() < 0.5
        expected = await scanning.code(ids, reader, private=private)
        assert source.code_uses.candidates(ids).ids is not None
        assert await source.code(ids, reader, private=private) == expected
        assert await source.open_code(ids) == {code.id for code in expected.values() if code.is_open}
        public = list((await scanning.code(ids, "", private=False)).values())
        for streaming in (source, scanning):
            assert [code async for code in streaming.stream_code(ids)] == public
        outcomes |= {(code.is_open, code.content is not None) for code in expected.values()}
    assert outcomes == {(True, True), (False, True), (False, False)}


async def test_code_is_found_without_a_scan(world, source):
    await world.problem()
    await world.submit("ada", 10, code="x")
    await world.sql(
        "INSERT INTO submission (leaderboard_id, user_id, code_id, file_name, submission_time) "
        "SELECT 595, $1, $2, '', now() FROM generate_series(1, 20000)",
        *(IDS["ada"], await world.code("other")),
    )
    await world.sql("ANALYZE submission")
    await Mirror(source).sync()

    async def scans():
        """A server process reports its counts as it ends."""
        await source.close()
        world.disconnect()
        others = "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = $1 AND backend_type = 'client backend'"

        async def all_ended():
            return await world.sql(others, world.name) == 0

        await until(all_ended)
        return await world.sql("SELECT seq_scan FROM pg_stat_user_tables WHERE relname = 'submission'")

    code_uses, counts = source.code_uses, [await scans()]
    for told in (code_uses, None):
        source = SourceDatabase(world.reader_url)
        source.code_uses = told
        assert (await source.code([1], "", private=False))[1].content == b"x"
        assert await source.open_code([1]) == {1}
        counts.append(await scans())
    assert [count - counts[0] for count in counts] == [0, 0, 2]


@pytest.mark.parametrize("doubt", ["imported", "gaps"])
async def test_in_doubt_it_scans(world, source, doubt):
    await world.problem()
    await world.submit("ada", 10)
    mirror = Mirror(source)
    await mirror.sync()
    assert source.code_uses
    if doubt == "imported":
        await world.problem(597, "other", kernelrank={"origin": "imported"})
    else:
        await world.submit("bob", 10, id=uses.MOST_CANDIDATES + 3)
    await mirror.sync()
    assert source.code_uses is None
    assert await source.open_code([1, -1, 2**40]) == {1}
