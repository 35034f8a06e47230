import pytest

import sql
from bot.cli.import_ import import_sources
from bot.config import Settings


@pytest.fixture
def world(blank):
    """Here the bot reads the database that is imported into."""
    return blank


@pytest.fixture
def load(blank, tmp_path, capsys):
    """Imports, and returns what was printed."""

    async def load(*sources, succeeds=True):
        landed = await import_sources(Settings(tmp_path), list(map(str, sources)), blank.url)
        printed = capsys.readouterr()
        assert landed == succeeds, printed.err
        if landed:
            await (await blank.connection()).execute(sql.load("reader_role"))
        return printed.out if succeeds else printed.err

    return load
