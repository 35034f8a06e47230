"""Per-shape timings, and matching them between two runs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

# A shape's parameters, such as (("k", "7168"), ("m", "1024")), sorted, and never with the seed.
Spec: TypeAlias = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Timing:
    """How long one run took on one shape."""

    spec: Spec
    mean: float  # seconds
    error: float | None  # seconds either way; None where the run gives none


@dataclass(frozen=True)
class ShapePair:
    """One shape, as two runs timed it."""

    first: Timing
    second: Timing

    @property
    def speed_up(self) -> float:
        """Above 1 where the second is faster."""
        return self.first.mean / self.second.mean

    @property
    def is_noise(self) -> bool:
        """Whether the two error bars touch."""
        return abs(self.first.mean - self.second.mean) <= (self.first.error or 0) + (self.second.error or 0)


@lru_cache(maxsize=512)
def parse_spec(text: str) -> Spec:
    """Reads `k: 7168; m: 1024; seed: 8135`."""
    parts = (part.partition(":") for part in text.split(";") if part.strip() and "seed" not in part.lower())
    return tuple(sorted((key.strip(), value.strip()) for key, _, value in parts))


def parse_timings(result: Mapping[str, object]) -> tuple[Timing, ...]:
    """The usable timings among a run's `benchmark.N.*` keys, in the order they ran."""
    numbers = sorted({int(key.split(".")[1]) for key in result})
    timings = []
    for number in numbers:
        spec = result.get(f"benchmark.{number}.spec")
        mean = _seconds(result.get(f"benchmark.{number}.mean"))
        if mean:
            error = _seconds(result.get(f"benchmark.{number}.err"))
            timings.append(Timing(parse_spec(spec) if isinstance(spec, str) else (), mean, error))
    return tuple(timings)


def match_shapes(first: Sequence[Timing], second: Sequence[Timing]) -> list[ShapePair]:
    """The shapes that both runs timed.

    They pair by spec, since shapes get dropped during a competition. Repeats of a spec pair up in order.
    """
    before, after = by_shape(first), by_shape(second)
    return [ShapePair(before[key], timing) for key, timing in after.items() if key in before and timing.spec]


def by_shape(timings: Sequence[Timing]) -> dict[tuple[Spec, int], Timing]:
    """Keyed by spec, and by which repeat of that spec it is."""
    seen: Counter[Spec] = Counter()
    keyed = {}
    for timing in timings:
        seen[timing.spec] += 1
        keyed[timing.spec, seen[timing.spec]] = timing
    return keyed


def _seconds(nanoseconds: object) -> float | None:
    try:
        value = float(str(nanoseconds))
    except ValueError:
        return None
    is_plausible = value == 0 or 1e-6 < value < 1e18  # which no infinity or NaN is
    return value / 1e9 if is_plausible else None
