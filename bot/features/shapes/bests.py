"""A board shape by shape: the fastest time on each, one person's time, and the limit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from bot.core.board import Board
from bot.core.model import Place, Problem
from bot.core.rule import SHORTEST_MEASUREMENT
from bot.core.shapes import Spec, Timing, by_shape
from bot.core.shown import RankedEntry
from bot.core.speed_of_light import benchmarked_shapes, combine, shape_limits
from bot.features.shapes.value import ShapeBest, ShapeGain

_ShapeKey: TypeAlias = tuple[Spec, int]  # a run may time one shape more than once
TimingsByPlace: TypeAlias = Mapping[Place, Sequence[Timing]]


@dataclass(frozen=True)
class ShapeBests:
    """The times on every shape of a board, and the scores that follow from them."""

    problem: Problem
    shapes: tuple[ShapeBest, ...]
    is_complete: bool  # these are all the shapes that a score is made of

    @classmethod
    def of(cls, board: Board, compared: TimingsByPlace, own: Sequence[Timing]) -> "ShapeBests":
        """Finds the fastest among `compared`, which goes best first and is empty while those times are hidden."""
        listed = benchmarked_shapes(board.problem)
        keys = _current_shapes(listed, compared, own)
        limits = shape_limits(board.problem, board.gpu, [spec for spec, _ in keys])
        own_means = _means(own)
        fastest = _fastest(compared)

        shapes = []
        for key, limit in zip(keys, limits, strict=True):
            seconds, place = fastest.get(key, (None, None))
            holder = RankedEntry.at(place, board.problem) if place else None
            shapes.append(ShapeBest(key[0], limit, own_means.get(key), seconds, holder))
        return cls(board.problem, tuple(shapes), is_complete=len(listed) in (0, len(shapes)))

    @property
    def best_of_each(self) -> float | None:
        """The score of a kernel that was the fastest on every shape."""
        return self._score([shape.fastest_seconds for shape in self.shapes])

    def most_to_gain(self) -> ShapeGain | None:
        """The shape on which matching the fastest time helps most or, for someone with nobody to match, the limit."""
        gains = self._gains(is_to_limit=False) or self._gains(is_to_limit=True)
        return min(gains, key=lambda gain: (gain.seconds or 0, -gain.ratio), default=None)

    def _gains(self, *, is_to_limit: bool) -> list[ShapeGain]:
        own = [shape.own_seconds for shape in self.shapes]
        gains = []
        for index, shape in enumerate(self.shapes):
            target = shape.limit_seconds if is_to_limit else shape.fastest_seconds
            if shape.own_seconds and target and target < shape.own_seconds:
                improved = [*own[:index], target, *own[index + 1 :]]
                gains.append(ShapeGain(index, is_to_limit, shape.own_seconds / target, self._score(improved)))
        # Where only the last shape is ranked, the others have nothing to give.
        score = self._score(own)
        return [gain for gain in gains if score is None or gain.seconds != score]

    def _score(self, times: Sequence[float | None]) -> float | None:
        known = [time for time in times if time]
        if not self.is_complete or len(known) < len(times):
            return None
        return combine(self.problem, known)


def _current_shapes(listed: Sequence[Spec], compared: TimingsByPlace, own: Sequence[Timing]) -> list[_ShapeKey]:
    """Shapes get dropped during a competition, so the latest run knows best which there are."""
    latest_first = sorted(compared, key=lambda place: place.attempt.time, reverse=True)
    runs = [run for run in (*(compared[place] for place in latest_first), own) if run]
    if not runs:
        return [(spec, 1) for spec in listed]
    with_every_listed = (run for run in runs if len(run) == len(listed))
    return list(by_shape(next(with_every_listed, runs[0])))


def _fastest(compared: TimingsByPlace) -> dict[_ShapeKey, tuple[float, Place]]:
    """Each shape's best time and who has it. Of equal times, the better place keeps it."""
    fastest: dict[_ShapeKey, tuple[float, Place]] = {}
    for place, timings in compared.items():
        for key, mean in _means(timings).items():
            if key not in fastest or mean < fastest[key][0]:
                fastest[key] = mean, place
    return fastest


def _means(timings: Sequence[Timing]) -> dict[_ShapeKey, float]:
    return {key: timing.mean for key, timing in by_shape(timings).items() if timing.mean >= SHORTEST_MEASUREMENT}
