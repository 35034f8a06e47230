"""What a chart shows, as plain values that can be hashed for the cache and sent to the worker."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar, TypeAlias

from bot.core.model import Attempt, Person
from bot.core.text import display_name

MOST_SERIES = 6
# (seconds since 1970, score)
Points: TypeAlias = tuple[tuple[float, float], ...]


def points(attempts: Iterable[Attempt]) -> Points:
    return tuple((attempt.time.timestamp(), attempt.score) for attempt in attempts)


def fallback_name(person: Person) -> str:
    return display_name(Person(person.id, ""))


@dataclass(frozen=True)
class Chart:
    drawn_by: ClassVar[str]
    title: str
    alt: str
    credit: str


@dataclass(frozen=True)
class Series:
    name: str
    fallback_name: str  # for when no installed font can draw the name
    dots: Points
    steps: Points = ()
    failures: tuple[float, ...] = ()


@dataclass(frozen=True)
class Timeline(Chart):
    drawn_by = "bot.render.charts.timeline:draw"
    series: tuple[Series, ...]
    record: Points
    leads: tuple[tuple[float, int], ...]  # from when, and which series
    deadline: datetime | None
    until: datetime | None = None  # for a chart of the record alone: how long the last one has stood


@dataclass(frozen=True)
class Bar:
    name: str
    ratio: float
    text: str
    is_noise: bool


@dataclass(frozen=True)
class SpeedUps(Chart):
    drawn_by = "bot.render.charts.speed_ups:draw"
    heading: str
    bars: tuple[Bar, ...]
