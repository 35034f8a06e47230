"""The site, as the feed sees it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Set
from contextlib import aclosing, asynccontextmanager

from bot.config import Settings
from bot.core.errors import SetupError, Unavailable
from bot.db.local import SITE
from bot.db.own import OwnDatabases
from bot.db.pool import Pool, connect
from bot.db.state import SETTING
from bot.runtime.logs import Outage
from bot.runtime.loop import Loop
from bot.sources.kernelbot.database import SourceDatabase
from bot.sources.local import find_import
from bot.sources.results_source import Lag, ResultsSource
from bot.sources.site.client import SiteFailure
from bot.sources.site.imported import ImportedCode, join
from bot.sources.site.poller import poll, probe
from bot.sources.site.schedule import CopyProgress, Pace, is_contested
from bot.sources.site.store import BEGIN, SCHEMA, SECONDS, SiteStatus, SiteStore

log = logging.getLogger(__name__)


class SiteSource(ResultsSource):
    """Results copied from the site into the bot's own database, with code from any import."""

    def __init__(self, settings: Settings, site_url: str, own: OwnDatabases, store_url: str) -> None:
        super().__init__(settings, store_url)
        self._site_url = site_url
        self._own = own
        self._pace = Pace(settings.site_seconds)
        self._pool = Pool(store_url, SETTING, size=3, longest_wait=SECONDS)
        self._imported: ImportedCode | None = None
        self._code_revisions: dict[int, str | None] = {}
        self._prepared = asyncio.Event()
        self._asked: set[int] = set()
        self._status: SiteStatus | None = None
        self._progress: dict[int, CopyProgress] = {}

    @classmethod
    async def of(cls, settings: Settings, site_url: str, own: OwnDatabases) -> "SiteSource":
        return cls(settings, site_url, own, await own.locate(SITE))

    def open(self, url: str) -> SourceDatabase:
        return SourceDatabase(url, self._settings.withhold_code, schema=SCHEMA)

    async def check(self, source: SourceDatabase) -> None:
        async with self._pool.transaction(BEGIN, SECONDS) as connection:
            await SiteStore(connection).prepare(self._site_url)
        await self._join()
        self._prepared.set()

    @asynccontextmanager
    async def refreshing(self) -> AsyncIterator[None]:
        """How fresh the copy is gets read before the poll and told after it, so it never flatters what is shown."""
        asked, self._asked = self._asked, set()
        try:
            async with self._pool.transaction(BEGIN, SECONDS) as connection:
                store = SiteStore(connection)
                if asked:
                    await store.note_asked(sorted(asked))
                status = await store.status()
                progress = await store.progress()
        except Unavailable:
            await self._own.locate(SITE)  # starts the private server again, if it has died
            raise
        yield
        self._status = status
        self._progress = {each.problem.id: each for each in progress}

    def code_source(self, source: SourceDatabase) -> SourceDatabase:
        return self._imported or source

    def code_revision(self, problem_id: int) -> str | None:
        return self._code_revisions.get(problem_id)

    @property
    def adds_imported_code(self) -> bool:
        return self._imported is not None

    async def run(self) -> None:
        await self._prepared.wait()
        pause = self._settings.poll_seconds
        reading = Loop(self._poll, Outage(log, "The site is not being read. %s"), pause=pause)
        joining = Loop(self._join, Outage(log, "Imports are left out. %s"), pause=pause)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(reading.run())
            tasks.create_task(joining.run())

    async def close(self) -> None:
        await self._pool.close()
        if self._imported:
            await self._imported.close()

    def asked_about(self, problem_ids: Set[int]) -> None:
        self._asked |= problem_ids

    def lag(self, problem_ids: Set[int]) -> Lag | None:
        status = self._status
        pace = self._pace
        if status is None or status.listed_at is None:
            return Lag(None, is_failing=bool(status and status.failures))
        ranked = [each for each in self._progress.values() if each.as_of]
        if problem_ids:
            concerned = [each for each in ranked if each.problem.id in problem_ids]
            is_behind = any(pace.is_behind(each, status.now) for each in concerned)
        else:
            # One problem's failure is its own, unless no other competition is running.
            concerned = [each for each in ranked if is_contested(each.problem, status.now)]
            is_behind = bool(concerned) and all(pace.is_behind(each, status.now) for each in concerned)
        if is_behind or status.failures > 1 or pace.is_overdue(status.listed_at, pace.listing, status.now):
            as_of = min(filter(None, (each.as_of for each in concerned)), default=status.listed_at)
            return Lag(as_of, is_failing=status.failures > 0 or any(each.failures for each in concerned))
        return None

    async def _poll(self) -> None:
        async with connect(self._pool.url, SETTING) as connection:
            await poll(connection, self._site_url, self._pace)

    async def _join(self) -> None:
        url = await find_import(self._own)
        if url != (self._imported and self._imported.url):
            old = self._imported
            self._imported = ImportedCode(url, self._settings.withhold_code, self._pool) if url else None
            if old:
                await old.close()
        self._code_revisions = await join(self._pool, self._imported)


async def check_site(settings: Settings, site_url: str) -> int:
    """How many public problems the site lists. This too waits its turn."""
    async with (
        aclosing(OwnDatabases(settings.home, settings.state_url)) as own,
        connect(await own.locate(SITE), SETTING) as connection,
    ):
        await connection.execute(BEGIN)
        await SiteStore(connection).prepare(site_url)
        await connection.execute("COMMIT")
        try:
            await probe(connection, site_url, Pace(settings.site_seconds))
        except SiteFailure as failure:
            raise SetupError(f"The site's {failure} Check KERNELRANK_SITE_URL, or try again later.") from None
        return len(await SiteStore(connection).progress())
