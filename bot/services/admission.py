"""Keeps a burst of commands from holding up the event loop, and so Discord's acknowledgements."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from time import monotonic, perf_counter

from cachetools import LRUCache

from bot.core.errors import Busy
from bot.services.turns import Turns

# A reply that is built this quickly costs about as much as deferring it or turning it away.
CHEAP_SECONDS = 0.0015
# In cheap commands. Without this, a kind that had just stopped being cheap would fall to one command a round.
_ROOM_IN_A_ROUND = 16
MOST_OF_A_KIND = 400
LONGEST_WAIT = 30
ACKNOWLEDGING_SECONDS = 3  # what Discord allows
# Past this, commands are only told to try again, which is the quickest way to catch up.
MOST_UNACKNOWLEDGED = 1000
_MOST_KINDS = 256
_WEIGHT_OF_LATEST = 0.2


class Admission:
    """Decides when a command may start to build its reply.

    Cheap kinds of command go straight through, and so do as many others as fit in a few
    milliseconds for each round of the event loop. The rest start one at a time, and share the time
    equally.

    The newest of a kind goes first: it can still be answered in one request, while those that have
    waited are already deferred. Oldest first, a backlog would double everyone's requests, and so
    feed itself.
    """

    def __init__(self) -> None:
        self._turns = Turns(newest_first=True)
        self._costs: LRUCache[Hashable, float] = LRUCache(_MOST_KINDS)  # seconds, as a moving average
        self._latest: LRUCache[Hashable, float] = LRUCache(_MOST_KINDS)
        self._admitted = 0.0  # the cost of what has skipped the line in this round
        self.unacknowledged: OrderedDict[int, float] = OrderedDict()  # when each interaction arrived

    def arrived(self, interaction_id: int) -> None:
        """Notes an interaction that has yet to be acknowledged."""
        self.unacknowledged[interaction_id] = monotonic()

    def settled(self, interaction_id: int) -> None:
        """Notes that an interaction was acknowledged, or given up."""
        self.unacknowledged.pop(interaction_id, None)

    @property
    def is_swamped(self) -> bool:
        """Whether so many interactions wait that one more should be turned away.

        A request that hangs can outlive its interaction by minutes, and must not keep others out
        for that long.
        """
        waiting = self.unacknowledged
        while waiting and monotonic() - next(iter(waiting.values())) > ACKNOWLEDGING_SECONDS:
            waiting.popitem(last=False)
        return len(waiting) >= MOST_UNACKNOWLEDGED

    @asynccontextmanager
    async def building(self, kind: Hashable, longest_wait: float = LONGEST_WAIT) -> AsyncIterator[None]:
        """Waits for a turn if this kind is costly, and measures the block. Raises Busy.

        A block that waits for something is charged for whatever runs meanwhile, so in a rush it is
        never cheap.
        """
        if not self._may_start_now(kind):
            await self._wait(kind, longest_wait)
        started = perf_counter()
        try:
            yield
        finally:
            self._note_cost(kind, perf_counter() - started)

    def _note_cost(self, kind: Hashable, seconds: float) -> None:
        usual = self._costs.get(kind, seconds)
        # One pause, for the collector or another process, must not make a cheap kind wait in line.
        cost = min(seconds, self._latest.get(kind, seconds))
        self._latest[kind] = seconds
        self._costs[kind] = usual + (cost - usual) * _WEIGHT_OF_LATEST

    def _may_start_now(self, kind: Hashable) -> bool:
        cost = self._costs.get(kind)
        if cost is None:
            return False
        if cost < CHEAP_SECONDS:
            return True
        if self._admitted + cost >= _ROOM_IN_A_ROUND * CHEAP_SECONDS:
            return False
        if not self._admitted:
            asyncio.get_running_loop().call_soon(self._end_round)
        self._admitted += cost
        return True

    def _end_round(self) -> None:
        self._admitted = 0.0

    async def _wait(self, kind: Hashable, seconds: float) -> None:
        """Waits for a turn, which lasts until the caller next waits for something."""
        if self._turns.waiting(kind) >= MOST_OF_A_KIND:
            raise Busy
        try:
            async with asyncio.timeout(seconds):
                await self._turns.take(kind)
        except TimeoutError:
            raise Busy from None
        asyncio.get_running_loop().call_soon(self._turns.release)
