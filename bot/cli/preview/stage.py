"""simcord is made for tests: one action at a time, on a clock that stands still. This makes it a live chat."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, TypeAlias

import discord
import simcord

from bot.cli.preview.client import PreviewBot
from bot.core.errors import SetupError

Action: TypeAlias = Callable[[], Coroutine[Any, Any, object]]

_GLANCE_SECONDS = 0.01


class Stage:
    """Takes the viewers' actions in turn."""

    def __init__(self, env: simcord.Env, bot: PreviewBot) -> None:
        self._env = env
        self._bot = bot
        self._turn = asyncio.Lock()

    @property
    def revision(self) -> int:
        """Grows whenever the bot may have sent, changed or deleted a message."""
        return len(self._env.http_requests)

    async def keep_time(self) -> None:
        """Moves the clock, by which announcements are dated, until cancelled."""
        while True:
            await asyncio.sleep(1)
            async with self._turn:
                await self.set_clock()

    async def interact(self, action: Action) -> discord.Interaction:
        """Runs a command or a control to the end of its reply."""
        async with self._turn:
            finished = self._bot.replies_finished
            await self._perform(action, lambda: self._bot.replies_finished > finished)
            assert self._bot.latest
            return self._bot.latest

    async def suggest(self, action: Action) -> list[Mapping[str, Any]]:
        """Runs an autocomplete, and returns its choices."""
        async with self._turn:
            start = self.revision

            def answers() -> list[Any]:
                bodies = (request.json or {} for request in self._env.http_requests[start:])
                kind = discord.InteractionResponseType.autocomplete_result.value
                return [body["data"]["choices"] for body in bodies if body.get("type") == kind]

            await self._perform(action, lambda: bool(answers()))
            return next(iter(answers()), [])

    async def _perform(self, action: Action, is_answered: Callable[[], bool]) -> None:
        """Stops waiting at the answer. simcord would go on to wait for timers, such as a connection's idle limit."""
        await self.set_clock()
        task = asyncio.create_task(action())
        try:
            while not (task.done() or is_answered()):
                await asyncio.wait([task], timeout=_GLANCE_SECONDS)
        finally:
            task.cancel()
            await asyncio.wait([task])
        if task.cancelled():
            return
        try:
            task.result()
        except (simcord.SetupError, simcord.BackendError) as error:
            raise SetupError("Discord would not send that. Check its options, or ask again.") from error
        except TimeoutError:
            raise SetupError("The bot did not answer in time. Try again.") from None

    async def set_clock(self) -> None:
        """To the real time."""
        behind = datetime.now(UTC) - self._env.now()
        with suppress(TimeoutError):  # the bot is still busy, and the next turn catches up
            await self._env.advance_time(max(behind.total_seconds(), 0))
