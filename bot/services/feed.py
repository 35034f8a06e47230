"""Keeps the mirror fresh in the background, through any failure of the database."""

import asyncio
import logging
from collections.abc import Set
from contextlib import suppress
from datetime import datetime
from time import monotonic

from bot.config import Settings
from bot.core.errors import DiskFull, Unavailable
from bot.core.model import Origin, Problem
from bot.core.snapshot import Snapshot
from bot.render.labels import CATCHING_UP, COPY_FAILING, DISK_FULL, SITE_FAILING, DataStatus, data_labels, lag_label
from bot.render.phrases import CREDIT, stale_label
from bot.runtime.logs import Outage
from bot.runtime.loop import Loop
from bot.sources.kernelbot.database import SourceDatabase
from bot.sources.kernelbot.mirror import Depth, Mirror
from bot.sources.results_source import Cause, ResultsSource

log = logging.getLogger(__name__)

POLLS_PER_AUDIT, POLLS_PER_RELOAD = 16, 1200
_STALE_SECONDS = 20
_LOAD_SECONDS = 90
_CAUSES = {
    Cause.CATCHING_UP: CATCHING_UP,
    Cause.SITE: SITE_FAILING,
    Cause.FULL_DISK: DISK_FULL,
    Cause.COPY: COPY_FAILING,
}


