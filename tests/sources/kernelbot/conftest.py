import pytest

from bot.sources.kernelbot.database import SourceDatabase


class Recording(SourceDatabase):
    def __init__(self, url):
        super().__init__(url)
        self.asked = []

    async def fetch(self, query, *args, **options):
        self.asked.append((query, *args))
        return await super().fetch(query, *args, **options)


@pytest.fixture
async def source(world):
    source = Recording(world.reader_url)
    yield source
    await source.close()
