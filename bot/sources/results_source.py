"""What every source of results offers the feed. Each is a PostgreSQL with tables of KernelBot's shape."""

from collections.abc import Set
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from bot.config import Settings
from bot.core.errors import DiskFull
from bot.db import local, state
from bot.sources.kernelbot.database import SourceDatabase
from bot.sources.kernelbot.schema import check_schema


class Cause(StrEnum):
    """Why a copy is behind. The words are stored."""

    CATCHING_UP = "catching up"
    SITE = "site"
    FULL_DISK = "full disk"
    COPY = "copy"  # any other fault on our side

    @classmethod
    def of_own(cls, error: Exception) -> "Cause":
        """For a failure that is not the site's."""
        return cls.FULL_DISK if isinstance(error, DiskFull) else cls.COPY


@dataclass(frozen=True)
class Lag:
    """A source is behind what it copies."""

    as_of: datetime | None  # None: nothing has been read yet
    cause: Cause

    @property
    def is_failing(self) -> bool:
        return self.cause is not Cause.CATCHING_UP


class ResultsSource:
    """Where results come from. Unless a subclass says more, a database that somebody else fills."""

    def __init__(self, settings: Settings, url: str) -> None:
        self._settings = settings
        self._url = url

    async def locate(self) -> str:
        """Which database to read. Asked before each poll, since that can change."""
        return self._url

    def open(self, url: str) -> SourceDatabase:
        """Makes the connections to a database that `locate` gave."""
        return SourceDatabase(url, self._settings.withhold_code, setting=self._setting_of(url))

    def _setting_of(self, url: str) -> str:
        """The setting that a host must look at if this database fails."""
        if url == self._settings.database_url:
            return "DATABASE_URL"
        return state.SETTING if url == self._settings.state_url else local.SETTING

    async def check(self, source: SourceDatabase) -> None:
        """Raises SetupError if the bot cannot work on this database."""
        await check_schema(source)

    def refreshing(self) -> AbstractAsyncContextManager[None]:
        """Held around each poll of the database."""
        return nullcontext()

    async def close(self) -> None:
        """Closes what the source itself holds, after the databases that it opened."""

    def code_source(self, source: SourceDatabase) -> SourceDatabase:
        """Where the code of the results in `source` is."""
        return source

    def code_revision(self, problem_id: int) -> str | None:
        """Where code comes from elsewhere than results: changes whenever a problem's code is written again."""
        return None

    @property
    def adds_imported_code(self) -> bool:
        """Whether code comes from an import while results do not, so that both need credit."""
        return False

    async def run(self) -> None:
        """Fills the database, if that is ours to do."""

    def asked_about(self, problem_ids: Set[int]) -> None:
        """Takes a hint of what to fill first."""

    @property
    def behind(self) -> Set[int]:
        """The problems whose results are older than they should be."""
        return frozenset()

    def lag(self, problem_ids: Set[int]) -> Lag | None:
        """How far behind these problems are, or with none the whole source. None if up to date."""
        return None
