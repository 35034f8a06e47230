"""What the chart of /shapes shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from bot.core.text import display_name
from bot.features.shapes.value import BoardShapes, ShapeBest
from bot.render.charts.specs import Chart
from bot.render.numbers import times
from bot.render.phrases import board_caption, chart_credit
from bot.render.shapes import ShapeNames


@dataclass(frozen=True)
class GapRow:
    """One shape's times, as multiples of the same one of them."""

    name: str
    limit: float | None
    fastest: float | None
    own: float | None
    text: str
    holder: str  # who is fastest


@dataclass(frozen=True)
class ShapeGaps(Chart):
    """A row of dots for each shape."""

    heading: str  # over the shapes' names
    axis: str
    column: str  # what the rows' texts are
    own_name: str
    own_fallback: str  # for when no installed font can draw the name
    rows: tuple[GapRow, ...]

    drawn_by: ClassVar[str] = "bot.features.shapes.drawing:draw"


def gaps_chart(value: BoardShapes, shapes: Sequence[ShapeBest], names: ShapeNames) -> ShapeGaps | None:
    """Shows times as multiples of the limit or, where a shape has none, of the fastest. None if there is no gap."""
    is_to_limit = all(shape.limit_seconds for shape in shapes) or not any(shape.fastest_seconds for shape in shapes)
    rows = []
    for shape, name in zip(shapes, names.cells, strict=True):
        base = shape.limit_seconds if is_to_limit else shape.fastest_seconds
        if base:
            rows.append(_row(name, shape, base))
    if not any(row.text for row in rows):
        return None

    is_against_fastest = any(row.own for row in rows) and any(row.fastest for row in rows)
    column = "slower than the fastest" if is_against_fastest else "slower than the speed of light"
    title = f"By shape · {board_caption(value.board)}"
    gaps = ", ".join(f"{row.name} {row.text}" for row in rows if row.text)
    if is_against_fastest:
        rows = [row if row.own else replace(row, text="") for row in rows]
    subject = value.subject
    return ShapeGaps(
        title=title,
        alt=f"Dot chart. {title}, {column}: {gaps}",
        credit=chart_credit(value.board.problem),
        heading=names.heading,
        axis="time ÷ the speed of light" if is_to_limit else "time ÷ the fastest time",
        column=column,
        own_name=display_name(subject.person) if subject else "",
        own_fallback=f"#{subject.best.rank}" if subject and subject.best else "",
        rows=tuple(rows),
    )


def _row(name: str, shape: ShapeBest, base: float) -> GapRow:
    def multiple(seconds: float | None) -> float | None:
        return seconds / base if seconds else None

    limit = multiple(shape.limit_seconds)
    fastest = multiple(shape.fastest_seconds)
    own = multiple(shape.own_seconds)
    holder = display_name(shape.holder.person) if shape.holder else ""
    return GapRow(name, limit, fastest, own, _gap_text(limit, fastest, own), holder)


def _gap_text(limit: float | None, fastest: float | None, own: float | None) -> str:
    if own and fastest:
        return "fastest" if own <= fastest else times(own / fastest)
    time = own or fastest
    return times(time / limit) if time and limit else ""
