"""What was typed after /standings."""

from bot.core.errors import Mistake
from bot.core.requests import Standings
from bot.core.words.misreadings import NotUnderstood
from bot.core.words.terms import Wants
from bot.core.words.vocabulary import Kind
from bot.services.competitions import require_competition, standings_request, suggested_competitions, what_to_try
from bot.services.visit import Visit

COMPETITION_AND_PERSON = Wants((Kind.COMPETITION, Kind.PERSON))


def read_standings(visit: Visit, line: str, *, at: str | None, around: str | None, group: bool) -> Standings:
    """The request that the bare text and the named options make together."""
    try:
        words = visit.read(line, COMPETITION_AND_PERSON)
    except NotUnderstood as mistake:
        if mistake.meant is Kind.COMPETITION:
            require_competition(visit, mistake.text)  # its refusal knows which ones this data has
        raise
    if not words.competition:
        raise Mistake(f"Which competition? {what_to_try(suggested_competitions(visit))}")
    return standings_request(visit, words.competition, at=at, around=around or words.person, group=group)
