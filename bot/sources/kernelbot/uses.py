"""Where a code file's submissions can be, so that the code rule finds them by primary key. No index does.

This only says where to look. Any id that is not known to hold other code is a candidate, so a submission that
is new, or that commits after later ones, is always found.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bot.core.rows import Rows

# Past this, the server would scan anyway.
MOST_CANDIDATES = 6_000


@dataclass(frozen=True)
class Candidates:
    """The submissions to look at: `ids`, and every id outside `first` to `last`.

    With no `ids`, every submission.
    """

    ids: list[int] | None = None
    first: int = 0
    last: int = 0


class CodeUses:
    """Which submission has which code, as far as that is known."""

    def __init__(self, ids: ArrayLike, code_ids: ArrayLike, first: int, last: int, unseen: ArrayLike = ()) -> None:
        """From `first` to `last`, only these submissions and the `unseen` have the code that will be asked about."""
        self._ids = np.asarray(ids, np.int32)
        self._code_ids = np.ascontiguousarray(code_ids, np.int32)
        self._first, self._last = first, last
        self._unseen = np.asarray(unseen, np.int32)

    @classmethod
    def of(cls, submissions: Rows) -> "CodeUses | None":
        """From a copy of the table, however old. None if it has too many gaps to be of use."""
        ids = submissions["id"]
        if not len(ids):
            return None
        first, last = int(ids[0]), int(ids[-1])
        if last - first + 1 - len(ids) > MOST_CANDIDATES:
            return None
        seen = np.zeros(last - first + 1, np.bool_)
        seen[ids - first] = True
        return cls(ids, submissions["code_id"], first, last, np.flatnonzero(~seen) + first)

    def candidates(self, code_ids: Sequence[int]) -> Candidates:
        """The submissions that can have any of this code."""
        # For a few ids, that kind compares with each in turn, which is the quickest.
        is_wanted = np.isin(self._code_ids, np.array(code_ids, np.int32), kind="sort" if len(code_ids) < 8 else None)
        known = self._ids[is_wanted.nonzero()]
        if len(known) + len(self._unseen) > MOST_CANDIDATES:
            return Candidates()
        return Candidates([*known.tolist(), *self._unseen.tolist()], self._first, self._last)
