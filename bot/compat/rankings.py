"""The first release's rankings, with its arguments."""

from collections.abc import Sequence

from bot.core.board import Board
from bot.core.model import Person, Place
from bot.core.shown import RankedEntry
from bot.render import ranking_table as tables


def ranking_table(board: Board, places: Sequence[Place], best: float, marked: Person | None = None) -> str:
    """The table of these places."""
    return tables.ranking_table([RankedEntry.at(place, board.problem) for place in places], best, marked)
