"""What the bot reads with no DATABASE_URL: imported data if there is any, and generated demo data if not."""

import asyncio
from contextlib import suppress

import sql
from bot.config import Settings
from bot.core.errors import SetupError, Unavailable
from bot.db import state
from bot.db.local import DEMO, IMPORTED, SETTING, LocalServer
from bot.db.own import OwnDatabases
from bot.db.pool import connect
from bot.sources.dataset.target import check_format
from bot.sources.results_source import ResultsSource


class LocalSource(ResultsSource):
    """The private server's imported data, or until there is some, its demo."""

    def __init__(self, settings: Settings, server: LocalServer) -> None:
        super().__init__(settings, server.url(DEMO))
        self._server = server
        self._found: str | None = None

    async def locate(self) -> str:
        """Which of the two to read.

        Asked before each poll, so that a running bot notices a first import and restarts a dead
        server.
        """
        try:
            async with asyncio.timeout(60):
                return await self._locate()
        except Unavailable:
            await asyncio.to_thread(self._server.ensure_running)
            return await self._locate()

    async def _locate(self) -> str:
        if await _has_private_import(self._server):
            self._found = IMPORTED
        elif self._found != DEMO:
            from bot.sources.demo.writer import ensure_demo  # which is slow to import

            async with connect(await self._server.database(DEMO), SETTING) as connection:
                await ensure_demo(connection)
            self._found = DEMO
        return self._server.url(self._found)


async def find_import(own: OwnDatabases) -> str | None:
    """The database that has imported data: the private one, or else the host's own, as under Compose."""
    if own.has_private_data:
        server = await own.private_server()
        if await _has_private_import(server):
            return server.url(IMPORTED)
    # One that is not an import's is the state's business to explain.
    with suppress(SetupError):
        if own.url and await has_import(own.url, state.SETTING):
            return own.url
    return None


async def _has_private_import(server: LocalServer) -> bool:
    return await server.has_database(IMPORTED) and await has_import(server.url(IMPORTED), SETTING)


async def has_import(url: str, setting: str) -> bool:
    """Whether the database holds imported results. `setting` names it in any error."""
    async with connect(url, setting) as connection, asyncio.timeout(60):
        return await check_format(connection) and await connection.fetchval(sql.query("sources/dataset/has_problems"))
