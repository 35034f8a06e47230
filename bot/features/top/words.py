"""From what was typed after /top to its request."""

from datetime import datetime

from bot.core.errors import Mistake
from bot.core.model import to_micros
from bot.core.moments import parse_moment, parse_since
from bot.core.requests import Standings, Top
from bot.core.text import plain
from bot.core.words.terms import Wants
from bot.core.words.vocabulary import Kind
from bot.services.competitions import standings_request
from bot.services.visit import Visit

TOP_WORDS = Wants((Kind.PROBLEM, Kind.COMPETITION, Kind.GPU, Kind.PERSON))


def top_request(
    visit: Visit,
    line: str,
    *,
    gpu: str | None,
    all_submissions: bool,
    at: str | None,
    around: str | None,
    since: str | None,
    group: bool,
) -> Top | Standings:
    """A problem's ranking, or a whole competition's if the line names one. Named options win over the line."""
    words = visit.read(line, TOP_WORDS)
    gpu = gpu or words.gpu
    around = around or words.person
    if words.competition:
        if gpu or all_submissions or since:
            raise Mistake(
                f'"{plain(words.competition)}" is a whole competition, and `gpu`, `all_submissions` and '
                "`since` are for one problem. Leave them out, or pick a problem from `/problems`."
            )
        return standings_request(visit, words.competition, at=at, around=around, group=group)

    board = visit.find_board(words.needed_problem(), gpu)
    end = _micros(parse_moment(at, board.problem, visit.now)) if at else 0
    start = _micros(parse_since(since, board.problem, visit.now)) if since else 0
    if end and start >= end:
        raise Mistake("`since` must be earlier than `at`: the moves are those between the two.")
    person = visit.find_person(around).key if around else ""
    return Top(board.problem.id, board.key, all_submissions, at=end, around=person, since=start, group=group)


def _micros(moment: datetime) -> int:
    """A moment as a request holds it. 0 stands for none, so the first instant of 1970 is taken as the next."""
    return max(to_micros(moment), 1)
