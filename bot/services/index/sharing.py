"""The rules for when files count as sharing code. They work on fingerprints alone."""

from collections.abc import Iterable, Sequence

import numpy as np

from bot.core.rows import Mask
from bot.kernels.fingerprints import Prints

# One fingerprint stands for about 8 tokens. docs/code-index.md measures these limits on real files.
FEWEST_SHARED = 16
# Short solutions to one problem are often alike by chance, so a few fingerprints count only as most of a file.
_FEWEST_AS_A_PART, _MOST_OF_A_FILE = 32, 0.6
LEAST_SHARE = 0.3
LEAST_SHARE_IN_FAMILY = 0.5
_FEWEST_FOR_COMMON = 5  # people
_COMMON_SHARE = 1 / 3
_HOLDERS_TRIED = 3


def pooled(prints: Iterable[Prints]) -> Prints:
    """Those that are in any of these."""
    return np.unique(np.concatenate([np.zeros(0, np.int32), *prints]))


def without(prints: Prints, starter: Prints) -> Prints:
    """A file's own code."""
    return prints[~_are_in(prints, starter)]


def common(by_person: Sequence[Prints]) -> Prints:
    """What so many people have that it is taken for starter code."""
    prints, people = np.unique(np.concatenate([np.zeros(0, np.int32), *by_person]), return_counts=True)
    return prints[people >= max(_FEWEST_FOR_COMMON, len(by_person) * _COMMON_SHARE)]


def share_of(prints: Prints, other: Prints) -> float:
    """How much of `prints` is in `other`. It is 0 where they share no more than any two files might."""
    shared = int(np.count_nonzero(_are_in(prints, other)))
    if shared < FEWEST_SHARED or shared < min(_FEWEST_AS_A_PART, len(prints) * _MOST_OF_A_FILE):
        return 0.0
    return shared / len(prints)


def links(files: Sequence[Prints]) -> list[tuple[int, int, float]]:
    """Pairs of positions that belong to one family, with their share.

    A file is compared only with the few that were the first in the list to have most of its fingerprints.
    """
    if not files:
        return []
    owners = np.repeat(np.arange(len(files)), [len(each) for each in files])
    prints, firsts = np.unique(np.concatenate(files), return_index=True)
    first_holders = owners[firsts]
    found = []
    for position, file in enumerate(files):
        holders = first_holders[prints.searchsorted(file)]
        others, counts = np.unique(holders[holders != position], return_counts=True)
        for other in others[np.argsort(-counts, kind="stable")[:_HOLDERS_TRIED]].tolist():
            share = share_of(*sorted((file, files[other]), key=len))
            if share >= LEAST_SHARE_IN_FAMILY:
                found.append((position, other, share))
    return found


def groups(pairs: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The positions that pairs join, directly or not, all in order."""
    group_of: dict[int, list[int]] = {}
    for pair in pairs:
        smaller, larger = sorted((group_of.setdefault(each, [each]) for each in pair), key=len)
        if smaller is not larger:
            larger += smaller
            group_of.update(dict.fromkeys(smaller, larger))
    return sorted(sorted(group) for position, group in group_of.items() if position == group[0])


def _are_in(prints: Prints, other: Prints) -> Mask:
    return other.searchsorted(prints, "right") > other.searchsorted(prints)
