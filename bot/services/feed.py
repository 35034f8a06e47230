"""Keeps the mirror fresh in the background, through any failure of the database."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from time import monotonic

from bot.config import Settings
from bot.core.errors import Unavailable
from bot.core.snapshot import Snapshot
from bot.db.mirror import Depth, Mirror
from bot.db.schema import check_schema
from bot.db.source import Source
from bot.logs import Outage

log = logging.getLogger(__name__)

POLLS_PER_AUDIT, POLLS_PER_RELOAD = 16, 1200
LONGEST_BACK_OFF = 10.0
_STALE_SECONDS = 20
_LOAD_SECONDS = 90


class Feed:
    def __init__(self, settings: Settings, url: str, locate: Callable[[], Awaitable[str]] | None = None) -> None:
        """`locate` says, before each poll, which database to read, for when that can change."""
        self._settings, self._locate = settings, locate
        self.source = Source(url, settings.withhold_code)
        self.mirror = Mirror(self.source)
        self._checked = False
        self._outage = Outage(log, "%s Trying again, with back-off.")
        self._synced_at = monotonic()
        self._tried = asyncio.Event()

    @property
    def age(self) -> float:
        """Seconds since the mirror was last known to be right."""
        return monotonic() - self._synced_at

    @property
    def is_stale(self) -> bool:
        return self._outage.reason is not None or self.age > _STALE_SECONDS + self._settings.poll_seconds

    async def snapshot(self) -> Snapshot:
        """Waits for the first load, unless that is known to be failing."""
        if not self._tried.is_set():
            try:
                await asyncio.wait_for(self._tried.wait(), _LOAD_SECONDS)
            except TimeoutError:
                raise Unavailable("The results are still loading.") from None
        if self.mirror.snapshot is None:
            raise Unavailable(self._outage.reason)
        return self.mirror.snapshot

    async def check(self) -> None:
        await check_schema(self.source)
        self._checked = True

    async def run(self) -> None:
        poll = back_off = self._settings.poll_seconds
        audited = reloaded = monotonic()
        while True:
            started, depth = monotonic(), Depth.POLL
            if started - reloaded >= POLLS_PER_RELOAD * poll:
                depth, reloaded, audited = Depth.RELOAD, started, started
            elif started - audited >= POLLS_PER_AUDIT * poll:
                depth, audited = Depth.AUDIT, started
            if await self._try_sync(depth):
                back_off = poll
                await asyncio.sleep(poll)
            else:
                await asyncio.sleep(back_off)
                back_off = min(back_off * 2, LONGEST_BACK_OFF)

    async def close(self) -> None:
        await self.source.close()

    async def _try_sync(self, depth: Depth) -> bool:
        try:
            await self._sync(depth)
        except Exception as error:
            self._outage.report(error)
        else:
            if self._outage.reason is not None:
                log.info("The database is answering again.")
            self._outage.end()
            self._synced_at = monotonic()
        self._tried.set()
        return self._outage.reason is None

    async def _sync(self, depth: Depth) -> None:
        if self._locate and (url := await self._locate()) != self.source.url:
            await self._switch_to(url)
        if not self._checked:
            await self.check()
        was_empty = self.mirror.snapshot is None
        await self.mirror.sync(depth)
        if was_empty and self.mirror.snapshot:
            log.info("Loaded %d problems.", len(self.mirror.snapshot.results))

    async def _switch_to(self, url: str) -> None:
        spare = Source(url, self._settings.withhold_code)
        try:
            mirror = Mirror(spare)
            await mirror.sync()
            self.source, self.mirror, spare = spare, mirror, self.source
            log.info("Switched to the imported data.")
        finally:
            await spare.close()
