"""What was typed after /shapes."""

from bot.core.errors import Mistake
from bot.core.requests import ShowShapes
from bot.core.words.terms import Wants
from bot.core.words.vocabulary import Kind
from bot.services.typed import names_person
from bot.services.visit import Visit

BOARD_AND_PERSON = Wants((Kind.PROBLEM, Kind.GPU, Kind.PERSON))


def read_shapes(visit: Visit, line: str, gpu: str | None, user: str | None) -> ShowShapes:
    """The request that the bare text and the named options make together."""
    words = visit.read(line, BOARD_AND_PERSON)
    problem = words.needed_problem()
    if gpu and not _names_gpu(visit, problem, gpu) and names_person(visit, gpu):
        gpu, user = user, gpu  # typed in order, a name lands in `gpu`
    gpu = gpu or words.gpu
    user = user or words.person

    board = visit.find_board(problem, gpu)
    person = visit.find_person(user) if user else visit.me
    if person and not gpu:
        busiest_first = visit.results(board.problem.id).boards
        entered = (each for each in busiest_first if each.ranking().position_of(person) is not None)
        board = next(entered, busiest_first[0])
    return ShowShapes(board.problem.id, board.key, person.key if user and person else "")


def _names_gpu(visit: Visit, problem: str, typed: str) -> bool:
    try:
        visit.find_board(problem, typed)
    except Mistake:
        return False
    return True
