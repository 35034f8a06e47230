"""How much one person may ask for."""

import math
from collections import deque
from time import monotonic

from cachetools import TTLCache

from bot.core.errors import Mistake

_MOST_PEOPLE = 10_000


class Cooldown:
    """At most `uses` in any `seconds`, for each person."""

    def __init__(self, things: str, uses: int, seconds: int) -> None:
        self._things = things
        self._uses = uses
        self._seconds = seconds
        self._recent: TTLCache[int, deque[float]] = TTLCache(_MOST_PEOPLE, seconds)

    def spend(self, user_id: int) -> None:
        """Counts one use, or raises a Mistake that says how long to wait."""
        now = monotonic()
        recent = self._recent.get(user_id) or deque(maxlen=self._uses)
        is_full = len(recent) == self._uses
        wait = recent[0] + self._seconds - now if is_full else 0
        if wait > 0:
            raise Mistake(
                f"You are at the limit of {self._uses} {self._things} in {self._seconds} seconds. "
                f"Try again in {math.ceil(wait)} s."
            )
        recent.append(now)
        self._recent[user_id] = recent
