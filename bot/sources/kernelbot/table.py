"""The copy of one table: rows sorted by id, replaced a range at a time, and compared by checksum."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from bot.core.model import LARGEST_ID
from bot.core.rows import Rows, between

BLOCK = 8192
# For each block of ids: how many rows, and the sum of their checksums.
Checksums: TypeAlias = Mapping[int, tuple[int, int]]


class MirroredTable:
    """Rows sorted by id. `rows` is replaced and never changed, so a snapshot may keep it."""

    def __init__(self, layout: np.dtype[np.void], checksum_column: str) -> None:
        self.rows: Rows = np.zeros(0, layout)
        self._checksum_column = checksum_column

    @property
    def last_id(self) -> int:
        return int(self.rows["id"][-1]) if len(self.rows) else 0

    def with_ids(self, ids: ArrayLike) -> Rows:
        """The rows that have these ids, once each."""
        wanted = np.unique(np.asarray(ids, np.int32))
        positions = self.rows["id"].searchsorted(wanted)
        found = self.rows.take(positions[positions < len(self.rows)])
        return found.compress(found["id"] == wanted[: len(found)])

    def replace(self, low: int, high: int, new: Rows) -> Rows:
        """Makes `new` the rows from `low` to `high`. Returns those that came, went or changed."""
        span = between(self.rows, low, high)
        old = self.rows[span]
        if np.array_equal(old, new):
            return new[:0]
        parts = (self.rows[: span.start], new, self.rows[span.stop :])
        # The type is named, or numpy would drop its padding.
        self.rows = new if len(old) == len(self.rows) else np.concatenate(parts, dtype=new.dtype)
        if not len(old) or not len(new):
            return new if len(new) else old
        _, in_old, in_new = np.intersect1d(old["id"], new["id"], assume_unique=True, return_indices=True)
        same = old.take(in_old) == new.take(in_new)
        return np.concatenate((np.delete(old, in_old[same]), np.delete(new, in_new[same])))

    def checksums(self, only: ArrayLike | None = None) -> Checksums:
        """By block, of all rows or `only` of those with these ids."""
        rows = self.rows if only is None else self.with_ids(only)
        if not len(rows):
            return {}
        blocks = rows["id"] // BLOCK
        starts = np.concatenate(([0], np.flatnonzero(np.diff(blocks)) + 1))
        counts = np.diff(starts, append=len(rows))
        totals = np.add.reduceat(rows[self._checksum_column], starts, dtype=np.int64)
        return dict(zip(blocks[starts].tolist(), zip(counts.tolist(), totals.tolist(), strict=True), strict=True))


def differing_ranges(ours: Checksums, theirs: Checksums) -> Iterator[tuple[int, int]]:
    """The id ranges to read again, with neighbouring blocks joined."""
    blocks = sorted(block for block in {*ours, *theirs} if ours.get(block) != theirs.get(block))
    for _, numbered in groupby(enumerate(blocks), key=lambda pair: pair[1] - pair[0]):
        neighbours = [block for _, block in numbered]
        yield neighbours[0] * BLOCK, min((neighbours[-1] + 1) * BLOCK - 1, LARGEST_ID)
