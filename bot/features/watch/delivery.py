"""Sends stored announcements: in order within a channel, and each channel on its own."""

import asyncio
import logging
from collections import Counter
from collections.abc import Set
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from time import monotonic
from typing import Protocol, TypeAlias

from bot.db.state import StateDatabase
from bot.features.watch.outbox import Letter, LockedOutbox, discard, discard_blocked, suspend
from bot.runtime.retry import retrying

log = logging.getLogger(__name__)

Address: TypeAlias = tuple[int, int | None]  # an owner, and their channel or None for their DMs

_SEND_SECONDS = 60
_LONGEST_BACK_OFF = 60
_PATIENCE_SECONDS = 24 * 3600  # with one address that Discord refuses for a reason unknown to us
_CLOSING_SECONDS = 1
_MOST_DMS_AT_ONCE = 4  # Discord blocks a bot that opens many quickly
# Discord allows 50 requests a second, and bans an address that is refused about 16 times a second for ten minutes.
_REQUESTS_PER_SECOND = 40
_REFUSALS_PER_SECOND = 8


class Unreachable(StrEnum):
    """Why nothing more can be sent to an address. The words are stored, and /watch list shows them."""

    DELETED = "the channel was deleted"
    NOT_ALLOWED = "the bot may no longer post there"
    DMS_CLOSED = "DMs are closed"
    KEPT_REFUSING = "Discord kept refusing its messages for a day"


class RefusedForGood(Exception):
    """Sending it again would not help. Unless the address is `unreachable`, only this message is at fault."""

    def __init__(self, code: int, unreachable: Unreachable | None) -> None:
        super().__init__(code, unreachable)
        self.code = code
        self.unreachable = unreachable


class FailedForNow(Exception):
    """A failure that may pass."""

    def __init__(self, cause: str, *, counts_towards_ban: bool = False, refusal_code: int | None = None) -> None:
        """A `refusal_code` says that Discord turned this very request down, for a reason unknown to us."""
        super().__init__(cause)
        self.refusal_code = refusal_code
        self.counts_towards_ban = counts_towards_ban


class Courier(Protocol):
    """What talks to Discord. Either method may raise `RefusedForGood` or `FailedForNow`."""

    async def open_dm(self, user_id: int) -> int:
        """The id of the channel for DMs to this person."""

    async def post(self, channel_id: int, content: str, nonce: str) -> None:
        """Sends one message, which is not shown again if one with its nonce has just been."""


