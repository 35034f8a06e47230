"""Sends recorded announcements: in order within a channel, and each channel on its own."""

import asyncio
import logging
from collections.abc import Set
from functools import partial
from time import monotonic
from typing import TypeAlias

import aiohttp
import discord

from bot.db.state import State
from bot.features.watch.outbox import Desk, Letter, discard, suspend
from bot.runtime.retry import retrying

log = logging.getLogger(__name__)

Address: TypeAlias = tuple[int, int | None]

_SEND_SECONDS, _LONGEST_BACK_OFF, _CLOSING_SECONDS = 60, 60, 1
_MOST_DMS_AT_ONCE = 4  # Discord blocks a bot that opens many quickly
# Discord allows 50 requests a second, and bans an address that is refused about 16 times a second for ten minutes.
_REQUESTS_PER_SECOND, _REFUSALS_PER_SECOND = 40, 8
_REFUSALS = (401, 403, 429)

# Discord's error codes. Any other failure may pass, so the message is sent again.
_DELETED, _NOT_ALLOWED, _DMS_CLOSED = "the channel was deleted", "the bot may no longer post there", "DMs are closed"
_ABOUT_THE_ADDRESS = {
    10003: _DELETED,
    10004: _DELETED,  # with its server
    10013: _DMS_CLOSED,  # no such user
    50001: _NOT_ALLOWED,
    50007: _DMS_CLOSED,
    50008: _NOT_ALLOWED,  # not a text channel
    50013: _NOT_ALLOWED,
    50033: _DMS_CLOSED,  # not a valid recipient
    50083: _NOT_ALLOWED,  # an archived thread
    50278: _DMS_CLOSED,  # no server in common
    160005: _NOT_ALLOWED,  # a locked thread
}
# Sent before and then deleted; not a valid message; blocked by AutoMod; blocked for a link.
_ABOUT_THE_MESSAGE = (10008, 50035, 200000, 240000)


class _Pace:
    """Spaces requests out evenly, first come first served."""

    def __init__(self) -> None:
        self._turn, self._free_at = asyncio.Lock(), 0.0

    async def wait(self) -> None:
        async with self._turn:
            await asyncio.sleep(self._free_at - monotonic())
            self.hold(1 / _REQUESTS_PER_SECOND)

    def hold(self, seconds: float) -> None:
        self._free_at = max(self._free_at, monotonic()) + seconds


class Courier:
    def __init__(self, client: discord.Client, pause: float) -> None:
        self._client, self._pause = client, pause
        self._busy: dict[Address, asyncio.Task[None]] = {}
        self._cleared: set[int] = set()  # the ids of the letters that may go out
        self._dms, self._pace = asyncio.Semaphore(_MOST_DMS_AT_ONCE), _Pace()

    async def aclose(self) -> None:
        if tasks := list(self._busy.values()):
            await asyncio.wait(tasks, timeout=_CLOSING_SECONDS)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def dispatch(self, desk: Desk, state: State, public: Set[int]) -> None:
        letters = await desk.next_letters()
        self._cleared = {letter.id for letter in letters if letter.problem_id in public}
        for letter in letters:
            if (address := (letter.owner_id, letter.channel_id)) not in self._busy:
                self._busy[address] = asyncio.create_task(self._deliver(state, letter, letter.problem_id in public))

    def stand_down(self) -> None:
        """Starts no more requests until the next `dispatch`. Those under way are still recorded."""
        self._cleared = set()

    async def rest(self, seconds: float) -> None:
        """Sleeps, but not past the end of a delivery, since more may be waiting behind it."""
        # With a long queue, that would read the whole outbox again after each one, and gain nothing.
        if 0 < len(self._busy) < _REQUESTS_PER_SECOND:
            await asyncio.wait(self._busy.values(), timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        else:
            await asyncio.sleep(seconds)
        # Only here, before the outbox is read again: a delivery that ends during a read may still be in it.
        for address, task in list(self._busy.items()):
            if task.done():
                self._busy.pop(address).result()

    async def _deliver(self, state: State, letter: Letter, is_public: bool) -> None:
        reason = None
        sending = retrying(self._pause, _LONGEST_BACK_OFF, when=_may_pass, report=partial(self._failed, letter))
        try:
            if is_public and not await sending(self._send, letter):
                return
        except discord.HTTPException as error:
            reason = _ABOUT_THE_ADDRESS.get(error.code)
            if reason and letter.channel_id is None:
                reason = _DMS_CLOSED
            log.warning("Announcement %d was refused with code %d: %s.", letter.id, error.code, reason or "dropped")
        # The address stays busy until this is written, however long the database is away, so it is not sent again.
        recording = retrying(self._pause, self._pause * 2)
        await (recording(suspend, state, letter, reason) if reason else recording(discard, state, letter))

    async def _send(self, letter: Letter) -> bool:
        """False if, while it waited, its problem was closed, its subscription removed or the lock given up."""
        channel: discord.abc.Messageable
        if letter.channel_id:
            channel = self._client.get_partial_messageable(letter.channel_id)
        else:
            async with self._dms:
                if not await self._take_turn(letter):
                    return False
                async with asyncio.timeout(_SEND_SECONDS):
                    channel = await self._client.create_dm(discord.Object(letter.owner_id))
        if not await self._take_turn(letter):
            return False
        async with asyncio.timeout(_SEND_SECONDS):
            await channel.send(letter.content, nonce=letter.nonce)
        return True

    async def _take_turn(self, letter: Letter) -> bool:
        await self._pace.wait()
        return letter.id in self._cleared

    def _failed(self, letter: Letter, error: Exception) -> None:
        if isinstance(error, discord.HTTPException) and error.status in _REFUSALS:
            self._pace.hold(1 / _REFUSALS_PER_SECOND)
        log.warning("Announcement %d will be sent again (%s).", letter.id, type(error).__name__)


def _may_pass(error: Exception) -> bool:
    if isinstance(error, discord.HTTPException):
        return error.code not in _ABOUT_THE_ADDRESS and error.code not in _ABOUT_THE_MESSAGE
    return isinstance(error, OSError | aiohttp.ClientError)
