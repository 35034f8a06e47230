"""What was typed after /recap."""

from bot.core.errors import Mistake
from bot.core.model import short_key
from bot.core.requests import Recap
from bot.core.words.terms import Wants
from bot.core.words.vocabulary import Kind
from bot.services.competitions import require_competition, suggested_competitions, what_to_try
from bot.services.visit import Visit

COMPETITION_OR_PROBLEM = Wants((Kind.COMPETITION, Kind.PROBLEM))


def read_recap(visit: Visit, line: str, *, group: bool = False) -> Recap:
    """A name that both have, such as trimul, means the competition."""
    words = visit.read(line, COMPETITION_OR_PROBLEM)
    if words.competition:
        return Recap(short_key(require_competition(visit, words.competition).alias), group=group)
    if words.problem:
        return Recap(problem_id=visit.find_results(words.problem).problem.id, group=group)
    raise Mistake(f"Which competition or problem? {what_to_try(suggested_competitions(visit))}")
