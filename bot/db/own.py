"""The PostgreSQL that the bot may write to: the one in KERNELRANK_STATE_URL, or else the private server."""

import asyncio
from contextlib import AsyncExitStack
from pathlib import Path

from bot.db.local import LocalServer, has_private_data, local_server


class OwnDatabases:
    """Finds the bot's own databases, and keeps the private server up while it is open."""

    def __init__(self, home: Path, url: str | None = None) -> None:
        self.url = url
        self._home = home
        self._server: LocalServer | None = None
        self._stack = AsyncExitStack()
        self._starting = asyncio.Lock()

    async def aclose(self) -> None:
        await self._stack.aclose()

    @property
    def has_private_data(self) -> bool:
        return has_private_data(self._home)

    async def private_server(self) -> LocalServer:
        """The private server, which its first use starts."""
        async with self._starting:
            if self._server is None:
                self._server = await self._stack.enter_async_context(local_server(self._home))
        return self._server

    async def private(self, name: str) -> str:
        """The URL of a database on the private server, which is started again if it has died."""
        server = await self.private_server()
        await asyncio.to_thread(server.ensure_running)
        return await server.database(name)

    async def locate(self, name: str) -> str:
        """The URL for one purpose: the host's database, or else the private one called `name`.

        Every purpose shares the host's one database, so each keeps to a schema that starts with
        `kernelrank`.
        """
        return self.url or await self.private(name)
