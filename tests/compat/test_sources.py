"""The first release's feed, services and ways to find data work with their old arguments."""

from contextlib import aclosing

import pytest
from bot.dataset.demo_kernels import GEMV, Family, kernel
from bot.dataset.sources import find_files
from bot.services.hub import Services
from bot.services.local_data import LocalData

from bot.config import Settings
from bot.core.errors import Unavailable
from bot.db.local import DEMO, local_server
from bot.services.feed import Feed, running
from bot.services.state_keeper import StateKeeper
from tests.sources.dataset.files import flat, write


async def nowhere():
    raise Unavailable("There is none.")


async def test_a_feed_of_a_url_serves_services_with_no_index(world, tmp_path):
    settings = Settings(tmp_path, poll_seconds=0.05)
    async with aclosing(Feed(settings, world.reader_url)) as feed, running(feed.run()):
        services = Services(settings, feed, StateKeeper(settings, nowhere))
        assert not (await services.feed.snapshot()).results
        assert feed.source.url == world.reader_url


async def test_a_feed_follows_local_data_to_the_demo(world, tmp_path):
    settings = Settings(tmp_path, poll_seconds=0.05)
    async with local_server(tmp_path) as server:
        feed = Feed(settings, world.reader_url, LocalData(server).locate)
        async with aclosing(feed), running(feed.run()):
            assert 595 in (await feed.snapshot()).results
            assert feed.source.url == server.url(DEMO)


def test_find_files_gives_paths(tmp_path):
    path = write(tmp_path / "one.parquet", [flat(1)])
    assert find_files([str(tmp_path)], print) == [path]


@pytest.mark.parametrize("family", [GEMV, Family("x = data", "x", "x, K", "tl.load(x{mask})", "[(1,)](x, 8")])
def test_a_kernel_is_written_at_any_step(family):
    assert kernel(family, 0, "me").startswith("# Generated demo code: me\n# Idea: plain PyTorch\nimport torch\n")
    assert "mask=cols < K" in kernel(family, 3, "me")
    assert "mask=" not in kernel(family, 4, "me")
    assert "BLOCK=256, num_warps=8, num_stages=5" in kernel(family, 9, "me")
