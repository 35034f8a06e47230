"""Starts and stops everything that a command can need."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

from bot.config import Settings
from bot.core.errors import Unavailable
from bot.db.local import STATE, LocalServer, local_server
from bot.services.charts import Charts
from bot.services.feed import Feed
from bot.services.limits import Cooldown
from bot.services.local_data import LocalData
from bot.services.state_keeper import StateKeeper
from bot.services.worker import Worker


class Services:
    def __init__(self, settings: Settings, feed: Feed, state: StateKeeper) -> None:
        self.settings, self.feed, self.state = settings, feed, state
        self.worker = Worker()
        self.charts = Charts(self.worker)
        # No index finds a code file's submissions, so each read of code scans them all.
        self.code_reads = Cooldown("reads of code", uses=20, seconds=30)
        self.exports = Cooldown("exports", uses=3, seconds=60)
        self.export_slots = asyncio.Semaphore(2)


@asynccontextmanager
async def running(work: Coroutine[Any, Any, None]) -> AsyncIterator[asyncio.Task[None]]:
    """Runs `work` in the background for as long as the block lasts."""
    task = asyncio.create_task(work)
    try:
        yield task
    finally:
        task.cancel()
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()


@asynccontextmanager
async def open_services(settings: Settings, *, wait_for_database: bool = False) -> AsyncIterator[Services]:
    async with AsyncExitStack() as stack:
        # Closed last, though it may be started late, by the first use of the state database.
        servers = await stack.enter_async_context(AsyncExitStack())
        server: LocalServer | None = None

        async def private_server() -> LocalServer:
            nonlocal server
            server = server or await servers.enter_async_context(local_server(settings.home))
            return server

        async def locate_state() -> str:
            local = await private_server()
            await asyncio.to_thread(local.ensure_running)
            return await local.database(STATE)

        if settings.database_url:
            feed = Feed(settings, settings.database_url)
        else:
            data = LocalData(await private_server())
            feed = Feed(settings, await data.locate(), data.locate)
        stack.push_async_callback(feed.close)
        try:
            await feed.check()
        except Unavailable:
            if not wait_for_database:
                raise

        services = Services(settings, feed, StateKeeper(settings, locate_state))
        stack.push_async_callback(services.worker.close)
        for work in (feed.run(), services.state.run(), _warm_up(services)):
            await stack.enter_async_context(running(work))
        yield services


async def _warm_up(services: Services) -> None:
    # After the first load, which would otherwise share the processor with it.
    with suppress(Unavailable):
        await services.feed.snapshot()
    await services.charts.warm_up()
