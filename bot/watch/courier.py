"""Sends recorded announcements: in order within a channel, and each channel on its own."""

import asyncio
import logging
from collections.abc import Set
from contextlib import suppress
from typing import TypeAlias

import aiohttp
import discord

from bot.core.errors import SetupError, Unavailable
from bot.db.outbox import Desk, Letter, discard, suspend
from bot.db.state import State

log = logging.getLogger(__name__)

Address: TypeAlias = tuple[int, int | None]

_SEND_SECONDS, _LONGEST_BACK_OFF, _CLOSING_SECONDS = 60, 60, 1
_MOST_DMS_AT_ONCE = 4  # Discord blocks a bot that opens many quickly
_MESSAGE_DELETED, _THREAD_ARCHIVED, _AUTOMOD = 10008, 50083, 200000
_DMS_CLOSED, _DMS_TOO_FAST = (50007, 50278), 40003


class Courier:
    def __init__(self, client: discord.Client, pause: float) -> None:
        self._client, self._pause = client, pause
        self._busy: dict[Address, asyncio.Task[None]] = {}
        self._failures: dict[Address, int] = {}
        self._dms = asyncio.Semaphore(_MOST_DMS_AT_ONCE)

    async def aclose(self) -> None:
        if tasks := list(self._busy.values()):
            await asyncio.wait(tasks, timeout=_CLOSING_SECONDS)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def dispatch(self, desk: Desk, state: State, public: Set[int]) -> None:
        for letter in await desk.next_letters():
            if (address := (letter.owner_id, letter.channel_id)) not in self._busy:
                self._busy[address] = asyncio.create_task(self._deliver(state, letter, letter.problem_id in public))

    async def rest(self, seconds: float) -> None:
        """Sleeps, but not past the end of a delivery, since more may be waiting behind it."""
        if self._busy:
            await asyncio.wait(self._busy.values(), timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        else:
            await asyncio.sleep(seconds)
        # Only here, before the outbox is read again: a delivery that ends during a read may still be in it.
        for address, task in list(self._busy.items()):
            if task.done():
                self._busy.pop(address).result()

    async def _deliver(self, state: State, letter: Letter, is_public: bool) -> None:
        address, reason = (letter.owner_id, letter.channel_id), None
        try:
            if is_public:
                await self._send(letter)
        except (OSError, aiohttp.ClientError, discord.HTTPException) as error:
            if not isinstance(error, discord.HTTPException) or _will_pass(error):
                failures = self._failures[address] = self._failures.get(address, 0) + 1
                log.warning("Announcement %d will be sent again (%s).", letter.id, type(error).__name__)
                await asyncio.sleep(min(self._pause * 2 ** min(failures - 1, 10), _LONGEST_BACK_OFF))
                return
            reason = _why_suspended(error, letter)
            log.warning("Announcement %d was refused with code %d: %s.", letter.id, error.code, reason or "dropped")
        self._failures.pop(address, None)
        # The address stays busy until this is written, however long the database is away, so it is not sent again.
        while True:
            with suppress(Unavailable, SetupError):
                await (suspend(state, letter, reason) if reason else discard(state, letter))
                return
            await asyncio.sleep(self._pause)

    async def _send(self, letter: Letter) -> None:
        async with asyncio.timeout(_SEND_SECONDS):
            channel: discord.abc.Messageable
            if letter.channel_id:
                channel = self._client.get_partial_messageable(letter.channel_id)
            else:
                async with self._dms:
                    channel = await self._client.create_dm(discord.Object(letter.owner_id))
            await channel.send(letter.content, nonce=letter.nonce)


def _will_pass(error: discord.HTTPException) -> bool:
    return error.status >= 500 or error.status in (401, 429) or error.code == _DMS_TOO_FAST


def _why_suspended(error: discord.HTTPException, letter: Letter) -> str | None:
    """None where only this message is lost: AutoMod blocked it, or it was sent before and then deleted."""
    if error.code in (_MESSAGE_DELETED, _AUTOMOD):
        return None
    if error.code in _DMS_CLOSED or (letter.channel_id is None and error.status in (403, 404)):
        return "DMs are closed"
    if error.status == 404:
        return "the channel was deleted"
    if error.status == 403 or error.code == _THREAD_ARCHIVED:
        return "the bot may no longer post there"
    return None
