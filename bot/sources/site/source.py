"""The site, as the feed sees it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence, Set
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
from bot.sources.results_source import Cause, Lag, ResultsSource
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
        self._outage = Outage(log, "The site is not being read. %s")

    @classmethod
    async def of(cls, settings: Settings, site_url: str, own: OwnDatabases) -> "SiteSource":
        return cls(settings, site_url, own, await own.locate(SITE))

    def open(self, url: str) -> SourceDatabase:
        return SourceDatabase(url, self._settings.withhold_code, schema=SCHEMA, setting=self._setting_of(url))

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
                progress = await store.progress()
                status = await store.status()  # last, so that no stored time is later than its clock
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
        reading = Loop(self._poll, self._outage, pause=pause)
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

    @property
    def behind(self) -> Set[int]:
        status = self._status
        if status is None:
            return frozenset()
        return {id_ for id_, each in self._progress.items() if each.as_of and self._pace.is_behind(each, status.now)}

    def lag(self, problem_ids: Set[int]) -> Lag | None:
        status = self._status
        if status is None or status.listed_at is None:
            return Lag(None, self._cause([]))
        ranked = [each for each in self._progress.values() if each.as_of]
        if problem_ids:
            concerned = [each for each in ranked if each.problem.id in problem_ids]
        else:
            concerned = [each for each in ranked if is_contested(each.problem, status.now)]
        late = [each for each in concerned if self._pace.is_behind(each, status.now)]
        # One problem's failure is its own, unless no other competition is running.
        is_behind = bool(late) and (bool(problem_ids) or late == concerned)
        if is_behind or status.failures > 1 or self._pace.is_overdue(status.listed_at, self._pace.listing, status.now):
            as_of = min(filter(None, (each.as_of for each in late or concerned)), default=status.listed_at)
            return Lag(as_of, self._cause(concerned))
        return None

    def _cause(self, concerned: Sequence[CopyProgress]) -> Cause:
        """Our own fault comes first, since what is stored may be from before the database stopped taking writes."""
        if self._outage.error:
            return Cause.of_own(self._outage.error)
        if self._status and self._status.failures:
            return Cause.SITE
        return next((each.cause for each in concerned if each.failures), Cause.CATCHING_UP)

    async def _poll(self) -> None:
        async with connect(self._pool.url, SETTING) as connection:
            await poll(connection, self._site_url, self._pace, self._outage.end)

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
