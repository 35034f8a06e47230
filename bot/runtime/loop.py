"""Background work that goes on for as long as the process does."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

from bot.runtime.logs import Outage
from bot.runtime.retry import retrying

LONGEST_BACK_OFF = 10.0  # seconds


class Loop:
    """Does one piece of work again and again, with a pause after a success and back-off after a failure.

    Not discord.py's `tasks.loop`: these also run where there is no Discord, and outlast any kind of error.
    """

    def __init__(
        self,
        work: Callable[[], Awaitable[object]],
        outage: Outage,
        *,
        pause: float,
        longest_back_off: float = LONGEST_BACK_OFF,
        trigger: asyncio.Event | None = None,
    ) -> None:
        """`pause` is in seconds, and is also the first back-off. With a `trigger`, each round waits for it."""
        self._work = work
        self._outage = outage
        self._pause = pause
        self._longest_back_off = longest_back_off
        self._trigger = trigger
        self._woken = asyncio.Event()
        self.has_tried = asyncio.Event()  # set by the first success or failure

    def wake(self) -> None:
        """Cuts the pause short. If the work is under way, it is done once more straight afterwards."""
        self._woken.set()

    async def run(self) -> None:
        """Ends only when it is cancelled."""
        while True:
            if self._trigger:
                await self._trigger.wait()
                self._trigger.clear()
            self._woken.clear()
            await retrying(self._pause, self._longest_back_off, report=self._failed)(self._work)
            self._outage.end()
            self.has_tried.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(self._pause):
                    await self._woken.wait()

    def _failed(self, error: Exception) -> None:
        self._outage.report(error)
        self.has_tried.set()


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
