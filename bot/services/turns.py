"""Sharing one thing fairly: the worker among people, and the event loop among commands."""

import asyncio
from collections import deque
from collections.abc import Hashable
from time import perf_counter


class Turns:
    """A lock that goes next to whichever party has held it least, so that a costly one cannot crowd out the rest."""

    def __init__(self, *, newest_first: bool = False) -> None:
        """`newest_first` is the order among the waiters of one party."""
        self._newest_first = newest_first
        self._waiting: dict[Hashable, deque[asyncio.Future[None]]] = {}
        self._used: dict[Hashable, float] = {}  # seconds, since the lock was last free
        self._holder: tuple[Hashable, float] | None = None  # and since when
        self._level = 0.0  # where a newcomer starts: time spent away earns no credit

    def waiting(self, party: Hashable) -> int:
        """How many of this party wait for a turn."""
        return len(self._waiting.get(party, ()))

    async def take(self, party: Hashable) -> None:
        """Waits until it is this party's turn, which lasts until `release`."""
        self._used[party] = max(self._used.get(party, 0), self._level)
        if self._holder is None:
            self._holder = (party, perf_counter())
            return
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(party, deque()).append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.release()
            raise

    def release(self) -> None:
        """Ends the turn, and gives the next to the party that has had least time."""
        assert self._holder is not None
        party, since = self._holder
        self._used[party] += perf_counter() - since
        while self._waiting:
            party = min(self._waiting, key=self._used.__getitem__)
            queue = self._waiting[party]
            turn = queue.pop() if self._newest_first else queue.popleft()
            if not queue:
                del self._waiting[party]
            if not turn.cancelled():
                self._holder = (party, perf_counter())
                self._level = self._used[party]
                turn.set_result(None)
                return
        self._holder = None
        self._level = 0.0
        self._used.clear()
