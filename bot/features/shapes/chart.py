"""What the chart of /shapes shows."""

from dataclasses import dataclass
from typing import ClassVar

from bot.render.charts.specs import Chart


@dataclass(frozen=True)
class GapRow:
    """One shape's times, as multiples of the same one of them."""

    name: str
    limit: float | None
    fastest: float | None
    own: float | None
    text: str


@dataclass(frozen=True)
class ShapeGaps(Chart):
    heading: str
    axis: str
    column: str  # what the rows' texts are
    own_name: str
    own_fallback: str  # for when no installed font can draw the name
    rows: tuple[GapRow, ...]

    drawn_by: ClassVar[str] = "bot.features.shapes.drawing:draw"
