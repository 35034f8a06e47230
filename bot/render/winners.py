"""Who won, in words."""

from bot.core.text import bold_name, some_of
from bot.core.winners import DeadlinePlace, Winners
from bot.render.numbers import time_text

_MOST_NAMES = 2


def winner_names(winners: Winners | None) -> str:
    """Empty if nobody was ranked in time."""
    people = winners.people if winners else ()
    return some_of([bold_name(person) for person in people], _MOST_NAMES)


def winner_line(winners: Winners | None) -> str:
    """Empty if there is nothing to say yet."""
    if winners is None:
        return ""
    if winners.seconds is None:
        return "Nobody was ranked by the deadline."
    return f"🏆 {winner_names(winners)} won, with {time_text(winners.seconds)} at the deadline."


def place_at_deadline(place: DeadlinePlace | None) -> str:
    if place is None:
        return ""
    if place.rank is None:
        return "not ranked at the deadline"
    return f"#{place.rank} at the deadline"
