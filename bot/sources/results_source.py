"""What every source of results offers the feed. Each is a PostgreSQL with tables of KernelBot's shape."""

from collections.abc import Awaitable, Callable, Set
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from datetime import datetime

from bot.config import Settings
from bot.sources.kernelbot.database import SourceDatabase
from bot.sources.kernelbot.schema import check_schema


@dataclass(frozen=True)
class Lag:
    """A source is behind what it copies."""

    as_of: datetime | None  # None: nothing has been read yet
    is_failing: bool  # or else catching up


class ResultsSource:
    """As it stands, a database that somebody else fills."""

    def __init__(self, settings: Settings, locate: str | Callable[[], Awaitable[str]]) -> None:
        self._settings, self._locate = settings, locate

    async def locate(self) -> str:
        """Which database to read. Asked before each poll, since that can change."""
        return self._locate if isinstance(self._locate, str) else await self._locate()

    def open(self, url: str) -> SourceDatabase:
        return SourceDatabase(url, self._settings.withhold_code)

    async def check(self, source: SourceDatabase) -> None:
        await check_schema(source)

    def refreshing(self) -> AbstractAsyncContextManager[None]:
        """Held around each poll of the database."""
        return nullcontext()

    async def close(self) -> None:
        """Called last."""

    def code_source(self, source: SourceDatabase) -> SourceDatabase:
        return source

    @property
    def adds_imported_code(self) -> bool:
        return False

    async def run(self) -> None:
        """Fills the database, if that is ours to do."""

    def asked_about(self, problem_ids: Set[int]) -> None:
        """A hint of what to fill first."""

    def lag(self, problem_ids: Set[int]) -> Lag | None:
        """For these problems, or with none for the source as a whole."""
        return None