class ResultsFeed:
    """The one object that commands and announcements ask about results."""

    def __init__(self, settings: Settings, results_source: ResultsSource, url: str) -> None:
        """`url` is the database that the source has now. `of` asks for it."""
        self._settings = settings
        self.results_source = results_source
        self.source = self.results_source.open(url)
        self.mirror = Mirror(self.source, settings.competitions)
        self._checked = False
        self._last_asked: Set[int] = set()  # what the last reply was about
        self._outage = Outage(log, "%s Trying again, with back-off.", when_over="The database is answering again.")
        self._synced_at = self._audited_at = self._reloaded_at = monotonic()
        self._loop = Loop(self._poll, self._outage, pause=settings.poll_seconds)

    @classmethod
    async def of(cls, settings: Settings, results_source: ResultsSource) -> "ResultsFeed":
        """Makes a feed that has read nothing yet."""
        return cls(settings, results_source, await results_source.locate())

    @property
    def current(self) -> Snapshot | None:
        """The latest snapshot, or None until the first load."""
        return self.mirror.snapshot

    @property
    def complete_to(self) -> datetime:
        """All that was committed before this moment is in the snapshot."""
        return self.mirror.complete_to

    def now(self) -> datetime:
        """The database's clock, by which deadlines are judged."""
        return self.mirror.now()

    @property
    def code_source(self) -> SourceDatabase:
        """Where to ask for code, and whether it is open. It need not be where the results are."""
        return self.results_source.code_source(self.source)

    def code_may_be_open(self, problem: Problem) -> bool:
        """Whether it is over by the database's clock, or published, and the host does not withhold its code."""
        return not problem.keeps_code_shut(self.now()) and problem.id not in self._settings.withhold_code

    @property
    def is_loading(self) -> bool:
        """Whether there is nothing to show yet."""
        if self.current is None:
            return True
        lag = self.results_source.lag(set())
        return lag is not None and lag.as_of is None

    @property
    def age(self) -> float | None:
        """Seconds since the results were last known to be right. None if the clock has been set back since."""
        lag = self.results_source.lag(set())
        if lag and lag.as_of:
            seconds = (self.now() - lag.as_of).total_seconds()
            return seconds if seconds >= 0 else None
        return monotonic() - self._synced_at

    @property
    def is_stale(self) -> bool:
        """Whether the database is lost, or the source is behind what it copies."""
        return self._has_lost_database or self.results_source.lag(set()) is not None

    @property
    def problems_behind(self) -> Set[int]:
        """Those whose results are too old to announce, even while the feed as a whole is not stale."""
        return self.results_source.behind

    @property
    def _has_lost_database(self) -> bool:
        is_overdue = monotonic() - self._synced_at > _STALE_SECONDS + self._settings.poll_seconds
        return is_overdue or self._outage.reason is not None

    def labels(self, asked: Set[int], *, shows_results: bool = True) -> list[str]:
        """Says that the data of the `asked` problems is generated, unofficial, partial or old.

        Every reply gets these, so that none can forget.
        """
        snapshot = self.current
        if snapshot is None:
            return []
        self.note_asked(asked)
        warnings = self._warnings(asked or self._running_and_behind(snapshot))
        has_imported_code = self.results_source.adds_imported_code
        labels = data_labels(snapshot, asked, has_imported_code=has_imported_code, shows_results=shows_results)
        return [*warnings, *labels]

    def status(self, asked: Set[int]) -> DataStatus | None:
        """What `labels` says, as a value. None until the first load."""
        snapshot = self.current
        if snapshot is None:
            return None
        problems = [problem for problem in snapshot.problems if problem.id in asked] or snapshot.problems
        is_imported = Origin.IMPORTED in snapshot.origins
        return DataStatus(
            is_loading=self.is_loading or any(problem.is_loading for problem in problems),
            is_old=bool(self._warnings(asked or self._running_and_behind(snapshot))),
            is_unofficial=is_imported,
            is_generated=Origin.DEMO in snapshot.origins,
            credit=CREDIT if is_imported or self.results_source.adds_imported_code else None,
        )

    def note_asked(self, asked: Set[int]) -> None:
        """Has these problems loaded first, and makes `ready` wait for them. With none, it waits for all."""
        self._last_asked = asked or (self.current.results.keys() if self.current else set())
        self.results_source.asked_about(asked)

    def _running_and_behind(self, snapshot: Snapshot) -> Set[int]:
        running = {problem.id for problem in snapshot.problems if problem.is_running(self.now())}
        return running & self.problems_behind

    def _warnings(self, problem_ids: Set[int]) -> list[str]:
        lag = self.results_source.lag(problem_ids)
        if isinstance(self._outage.error, DiskFull):
            return [lag_label(DISK_FULL, lag.as_of if lag else self.complete_to, self.now())]
        warnings = [stale_label(self.complete_to)] if self._has_lost_database else []
        if lag:
            warnings.append(lag_label(_CAUSES[lag.cause], lag.as_of, self.now()))
        return warnings

    async def ready(self, seconds: float = _LOAD_SECONDS) -> bool:
        """Waits until the source has its problems, and has loaded those of the last reply, or is seen to fail.

        Returns whether there was anything to wait for, and so whether that reply is worth asking for again.
        """
        has_waited = False
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._is_awaited(await self.snapshot()):
                    has_waited = True
                    await asyncio.sleep(min(self._settings.poll_seconds, 0.25))
        return has_waited

    def _is_awaited(self, snapshot: Snapshot) -> bool:
        lag = self.results_source.lag(self._last_asked)
        if lag:
            return not lag.is_failing
        return any(each.problem.is_loading for each in map(snapshot.results.get, self._last_asked) if each)

    async def snapshot(self) -> Snapshot:
        """The latest snapshot. Waits for the first load, unless that is known to be failing."""
        if not self._loop.has_tried.is_set():
            try:
                async with asyncio.timeout(_LOAD_SECONDS):
                    await self._loop.has_tried.wait()
            except TimeoutError:
                raise Unavailable("The results are still loading.") from None
        if self.mirror.snapshot is None:
            raise Unavailable(self._outage.reason)
        return self.mirror.snapshot

    async def check(self) -> None:
        """Raises SetupError if the bot cannot work on this source."""
        await self.results_source.check(self.source)
        self._checked = True

    async def run(self) -> None:
        """Fills the source and polls it, until it is cancelled."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.results_source.run())
            tasks.create_task(self._loop.run())

    async def close(self) -> None:
        """Closes every connection to the source."""
        await self.source.close()
        await self.results_source.close()

    async def _poll(self) -> None:
        """Reads what is new, and now and then looks deeper."""
        started = monotonic()
        poll = self._settings.poll_seconds
        if started - self._reloaded_at >= POLLS_PER_RELOAD * poll:
            await self._sync(Depth.RELOAD)
            self._reloaded_at = self._audited_at = started
        elif started - self._audited_at >= POLLS_PER_AUDIT * poll:
            await self._sync(Depth.AUDIT)
            self._audited_at = started
        else:
            await self._sync(Depth.POLL)
        self._synced_at = monotonic()

    async def _sync(self, depth: Depth) -> None:
        url = await self.results_source.locate()
        if url != self.source.url:
            await self._switch_to(url)
        if not self._checked:
            await self.check()
        was_empty = self.mirror.snapshot is None
        async with self.results_source.refreshing():
            await self.mirror.sync(depth)
        if was_empty and self.mirror.snapshot:
            log.info("Loaded %d problems.", len(self.mirror.snapshot.results))

    async def _switch_to(self, url: str) -> None:
        spare = self.results_source.open(url)
        try:
            mirror = Mirror(spare, self._settings.competitions)
            await mirror.sync()
            self.source, spare = spare, self.source
            self.mirror = mirror
            log.info("Switched between the demo and the imported data.")
        finally:
            await spare.close()
