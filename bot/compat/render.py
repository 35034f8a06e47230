"""The first release's shared wording, which took attempts and boards where today's takes plain values."""

from collections.abc import Callable, Sequence
from datetime import datetime

from bot.core.board import Board
from bot.core.model import Attempt, Problem
from bot.core.requests import Request
from bot.core.shown import BoardInfo
from bot.core.text import clip, display_name
from bot.render.numbers import time_text
from bot.render.reply import Menu, board_menu

LATE_KEY = "\\* sent after the deadline"


def late_mark(problem: Problem, attempt: Attempt) -> str:
    return "*" if problem.is_late(attempt.time) else ""


def attempt_caption(attempt: Attempt) -> str:
    """An attempt's time and author, for a menu or a suggestion."""
    return f"{time_text(attempt.score)} · {clip(display_name(attempt.person), 32)}"


def gpu_menu(boards: Sequence[Board], shown: Board, request_for: Callable[[Board], Request]) -> Menu:
    by_gpu = {board.gpu: board for board in boards}
    infos = [BoardInfo.of(board) for board in boards]
    return board_menu(infos, BoardInfo.of(shown), lambda info: request_for(by_gpu[info.gpu]))


def date_column(moments: Sequence[datetime]) -> tuple[str, list[str]]:
    """A heading and cells, in UTC. A year that all share goes in the heading."""
    years = {moment.year for moment in moments}
    if len(years) == 1:
        return str(years.pop()), [f"{moment:%b %d}" for moment in moments]
    return "Date", [f"{moment:%Y-%m-%d}" for moment in moments]
