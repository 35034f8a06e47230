"""What a chart shows, as plain values that can be hashed for the cache and sent to the worker."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b
from pkgutil import resolve_name
from typing import ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bot.core.model import Attempt, Person
from bot.core.rows import Rows
from bot.core.text import clip, display_name, plain

MOST_SERIES = 6
LEGEND_NAME_LIMIT = 16
_MARKER_SIGNS = "●■◆▼✚⬢"  # style.MARKERS, as text
_LAST_CYRILLIC = "\u045f"  # matplotlib's own font has the Latin, Greek and Cyrillic letters

Floats: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True, repr=False)
class Packed:
    """Floats as bytes, which are hashed and sent to the worker without a Python object for each."""

    data: bytes

    def __repr__(self) -> str:
        return f"Packed({blake2b(self.data, digest_size=16).hexdigest()})"


# (seconds since 1970, score)
Points: TypeAlias = tuple[tuple[float, float], ...] | Packed
Moments: TypeAlias = tuple[float, ...] | Packed


def points(attempts: Iterable[Attempt]) -> Points:
    """When each attempt was sent, and its score."""
    return tuple((attempt.time.timestamp(), attempt.score) for attempt in attempts)


def packed_points(attempts: Rows) -> Packed:
    """The same as `points`, for where there may be thousands."""
    return Packed(np.column_stack((attempts["time"] / 1e6, attempts["score"])).tobytes())


def packed_moments(attempts: Rows) -> Packed:
    """When each attempt was sent."""
    return Packed((attempts["time"] / 1e6).tobytes())


def unpacked(values: Points | Moments) -> Floats:
    """The values as an array. It has one dimension, so points alternate between time and score."""
    return np.frombuffer(values.data) if isinstance(values, Packed) else np.array(values, np.float64).ravel()


def coarse(moment: datetime) -> datetime:
    """Back to a round ten minutes, so that a cached chart lasts that long."""
    return moment.replace(minute=moment.minute // 10 * 10, second=0, microsecond=0)


def fallback_name(person: Person) -> str:
    """What to call someone whose name no font can draw."""
    return display_name(Person(person.id, ""))


@dataclass(frozen=True)
class Chart:
    """What every chart has. A subclass adds its data, and says what draws it."""

    title: str
    alt: str
    credit: str

    # The function that draws it, as `module:name`. Named and not imported, so that only the worker loads matplotlib.
    drawn_by: ClassVar[str]

    def draw(self) -> bytes:
        """A PNG."""
        picture: bytes = resolve_name(self.drawn_by)(self)
        return picture


@dataclass(frozen=True)
class Series:
    """One person's marks on a timeline."""

    name: str
    fallback_name: str  # for when no installed font can draw the name
    dots: Points
    steps: Points = ()
    failures: Moments = ()


def legend_key(series: Sequence[Series]) -> str:
    """Markdown that says whose marker is which, for the names that a legend may have to change."""
    unsure = [
        f"{sign} is {plain(each.name)}"
        for sign, each in zip(_MARKER_SIGNS, series, strict=False)
        if max(each.name) > _LAST_CYRILLIC or clip(each.name, LEGEND_NAME_LIMIT) != each.name
    ]
    return f"In the chart, {', '.join(unsure)}" if unsure else ""


@dataclass(frozen=True)
class Timeline(Chart):
    """Scores over time."""

    series: tuple[Series, ...]
    record: Points
    leads: tuple[tuple[float, int], ...]  # from when, and which series
    deadline: datetime | None
    until: datetime | None = None  # for a chart of the record alone: how long the last one has stood
    since: datetime | None = None  # zooms in on what came after
    now: datetime | None = None  # nothing is drawn past it
    speed_of_light: float | None = None

    drawn_by: ClassVar[str] = "bot.render.charts.timeline:draw"
