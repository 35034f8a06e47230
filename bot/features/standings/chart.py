"""What the picture of everyone's places shows. Named columns for every board are too wide for a table."""

from dataclasses import dataclass
from typing import ClassVar

from bot.core.text import distinct_names
from bot.features.standings.value import StandingsPage
from bot.render.charts.specs import Chart, fallback_name
from bot.render.phrases import chart_credit


@dataclass(frozen=True)
class PlaceGridRow:
    """One person's overall place, and their place on each board."""

    rank: int
    name: str
    fallback_name: str  # for when no installed font can draw the name
    places: tuple[int | None, ...]
    is_marked: bool


@dataclass(frozen=True)
class PlaceGrid(Chart):
    """A row for each person, and a column for each board."""

    boards: tuple[str, ...]
    rows: tuple[PlaceGridRow, ...]

    drawn_by: ClassVar[str] = "bot.features.standings.drawing:draw"


def places_chart(standings: StandingsPage) -> PlaceGrid:
    """The page's rows, with every board."""
    name_of = distinct_names([row.person for row in standings.rows])
    marked = standings.subject.person if standings.subject else None
    rows = tuple(
        PlaceGridRow(
            row.group_rank or row.rank, name_of[row.person], fallback_name(row.person), row.places, row.person == marked
        )
        for row in standings.rows
    )
    boards = tuple(map(standings.board_label, range(len(standings.boards))))
    lines = (f"#{row.rank} {row.name}: {', '.join(str(place or 'none') for place in row.places)}" for row in rows)
    return PlaceGrid(
        title=f"{standings.competition} · place on each board",
        alt=f"Places on {', '.join(boards)}. {'; '.join(lines)}",
        credit=chart_credit(standings.boards[0].board.problem),
        boards=boards,
        rows=rows,
    )
