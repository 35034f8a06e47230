"""What several commands read from their bare text and named options together."""

from contextlib import suppress

from bot.core.board import Board
from bot.core.errors import Mistake
from bot.core.model import Person
from bot.core.results import Results
from bot.core.words.terms import Wants, Words
from bot.core.words.vocabulary import Kind
from bot.services.visit import Visit

ONE_PROBLEM = Wants((Kind.PROBLEM,))
ONE_BOARD = Wants((Kind.PROBLEM, Kind.GPU))
ONE_PERSON = Wants((Kind.PERSON,))


def read_problem(visit: Visit, line: str) -> Results:
    return visit.find_results(visit.read(line, ONE_PROBLEM).needed_problem())


def read_board(visit: Visit, line: str, gpu: str | None) -> Board:
    words = visit.read(line, ONE_BOARD)
    return visit.find_board(words.needed_problem(), gpu or words.gpu)


def read_person(visit: Visit, line: str) -> Person:
    return visit.find_person(visit.read(line, ONE_PERSON).person or line)


def names_person(visit: Visit, typed: str) -> bool:
    with suppress(Mistake):
        return bool(visit.find_person(typed))
    return False


def user_and_problem(visit: Visit, words: Words, problem: str | None) -> tuple[str, str | None]:
    """The named option wins, unless the two options were filled the other way round, as most commands have them."""
    is_swapped = words.problem and not words.person and problem and not visit.vocabulary.knows(Kind.PROBLEM, problem)
    if problem and is_swapped:
        return problem, words.problem
    return words.person or "me", problem or words.problem
