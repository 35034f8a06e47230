"""The first release's ways to make a feed and the services, and to find data."""

from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from bot.config import Settings
from bot.core.errors import Unavailable
from bot.db.local import LocalServer
from bot.services import container
from bot.services.feed import ResultsFeed
from bot.services.state_keeper import StateKeeper
from bot.sources.local import LocalSource
from bot.sources.results_source import ResultsSource


class Feed(ResultsFeed):
    """A feed of the database at `url`, or of whichever `locate` gives before each poll."""

    def __init__(self, settings: Settings, url: str, locate: Callable[[], Awaitable[str]] | None = None) -> None:
        super().__init__(settings, _LocatedSource(settings, url, locate), url)

    aclose = ResultsFeed.close


class _LocatedSource(ResultsSource):
    def __init__(self, settings: Settings, url: str, locate: Callable[[], Awaitable[str]] | None) -> None:
        super().__init__(settings, url)
        self._locate = locate or super().locate

    async def locate(self) -> str:
        return await self._locate()


class Services(container.Services):
    """Services with no index of code."""

    def __init__(self, settings: Settings, feed: ResultsFeed, state: StateKeeper) -> None:
        super().__init__(settings, feed, state, _nowhere)


async def _nowhere() -> str:
    raise Unavailable("The index was given no database.")


class LocalData(LocalSource):
    """Only locates the data, which takes no settings."""

    def __init__(self, server: LocalServer) -> None:
        super().__init__(Settings(Path()), server)


def find_files(sources: Sequence[str], say: Callable[[str], None]) -> list[Path]:
    """The paths of the files that `sources` stand for."""
    from bot.sources.dataset.finding import find_imports  # needs an extra, which the others here do not

    return [part.path for found in find_imports(sources, say) for part in found.parts]
