"""Answers a request for someone's climb, from memory."""

from bot.core.board import Board
from bot.core.errors import Mistake
from bot.core.history import is_decided, known_until
from bot.core.model import Person
from bot.core.requests import Progress
from bot.core.text import bold_name
from bot.features.progress.page import MOST_RIVALS, progress_page
from bot.features.progress.reply import progress_reply
from bot.features.progress.value import ProgressPage
from bot.render.phrases import board_name, hint
from bot.services.answers import answers
from bot.services.visit import Visit

_MOST_BOARDS_NAMED = 4


@answers(Progress, progress_reply)
async def look_up(request: Progress, visit: Visit) -> ProgressPage:
    """One person's climb. A rival who is no longer known is left out."""
    board = visit.board(request.problem_id, request.gpu)
    results = visit.results(request.problem_id)
    person = visit.person(request.person)
    if not board.has_entered(person):
        advice = _where_to_look(visit, board, person)
        raise Mistake(f"{bold_name(person)} has no ranked attempts on {board_name(board)}. {advice}")

    rival_keys = request.rivals.split(",")[:MOST_RIVALS]
    rivals = filter(None, map(visit.snapshot.people.by_key, rival_keys))
    now = visit.now
    return progress_page(
        request,
        board,
        results.boards,
        [person, *rivals],
        now=known_until(results, now) if board.problem.is_contested(now) else now,
        is_decided=is_decided(results, now),
        records_failures=results.records_failures,
    )


def _where_to_look(visit: Visit, board: Board, person: Person) -> str:
    boards = visit.results(board.problem.id).boards
    word = visit.word_for(person)
    entered = [hint("progress", other.problem, other.gpu, word) for other in boards if other.has_entered(person)]
    if entered:
        return f"Try {' or '.join(entered[:_MOST_BOARDS_NAMED])}."
    if board.problem.is_loading:
        return "This problem is still loading, so try again in a minute."
    return f"`/profile {word}` shows where they have."
