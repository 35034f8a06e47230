"""What was typed after /watch add and /watch remove."""

from bot.core.errors import Mistake
from bot.core.model import Problem
from bot.core.words.terms import Wants
from bot.core.words.vocabulary import Kind
from bot.features.watch.subscription import MOST_FOLLOWED
from bot.services.visit import Visit

PROBLEM_OR_ALL = Wants((Kind.PROBLEM, Kind.ALL))
DEFAULT_TOP = 3
DEFAULT_TOP_OF_DIGEST_OR_GROUP = 10


def places_to_follow(top: int | None, *, is_digest_or_group: bool) -> int:
    """The `top` option, or its default."""
    if top is None:
        return DEFAULT_TOP_OF_DIGEST_OR_GROUP if is_digest_or_group else DEFAULT_TOP
    if not 1 <= top <= MOST_FOLLOWED:
        raise Mistake(f"`top` must be from 1 to {MOST_FOLLOWED}.")
    return top


def problem_to_follow(visit: Visit, line: str | None) -> Problem | None:
    """The problem that is named. None stands for `all`, and for no text."""
    if not line:
        return None
    words = visit.read(line, PROBLEM_OR_ALL)
    if words.says_all:
        return None
    return visit.find_results(words.needed_problem()).problem


async def problem_id_to_remove(visit: Visit, line: str | None) -> int | None:
    """The same as an id, for a command that waits for the results only if it must look up a name."""
    if line and line.isdecimal():
        # Not looked up, so that a subscription can outlive its problem and still be removed.
        return int(line)
    if not line or visit.vocabulary.knows(Kind.ALL, line):
        return None
    await visit.wait_for_results()
    problem = problem_to_follow(visit, line)
    return problem.id if problem else None
