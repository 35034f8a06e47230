"""When a leader is so far ahead that unofficial data should be read with care."""

from bot.core.board import Ranking
from bot.core.model import Problem

FIELD_PLACE = 5  # stands for the field, since more than one entry may be out of line
_FURTHER_PLACE = 10
_LEAST_LEAD = 1.7


def unusual_lead(problem: Problem, ranking: Ranking) -> float | None:
    """How many times faster first place is than fifth, if that is far out of line. Otherwise None.

    A thin field is spread out all the way down, so the lead must also exceed that of fifth over tenth.
    Official data needs no such care, since it drops what is disqualified.
    """
    if problem.coverage.is_official or len(ranking) < _FURTHER_PLACE:
        return None
    first, field, further = (float(ranking.scores[place - 1]) for place in (1, FIELD_PLACE, _FURTHER_PLACE))
    lead = field / first
    return lead if lead >= _LEAST_LEAD and lead > further / field else None
