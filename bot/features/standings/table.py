"""The table of /standings: each person's place and total. Their places on the boards are a picture."""

from collections.abc import Sequence

from bot.core.text import distinct_names
from bot.features.standings.value import MethodName, StandingsPage
from bot.render.blocks import table

_TOTAL_HEADINGS = {MethodName.MEAN_RANK: "Mean place", MethodName.SPEED_OF_LIGHT: "Score"}


def standings_table(standings: StandingsPage) -> str:
    """The page's rows. A group's have the place among everyone too."""
    rows = standings.rows
    marked = standings.subject.person if standings.subject else None
    method = standings.method.name
    columns = [
        ["", *("›" if row.person == marked else "" for row in rows)],
        ["#", *(str(row.group_rank or row.rank) for row in rows)],
    ]
    total_heading = _TOTAL_HEADINGS.get(method, "Points")
    if standings.ranked_in_group is not None:
        columns.append(["Overall", *(f"#{row.rank}" for row in rows)])
        total_heading = total_heading.removesuffix(" place")
    columns.append([total_heading, *total_cells(method, [row.total for row in rows])])
    name_of = distinct_names([row.person for row in rows])
    columns.append(["Name", *(name_of[row.person] for row in rows)])
    heading, *cells = zip(*columns, strict=True)
    return table(heading, cells)


def total_cells(method: MethodName, totals: Sequence[float]) -> list[str]:
    """Totals with the same decimals: only those that points need, and for means always two."""
    decimals = 2
    if method in (MethodName.PLACE_POINTS, MethodName.PODIUM_POINTS):
        decimals = next((each for each in (0, 1) if all(round(total, each) == total for total in totals)), 2)
    sign = "%" if method is MethodName.SPEED_OF_LIGHT else ""
    return [f"{total:,.{decimals}f}{sign}" for total in totals]
