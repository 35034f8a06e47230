"""The chart of /compare: a bar for each shape's speed-up."""

from dataclasses import dataclass
from typing import ClassVar

from bot.render.charts.specs import Chart


@dataclass(frozen=True)
class Bar:
    """One shape."""

    name: str
    ratio: float  # above 1 is faster
    text: str  # the ratio, as the table gives it
    is_noise: bool


@dataclass(frozen=True)
class SpeedUps(Chart):
    """How much faster the second submission is on each shape that both ran."""

    heading: str  # above the shapes' names
    bars: tuple[Bar, ...]

    drawn_by: ClassVar[str] = "bot.features.compare.drawing:draw"
