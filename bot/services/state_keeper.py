"""Opens the bot's own database in the background. Without it, every command but /watch and /link works."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.config import Settings
from bot.core.errors import Mistake, SetupError
from bot.db.state import State
from bot.logs import Outage
from bot.services.feed import LONGEST_BACK_OFF

log = logging.getLogger(__name__)

_POLLS_PER_REFRESH = 3
_OFF = (
    "Following and linking are off, because the bot has no database of its own to use. "
    "Its host can turn them on by setting `KERNELRANK_STATE_URL`; `kernelrank check` says what is wrong."
)


class StateKeeper:
    def __init__(self, settings: Settings, locate_private: Callable[[], Awaitable[str]]) -> None:
        self._settings, self._locate_private = settings, locate_private
        self._tried = asyncio.Event()
        self.store: State | None = None

    def linked_to(self, discord_id: int) -> str | None:
        return self.store.links.get(discord_id) if self.store else None

    async def ready(self) -> None:
        """Waits for the first try at opening the database."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._tried.wait(), 30)

    async def require(self) -> State:
        await self.ready()
        if self.store is None:
            raise Mistake(_OFF)
        return self.store

    async def run(self) -> None:
        outage = Outage(log, "/watch and /link are off for now. %s")
        try:
            while True:
                pause = min(self._settings.poll_seconds * _POLLS_PER_REFRESH, LONGEST_BACK_OFF)
                try:
                    await self._refresh(has_failed=outage.reason is not None)
                    outage.end()
                except Exception as error:
                    outage.report(error)
                    pause *= 6 if isinstance(error, SetupError) else 1
                self._tried.set()
                await asyncio.sleep(pause)
        finally:
            if self.store:
                await self.store.close()

    async def _refresh(self, *, has_failed: bool) -> None:
        if self.store is None:
            self.store = await State.open(self._settings.state_url or await self._locate_private())
            return
        if has_failed and not self._settings.state_url:
            await self._locate_private()  # restarts the private server
        # Another process may have taken a /link.
        await self.store.refresh_links()
