"""The table of a ranking, for /top and announcements."""

from collections.abc import Sequence
from typing import TypeAlias

from bot.core.model import Person
from bot.core.shown import Entry, RankedEntry
from bot.core.text import distinct_names
from bot.render.blocks import shows_names, table
from bot.render.numbers import Unit, gap

Column: TypeAlias = list[str]  # a heading, then a cell for each row


def ranking_table(
    rows: Sequence[RankedEntry],
    best: float,
    marked: Person | None = None,
    *,
    moves: Sequence[str] | None = None,
    official_ranks: Sequence[int] | None = None,
) -> str:
    """Each row's rank, time, gap to the `best` time, and name, with a mark on one person's rows.

    `moves` and `official_ranks` have a cell for each row, and take the place of the gaps.
    """
    unit = Unit.fitting(best)
    marks = ["", *("›" if row.person == marked else "" for row in rows)]
    ranks = ["#", *(str(row.rank) for row in rows)]
    times = [unit.name, *(unit.number(row.seconds) for row in rows)]
    late = late_column(rows)
    name_of = distinct_names([row.person for row in rows])
    names = ["Name", *(name_of[row.person] for row in rows)]

    extras: list[Column] = []
    if official_ranks is not None:
        extras.append(["All", *map(str, official_ranks)])
    if moves is not None:
        extras.append(["", *moves])
    gaps = [] if extras else [["Gap", *(gap(row.seconds, best) for row in rows)]]

    before_names = [marks, ranks, *extras, times, *gaps, late]
    if not shows_names(before_names, names):
        # The marks move up to their numbers and the gaps lose their signs; failing that, the gaps go.
        before_names = [joined(marks, ranks), *extras, joined(times, late)]
        unsigned_gaps = [[cell.removeprefix("+") for cell in column] for column in gaps]
        if shows_names(before_names + unsigned_gaps, names):
            before_names += unsigned_gaps

    after_names = []
    if official_ranks is not None and not shows_names(before_names, names):
        after_names.append(before_names.pop(1))  # the official ranks
    heading, *lines = zip(*before_names, names, *after_names, strict=True)
    return table(heading, lines, after=len(after_names))


def late_column(entries: Sequence[Entry]) -> Column:
    """A star for each entry that was sent after the deadline."""
    return ["", *("*" if entry.is_late else "" for entry in entries)]


def joined(left: Column, right: Column) -> Column:
    """Two columns as one, with no space between them."""
    left_width = max(map(len, left))
    right_width = max(map(len, right))
    return [a.rjust(left_width) + b.rjust(right_width) for a, b in zip(left, right, strict=True)]
