"""Which tags go with fast entries on a board, and how one spread. Pure functions of what `visit.code` gives."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean, median
from typing import NamedTuple

from bot.core.model import Problem
from bot.core.shown import Entry
from bot.services.findings import TAGS, TOP, TagTally

FEWEST_TO_TELL = 8  # entries that could be read
_FEWEST_IN_TOP, _FEWEST_USERS = 3, 2
_CLEAR = 2.0  # standard deviations, which a tag dealt out at random passes about 1 time in 30


class Sample(NamedTuple):
    """One person's time, and what their file uses."""

    seconds: float
    tags: frozenset[str]


@dataclass(frozen=True)
class TagContrast:
    """A board's entries with one tag, against those without. It shows no cause."""

    tag: str
    top_users: int
    other_users: int
    median_with: float  # seconds
    median_without: float | None  # None where all use it
    strength: float  # how far its users are ahead of a random pick, in standard deviations; below 0 is behind

    @property
    def users(self) -> int:
        return self.top_users + self.other_users


@dataclass(frozen=True)
class Separation:
    """What sets a board's top, which is its fastest quarter, apart from the rest."""

    top_count: int
    other_count: int
    contrasts: tuple[TagContrast, ...]  # of every tag in use, the strongest first

    @property
    def count(self) -> int:
        return self.top_count + self.other_count

    @property
    def is_too_small(self) -> bool:
        return self.count < FEWEST_TO_TELL

    @property
    def faster(self) -> tuple[TagContrast, ...]:
        """The tags that clearly go with fast entries. There are none on a board that is too small."""
        if self.is_too_small:
            return ()
        return tuple(
            each
            for each in self.contrasts
            if each.strength >= _CLEAR
            and each.top_users >= _FEWEST_USERS
            and each.top_users * self.other_count > each.other_users * self.top_count
        )


def top_size(count: int) -> int:
    """How many of a board's entries are its top."""
    return min(max(count // 4, _FEWEST_IN_TOP), TOP, count)


def samples_of(tally: TagTally) -> list[Sample]:
    """The final bests whose code could be read."""
    return [Sample(each.place.attempt.score, each.tags) for each in tally.entrants if each.tags is not None]


def separation(samples: Iterable[Sample]) -> Separation:
    """Sets each tag's users against the others by place, as a log-rank test does: first places weigh most."""
    ordered = sorted(samples, key=lambda sample: sample.seconds)
    top_count = top_size(len(ordered))
    weights = _place_weights(ordered)
    contrasts = []
    for tag in TAGS:
        users = [position for position, sample in enumerate(ordered) if tag in sample.tags]
        if not users:
            continue
        without = [sample.seconds for sample in ordered if tag not in sample.tags]
        top_users = sum(position < top_count for position in users)
        contrast = TagContrast(
            tag=tag,
            top_users=top_users,
            other_users=len(users) - top_users,
            median_with=median(ordered[position].seconds for position in users),
            median_without=median(without) if without else None,
            strength=_strength(users, weights),
        )
        contrasts.append(contrast)
    contrasts.sort(key=lambda each: -each.strength)
    return Separation(top_count, len(ordered) - top_count, tuple(contrasts))


def _place_weights(ordered: Sequence[Sample]) -> list[float]:
    """Savage's scores. Equal times share theirs, so that the order of a tie decides nothing."""
    scores = list(accumulate(1 / place for place in range(len(ordered), 0, -1)))[::-1]
    by_time: dict[float, list[float]] = {}
    for sample, score in zip(ordered, scores, strict=True):
        by_time.setdefault(sample.seconds, []).append(score)
    return [fmean(by_time[sample.seconds]) - 1 for sample in ordered]


def _strength(users: Sequence[int], weights: Sequence[float]) -> float:
    others = len(weights) - len(users)
    if not others or weights[0] == weights[-1]:
        return 0.0
    variance = fmean(weight * weight for weight in weights) * len(users) * others / (len(weights) - 1)
    return sum(weights[position] for position in users) / math.sqrt(variance)


def spread(tally: TagTally, tag: str, problem: Problem) -> tuple[Entry, ...]:
    """Each person's first open personal best with this tag, the earliest first. It takes a full tally."""
    return tuple(Entry.of(attempt, problem) for attempt in tally.adoptions.get(tag, ()))
