"""Finding the competition that someone typed, for /standings and for /top."""

from collections.abc import Sequence
from datetime import datetime

from bot.core.board import Board
from bot.core.catalog import find_problem
from bot.core.competitions import Competition, as_alias, find_competition
from bot.core.counted_boards import find_counted_board
from bot.core.errors import Mistake
from bot.core.model import EPOCH, short_key, to_micros
from bot.core.moments import parse_moment
from bot.core.people import matching
from bot.core.requests import Standings
from bot.core.text import plain
from bot.render.phrases import hint
from bot.render.reply import MOST_OPTIONS
from bot.services.visit import Visit

RUNNING_MARK = " · running"  # ends the label of a suggestion
_MOST_ADVISED = 10


def standings_request(
    visit: Visit, typed: str, *, at: str | None = None, around: str | None = None, group: bool = False
) -> Standings:
    """The request for a competition's standings, from the options as they were typed."""
    competition = require_competition(visit, typed)
    moment = 0
    if at and at.strip().lower() not in ("deadline", "deadlines"):
        # 0 stands for the deadlines, so the first instant of 1970 is taken as the next.
        moment = max(to_micros(parse_moment(at, None, visit.now)), 1)
    person = visit.find_person(around).key if around else ""
    return Standings(short_key(competition.alias), moment, person, group)


def require_competition(visit: Visit, typed: str) -> Competition:
    """The competition of this name, or a Mistake that says which ones this data has."""
    if competition := _named(visit, typed):
        return competition
    try:
        problem = find_problem(typed, visit.snapshot.problems)
    except Mistake:
        near = suggested_competitions(visit, typed) or suggested_competitions(visit)
        raise Mistake(f'No competition is called "{plain(typed)}". {what_to_try(near)}') from None

    counting_it = [
        competition
        for competition in visit.services.settings.competitions
        if any(board.problem.id == problem.id for board in boards_of(visit, competition))
    ]
    advice = what_to_try(counting_it) if counting_it else f"{hint('top', problem)} has its ranking."
    raise Mistake(f"**{plain(problem.name)}** is a problem, not a competition. {advice}")


def boards_of(visit: Visit, competition: Competition) -> list[Board]:
    """The boards that count for a competition, as far as this data has them."""
    rule = competition.standings
    found = (find_counted_board(counted, visit.snapshot, rule) for counted in rule.boards)
    return list(dict.fromkeys(filter(None, found)))


def suggested_competitions(visit: Visit, typed: str = "") -> list[Competition]:
    """The competitions in this data that are named like `typed`, the latest first among equals."""

    def last_deadline(competition: Competition) -> datetime:
        return max(board.problem.closes_at or EPOCH for board in boards_of(visit, competition))

    present = [each for each in visit.services.settings.competitions if boards_of(visit, each)]
    present.sort(key=last_deadline, reverse=True)
    by_spelling = {spelling: each for each in present for spelling in each.spellings}
    spellings = list(by_spelling)
    indexes = matching(as_alias(typed), spellings, MOST_OPTIONS * 4)
    matches = [by_spelling[spellings[index]] for index in indexes]
    return list({each.alias: each for each in matches}.values())


def what_to_try(competitions: Sequence[Competition]) -> str:
    """The sentence that ends a refusal."""
    if not competitions:
        return "`/problems` lists what it has, and `/top` ranks each."
    aliases = ", ".join(f"**{plain(each.alias)}**" for each in competitions[:_MOST_ADVISED])
    return f"Try {aliases}."


def _named(visit: Visit, typed: str) -> Competition | None:
    # Discord sends a suggestion's label, not its value, when a command is pasted or edited.
    return find_competition(typed.removesuffix(RUNNING_MARK), visit.services.settings.competitions)
