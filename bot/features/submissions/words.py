"""What was typed after /submissions."""

from bot.core.requests import Submissions
from bot.core.words.terms import Wants
from bot.core.words.vocabulary import Kind
from bot.services.typed import user_and_problem
from bot.services.visit import Visit

PERSON_AND_PROBLEM = Wants((Kind.PERSON, Kind.PROBLEM))


def read_submissions(visit: Visit, line: str | None, problem: str | None) -> Submissions:
    """The request that the bare text and the named option make together."""
    who, where = user_and_problem(visit, visit.read(line, PERSON_AND_PROBLEM), problem)
    problem_id = visit.find_results(where).problem.id if where else 0
    return Submissions(visit.find_person(who).key, problem_id)
