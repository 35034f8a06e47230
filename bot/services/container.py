"""Starts and stops everything that a command can need."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

from cachetools import LRUCache

from bot.config import Settings
from bot.core.errors import Busy, Unavailable
from bot.db.local import STATE
from bot.db.own import OwnDatabases
from bot.kernels import Analysis
from bot.runtime.loop import running
from bot.services.admission import Admission
from bot.services.charts import Charts
from bot.services.feed import ResultsFeed
from bot.services.index.files import IndexedFile
from bot.services.index.index import Index
from bot.services.index.store import INDEX
from bot.services.limits import Cooldown
from bot.services.state_keeper import StateKeeper
from bot.services.worker import Worker, WorkerFailed
from bot.sources.choose import choose_source

log = logging.getLogger(__name__)


class Services:
    """What every feature runs on. `open_services` makes and starts it."""

    def __init__(
        self,
        settings: Settings,
        feed: ResultsFeed,
        state: StateKeeper,
        locate_index: Callable[[], Awaitable[str]],
    ) -> None:
        self.settings = settings
        self.feed = feed
        self.state = state
        self.worker = Worker()
        self.charts = Charts(self.worker)
        self.admission = Admission()
        self.code_reads = Cooldown("reads of code", uses=60, seconds=30)
        self.index = Index(settings, feed, locate_index, self._in_background)
        # By reader, if the code is shut, and by its hash: only who has just been given the bytes can find one.
        self.analyses: LRUCache[tuple[int | None, bytes], Analysis] = LRUCache(256)
        self.searches = Cooldown("searches", uses=20, seconds=30)
        self.shape_reads = Cooldown("reads of per-shape times", uses=20, seconds=30)
        self.recaps = Cooldown("recaps", uses=3, seconds=60)
        self.exports = Cooldown("exports", uses=3, seconds=60)
        self.export_slots = asyncio.Semaphore(2)

    async def _in_background(self, job: Callable[[], list[IndexedFile]]) -> list[IndexedFile] | None:
        try:
            return await self.worker.call(job)
        except WorkerFailed as error:
            log.warning("Code could not be analysed for the index: %s", error)
            return None


@asynccontextmanager
async def open_services(
    settings: Settings, *, wait_for_database: bool = False, state_database: str | None = None, is_brief: bool = False
) -> AsyncIterator[Services]:
    """Starts the services and their background work, for as long as the block lasts.

    With a `state_database`, subscriptions, links and the index stay on the private server, not with
    the host's. For a run that `is_brief`, the index and the worker start only if something needs them.
    """
    async with AsyncExitStack() as stack:
        own = await stack.enter_async_context(aclosing(OwnDatabases(settings.home, settings.state_url)))
        feed = await ResultsFeed.of(settings, await choose_source(settings, own))
        stack.push_async_callback(feed.close)
        try:
            await feed.check()
        except (Unavailable, Busy):
            if not wait_for_database:
                raise

        state_settings = replace(settings, state_url=None) if state_database else settings
        state = StateKeeper(state_settings, partial(own.private, state_database or STATE))
        locate = own.private if state_database else own.locate
        services = Services(settings, feed, state, partial(locate, INDEX))
        stack.push_async_callback(services.worker.close)
        if not is_brief:
            services.index.is_wanted.set()
            services.charts.are_expected.set()
        for work in (feed.run(), services.state.run(), services.index.run(), _keep_warm(services)):
            await stack.enter_async_context(running(work))
        yield services


async def _keep_warm(services: Services) -> None:
    # After the first load, which would otherwise share the processor with it.
    with suppress(Unavailable):
        await services.feed.snapshot()
    await services.charts.keep_warm()
