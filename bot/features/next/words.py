"""From what was typed to the Request."""

from bot.core.requests import Next
from bot.services.typed import ONE_BOARD
from bot.services.visit import Visit


def next_request(visit: Visit, line: str, gpu: str | None) -> Next:
    """Where no GPU is named, it is the busiest one on which the caller has an entry."""
    words = visit.read(line, ONE_BOARD)
    gpu = gpu or words.gpu
    board = visit.find_board(words.needed_problem(), gpu)
    person = visit.snapshot.people.by_id(str(visit.user_id))
    if person and not gpu:
        entered = (each for each in visit.results(board.problem.id).boards if each.ranking().place_of(person))
        board = next(entered, board)
    return Next(board.problem.id, board.key)
