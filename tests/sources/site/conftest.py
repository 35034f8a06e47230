import pytest

from bot.sources.kernelbot.database import SourceDatabase
from bot.sources.kernelbot.mirror import Mirror
from tests.helpers import until
from tests.loopback_site import LoopbackSite

SITE_SECONDS = 0.3


@pytest.fixture
async def site(world):
    async with LoopbackSite(world.url) as site:
        yield site
    assert site.violations == []


@pytest.fixture
def chat(site, chat):
    """Here the bot has no access to the world's database."""
    chat.settings |= {"database_url": None, "site_url": site.url, "site_seconds": SITE_SECONDS}
    return chat


def results_in(snapshot):
    """Every counting attempt on every board, in order of rank, with its author."""
    return {
        (board.problem.id, board.problem.deadline, board.gpu): [
            (place.rank, place.attempt.person, place.attempt.submission_id, place.attempt.time, place.attempt.score)
            for ranking in (board.ranking(), board.all_submissions())
            for place in ranking.places()
        ]
        for board in snapshot.boards()
    }


@pytest.fixture
def agreement(world, chat):
    """Waits until the bot has what it would have through the database, and returns that."""

    async def agreement():
        source = SourceDatabase(world.reader_url)
        mirror = Mirror(source)
        await mirror.sync()
        await source.close()
        if chat.client is None:
            await chat.start()
        feed, expected = chat.client.services.feed, results_in(mirror.snapshot)

        def agrees():
            is_loaded = feed.current and not feed.is_stale and not any(p.is_loading for p in feed.current.problems)
            return is_loaded and results_in(feed.current) == expected

        try:
            await until(agrees)
        except TimeoutError:
            assert results_in(feed.current) == expected
            raise
        return expected

    return agreement


async def rounds(site, count=2):
    """Waits for the list of problems to be read that often, and returns the routes asked for meanwhile."""
    start = len(site.visits)
    await until(lambda: site.routes(start).count("leaderboard-summaries") > count)
    return site.routes(start)
