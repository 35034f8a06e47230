"""Opens the bot's own database in the background. Without it, all but /watch, /link and groups works."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.config import Settings
from bot.core.errors import Busy, Mistake, SetupError
from bot.db.state import StateDatabase
from bot.render.contact import with_contact
from bot.render.reply import notice
from bot.runtime.logs import Outage
from bot.runtime.loop import LONGEST_BACK_OFF, Loop

log = logging.getLogger(__name__)

_POLLS_PER_REFRESH = 3
_OPENING_SECONDS = 30
_OFF = (
    "Following, linking and groups are off, because the bot has no database of its own to use. "
    "Its host can turn them on by setting `KERNELRANK_STATE_URL`; `kernelrank check` says what is wrong."
)
_UNUSABLE = (
    "Following, linking and groups are off, because the bot cannot use the database in `KERNELRANK_STATE_URL`. "
    "Its host can see why with `kernelrank check`."
)
_DOWN = "The bot's own database, which keeps subscriptions, links and groups, is not answering. Try again in a minute."


class StateKeeper:
    """Holds the state database once it has opened, and keeps its links fresh."""

    def __init__(self, settings: Settings, locate_private: Callable[[], Awaitable[str]]) -> None:
        self._settings = settings
        self._locate_private = locate_private
        self._outage = Outage(log, "/watch, /link and /group are off for now. %s")
        pause = min(settings.poll_seconds * _POLLS_PER_REFRESH, LONGEST_BACK_OFF)
        self._loop = Loop(self._refresh, self._outage, pause=pause)
        self.store: StateDatabase | None = None

    def linked_to(self, discord_id: int) -> str | None:
        """The id of the competitor whom this account has linked, without asking the database."""
        return self.store.links.get(discord_id) if self.store else None

    async def ready(self) -> None:
        """Waits for the first try at opening the database."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_OPENING_SECONDS):
                await self._loop.has_tried.wait()

    async def require(self) -> StateDatabase:
        """The database, or a refusal that says why there is none."""
        await self.ready()
        if self.store is None:
            raise Mistake(with_contact(notice(self._refusal()), self._settings).text)
        return self.store

    async def run(self) -> None:
        """Ends only when it is cancelled, and then closes the database."""
        try:
            await self._loop.run()
        finally:
            if self.store:
                await self.store.close()

    def _refusal(self) -> str:
        if not isinstance(self._outage.error, SetupError):
            return _DOWN
        return _UNUSABLE if self._settings.state_url else _OFF

    async def _refresh(self) -> None:
        if self.store is None:
            url = self._settings.state_url or await self._locate_private()
            self.store = await StateDatabase.open(url)
            return
        if self._outage.reason is not None and not self._settings.state_url:
            await self._locate_private()  # restarts the private server
        # Another process may have taken a /link.
        with suppress(Busy):
            await self.store.refresh_links()
