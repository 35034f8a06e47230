"""A board shape by shape: the fastest time on each, one person's time, and the limit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.core.board import Board
from bot.core.model import Place, Problem
from bot.core.rule import SHORTEST_MEASUREMENT
from bot.core.shapes import Spec, Timing, by_shape
from bot.core.speed_of_light import benchmarked_shapes, combine, shape_limits


@dataclass(frozen=True)
class ShapeBest:
    spec: Spec
    limit: float | None
    own: float | None = None
    fastest: float | None = None
    holder: Place | None = None


@dataclass(frozen=True)
class Gain:
    """What closing the gap on one shape would do."""

    index: int
    is_to_limit: bool  # rather than to the fastest time
    ratio: float
    score: float | None


@dataclass(frozen=True)
class ShapeBests:
    problem: Problem
    shapes: Sequence[ShapeBest]
    is_complete: bool  # these are all the shapes that a score is made of

    @classmethod
    def of(cls, board: Board, field: Mapping[Place, Sequence[Timing]], own: Sequence[Timing]) -> "ShapeBests":
        """`field` is whose times may be compared, best first. It is empty while those are hidden."""
        listed = benchmarked_shapes(board.problem)
        # Shapes get dropped during a competition, so the latest run knows best which there are.
        latest_first = [field[place] for place in sorted(field, key=lambda each: each.attempt.time, reverse=True)]
        runs = [run for run in (*latest_first, own) if run]
        model = next((run for run in runs if len(run) == len(listed)), runs[0] if runs else ())
        keys = list(by_shape(model)) or [(spec, 1) for spec in listed]

        fastest: dict[tuple[Spec, int], tuple[float, Place]] = {}
        for place, timings in field.items():
            for key, mean in _means(timings).items():
                if key not in fastest or mean < fastest[key][0]:
                    fastest[key] = mean, place
        own_means = _means(own)
        limits = shape_limits(board.problem, board.gpu, [spec for spec, _ in keys])
        shapes = [
            ShapeBest(key[0], limit, own_means.get(key), *fastest.get(key, (None, None)))
            for key, limit in zip(keys, limits, strict=True)
        ]
        return cls(board.problem, shapes, is_complete=len(listed) in (0, len(shapes)))

    @property
    def best_of_each(self) -> float | None:
        """The score of a kernel that was the fastest on every shape."""
        return self._score([shape.fastest for shape in self.shapes])

    def most_to_gain(self) -> Gain | None:
        """By matching the fastest time or, for someone with nobody to match, the limit."""
        gains = self._gains(is_to_limit=False) or self._gains(is_to_limit=True)
        return min(gains, key=lambda gain: (gain.score or 0, -gain.ratio), default=None)

    def _gains(self, *, is_to_limit: bool) -> list[Gain]:
        own = [shape.own for shape in self.shapes]
        targets = [shape.limit if is_to_limit else shape.fastest for shape in self.shapes]
        gains = (
            Gain(index, is_to_limit, time / target, self._score([*own[:index], target, *own[index + 1 :]]))
            for index, (time, target) in enumerate(zip(own, targets, strict=True))
            if time and target and target < time
        )
        # Where only the last shape is ranked, the others have nothing to give.
        score = self._score(own)
        return [gain for gain in gains if score is None or gain.score != score]

    def _score(self, times: Sequence[float | None]) -> float | None:
        known = [time for time in times if time]
        return combine(self.problem, known) if self.is_complete and len(known) == len(times) else None


def _means(timings: Sequence[Timing]) -> dict[tuple[Spec, int], float]:
    return {key: timing.mean for key, timing in by_shape(timings).items() if timing.mean >= SHORTEST_MEASUREMENT}
