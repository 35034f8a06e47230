"""The table of a ranking, for /top, /progress and announcements."""

from collections.abc import Sequence
from typing import TypeAlias

from bot.core.model import Person
from bot.core.shown import RankedEntry
from bot.core.text import distinct_names, width
from bot.render.blocks import room_for_names, table
from bot.render.numbers import Unit, gap

Column: TypeAlias = list[str]  # a heading, then a cell for each row

LATE = "late"
_ROOMY_NAME, _SHORTEST_NAME = 12, 8


def ranking_table(
    rows: Sequence[RankedEntry],
    best: float,
    marked: Person | None = None,
    *,
    moves: Sequence[str] | None = None,
    official_ranks: Sequence[int] | None = None,
) -> str:
    """Each row's rank, time, gap to the `best` time, and name, with a mark on one person's rows.

    A late row says so in place of its gap. `moves` and `official_ranks` have a cell for each row,
    and take the place of the gaps. The official ranks give way where no name could be read.
    """
    unit = Unit.fitting(best)
    name_of = distinct_names([row.person for row in rows])
    names = ["Name", *(name_of[row.person] for row in rows)]
    marks = ["", *("›" if row.person == marked else "" for row in rows)]
    ranks = ["#", *(str(row.rank) for row in rows)]

    columns = [] if moves is None else [["Move", *moves]]
    columns.append([unit.name, *(unit.number(row.seconds) for row in rows)])
    if moves is None and official_ranks is None:
        columns.append(["Gap", *(LATE if row.is_late else gap(row.seconds, best) for row in rows)])
    else:
        columns.append(["", *(LATE if row.is_late else "" for row in rows)])

    marked_ranks = _joined(marks, ranks)
    if official_ranks is not None:
        overall = ["Overall", *map(str, official_ranks)]
        if _leaves_room([marked_ranks, overall, *columns], names, _SHORTEST_NAME):
            columns.insert(0, overall)
    is_roomy = _leaves_room([marks, ranks, *columns], names, _ROOMY_NAME + 2)
    first = [marks, ranks] if is_roomy else [marked_ranks]
    heading, *lines = zip(*first, *columns, names, strict=True)
    return table(heading, lines)


def _leaves_room(columns: Sequence[Column], names: Column, letters: int) -> bool:
    return room_for_names(columns) >= min(max(map(width, names)), letters)


def _joined(left: Column, right: Column) -> Column:
    """Two columns as one, with no space between them."""
    left_width = max(map(len, left))
    right_width = max(map(len, right))
    return [a.rjust(left_width) + b.rjust(right_width) for a, b in zip(left, right, strict=True)]
