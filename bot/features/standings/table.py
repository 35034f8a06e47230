"""The table of /standings: a total, a name, and a place on each board that fits."""

from collections.abc import Sequence
from string import ascii_uppercase

from bot.core.text import distinct_names
from bot.features.standings.value import MethodName, StandingsPage
from bot.render.blocks import room_for_names, table

_LEAST_NAME, _MOST_NAME = 10, 18  # columns
_TOTAL_HEADINGS = {MethodName.MEAN_RANK: "Mean", MethodName.SPEED_OF_LIGHT: "%"}


def standings_table(standings: StandingsPage) -> tuple[str, range]:
    """The table, and the indexes of the boards in it.

    The name comes before the places, so that a narrow phone wraps the least.
    """
    first = standings.request.first_board
    if not 0 <= first < len(standings.boards):
        first = 0
    before = _ranks_and_totals(standings)
    places = [_places_on(index, standings) for index in range(first, len(standings.boards))]
    while len(places) > 1 and room_for_names([*before, *places]) < _LEAST_NAME:
        places.pop()

    people = [row.person for row in standings.rows]
    name_of = distinct_names(people)
    names = ["Name", *(name_of[person] for person in people)]
    heading, *rows = zip(*before, names, *places, strict=True)
    text = table(heading, rows, after=len(places), gap=1, widest_name=_MOST_NAME)
    return text, range(first, first + len(places))


def board_letter(index: int) -> str:
    """What stands for a board in the table's heading."""
    return ascii_uppercase[index]


def decimals_for(method: MethodName, totals: Sequence[float]) -> int:
    """Points get only the decimals that they need, and means always two."""
    if method in (MethodName.PLACE_POINTS, MethodName.PODIUM_POINTS):
        for decimals in (0, 1):
            if all(round(total, decimals) == total for total in totals):
                return decimals
    return 2


def _ranks_and_totals(standings: StandingsPage) -> list[list[str]]:
    rows = standings.rows
    marked = standings.subject.person if standings.subject else None
    marks = ["", *("›" if row.person == marked else "" for row in rows)]
    method = standings.method.name
    decimals = decimals_for(method, [row.total for row in rows])
    totals = [_TOTAL_HEADINGS.get(method, "Pts"), *(f"{row.total:.{decimals}f}" for row in rows)]
    ranks = [str(row.rank) for row in rows]
    if standings.ranked_in_group is None:
        return [marks, ["#", *ranks], totals]
    return [marks, ["#", *(str(row.group_rank) for row in rows)], ["All", *ranks], totals]


def _places_on(index: int, standings: StandingsPage) -> list[str]:
    return [board_letter(index), *(str(row.places[index] or "–").rjust(2) for row in standings.rows)]