class _Pace:
    """Spaces requests out evenly, first come first served."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._free_at = 0.0

    async def wait(self) -> None:
        async with self._turn:
            await asyncio.sleep(self._free_at - monotonic())
            self.hold(1 / _REQUESTS_PER_SECOND)

    def hold(self, seconds: float) -> None:
        self._free_at = max(self._free_at, monotonic()) + seconds


@dataclass
class _Refusals:
    """Tells a letter that Discord will not take from a time when it takes none."""

    sent_by_last: int | None = None  # how many of its kind had gone out when this one was last refused
    singled_out_at: float | None = None

    def is_hopeless(self, sent_before_try: int, sent_now: int) -> bool:
        """Notes a refusal, which counts only if another letter went out between the last one and this try."""
        is_singled_out = self.sent_by_last is not None and sent_before_try > self.sent_by_last
        self.sent_by_last = sent_now
        if not is_singled_out:
            return False
        if self.singled_out_at is None:
            self.singled_out_at = monotonic()
        return monotonic() - self.singled_out_at >= _PATIENCE_SECONDS


class Dispatcher:
    """Hands letters to a courier, tries again what may pass, and records how each one ended."""

    def __init__(self, courier: Courier, pause: float) -> None:
        """`pause` is the first back-off, in seconds."""
        self._courier = courier
        self._pause = pause
        self._under_way: dict[Address, asyncio.Task[None]] = {}
        self._cleared: set[int] = set()  # the ids of the letters that may go out
        self._opening_dms = asyncio.Semaphore(_MOST_DMS_AT_ONCE)
        self._pace = _Pace()
        self._sent: Counter[bool] = Counter()  # by whether it was a DM, since Discord can block just those

    async def aclose(self) -> None:
        """Gives what is under way a moment to finish."""
        tasks = list(self._under_way.values())
        if not tasks:
            return
        await asyncio.wait(tasks, timeout=_CLOSING_SECONDS)
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)

    async def dispatch(self, outbox: LockedOutbox, state: StateDatabase, public: Set[int]) -> None:
        """Starts on the next letter of each idle address. One about a problem that is not `public` is dropped."""
        letters = await outbox.next_letters()
        self._cleared = {letter.id for letter in letters if letter.problem_id in public}
        for letter in letters:
            address = (letter.owner_id, letter.channel_id)
            if address not in self._under_way:
                delivery = self._deliver(state, letter, is_public=letter.problem_id in public)
                self._under_way[address] = asyncio.create_task(delivery)

    def stand_down(self) -> None:
        """Starts no more requests until the next `dispatch`. Those under way are still recorded."""
        self._cleared = set()

    async def rest(self, seconds: float) -> None:
        """Sleeps, but not past the end of a delivery, since more may be waiting behind it."""
        # With a long queue, that would read the whole outbox again after each one, and gain nothing.
        if 0 < len(self._under_way) < _REQUESTS_PER_SECOND:
            await asyncio.wait(self._under_way.values(), timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        else:
            await asyncio.sleep(seconds)
        # Only here, before the outbox is read again: a delivery that ends during a read may still be in it.
        for address, task in list(self._under_way.items()):
            if task.done():
                self._under_way.pop(address).result()

    async def _deliver(self, state: StateDatabase, letter: Letter, *, is_public: bool) -> None:
        sending = retrying(self._pause, _LONGEST_BACK_OFF, when=_may_pass, report=partial(self._failed, letter))
        # The address stays busy until this is written, however long the database is away, so it is not sent again.
        recording = retrying(self._pause, self._pause * 2)
        if not is_public:
            log.info("Announcement %d is dropped, since its problem is closed or deleted.", letter.id)
            await recording(discard, state, letter)
            return
        try:
            if await sending(self._try, letter, _Refusals()):
                await recording(discard, state, letter)
        except RefusedForGood as refusal:
            unreachable = refusal.unreachable
            if letter.is_dm and unreachable in (Unreachable.DELETED, Unreachable.NOT_ALLOWED):
                unreachable = Unreachable.DMS_CLOSED
            outcome = unreachable or "dropped"
            log.warning("Announcement %d was refused with code %d: %s.", letter.id, refusal.code, outcome)
            if unreachable:
                await recording(suspend, state, letter, unreachable.value)
            else:
                await recording(discard_blocked, state, letter)

    async def _try(self, letter: Letter, refusals: _Refusals) -> bool:
        """Sends once, and gives up on an address that alone has been refused for too long."""
        sent_before = self._sent[letter.is_dm]
        try:
            return await self._send(letter)
        except FailedForNow as failure:
            if failure.refusal_code is not None and refusals.is_hopeless(sent_before, self._sent[letter.is_dm]):
                raise RefusedForGood(failure.refusal_code, Unreachable.KEPT_REFUSING) from failure
            raise

    async def _send(self, letter: Letter) -> bool:
        """Whether it went. It does not if its problem was closed, its subscription removed or the lock given up."""
        channel_id = letter.channel_id
        if channel_id is None:
            async with self._opening_dms:
                if not await self._take_turn(letter):
                    return False
                async with asyncio.timeout(_SEND_SECONDS):
                    channel_id = await self._courier.open_dm(letter.owner_id)
        if not await self._take_turn(letter):
            return False
        async with asyncio.timeout(_SEND_SECONDS):
            await self._courier.post(channel_id, letter.content, letter.nonce)
        self._sent[letter.is_dm] += 1
        return True

    async def _take_turn(self, letter: Letter) -> bool:
        await self._pace.wait()
        return letter.id in self._cleared

    def _failed(self, letter: Letter, error: Exception) -> None:
        if isinstance(error, FailedForNow) and error.counts_towards_ban:
            self._pace.hold(1 / _REFUSALS_PER_SECOND)
        cause = str(error) if isinstance(error, FailedForNow) else type(error).__name__
        log.warning("Announcement %d will be sent again (%s).", letter.id, cause)


def _may_pass(error: Exception) -> bool:
    return isinstance(error, FailedForNow | TimeoutError)
