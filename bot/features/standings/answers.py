"""Looks up a page of a competition's standings, all from memory."""

from bisect import bisect_left
from collections.abc import Sequence

from bot.core.competitions import Competition, PublishedCompetition
from bot.core.errors import Mistake
from bot.core.model import Person, from_micros, short_key
from bot.core.outliers import unusual_lead
from bot.core.requests import Standings
from bot.core.scoring import PlacePoints, PodiumPoints
from bot.core.shown import BoardInfo
from bot.core.standings import OverallPlace, OverallRanking, ScoredBoard, overall_standings
from bot.core.text import plain
from bot.features.standings.reply import standings_reply
from bot.features.standings.value import (
    PAGE_SIZE,
    BestReturn,
    CompetitionBoard,
    Contender,
    MethodName,
    MissingBoard,
    ScoringMethod,
    StandingsPage,
    StandingsRow,
    StandingsView,
)
from bot.render.reply import Page
from bot.services.answers import answers
from bot.services.competitions import boards_of, suggested_competitions, what_to_try
from bot.services.groups import group_members
from bot.services.visit import GONE, Visit


@answers(Standings, standings_reply)
async def look_up(request: Standings, visit: Visit) -> StandingsPage:
    """The page that was asked for, or the one with the person in `around`."""
    competition = _competition(request, visit)
    problems = [visit.results(board.problem.id).problem for board in boards_of(visit, competition)]
    if not problems:
        advice = what_to_try(suggested_competitions(visit))
        raise Mistake(f"This data has none of the boards of **{plain(competition.name)}**. {advice}")
    group = await group_members(visit) if request.group else None
    as_of = from_micros(request.at) if request.at else None
    overall = overall_standings(competition.standings, visit.snapshot, visit.now, as_of)

    positions = range(len(overall)) if group is None else overall.positions_of(group)
    group_ranks = None if group is None else [place.rank for place in overall.places_at(positions)]
    me = visit.me
    around = visit.snapshot.people.by_key(request.around)
    subject = around or me
    subject_page = _page_with(subject, overall, positions) if subject else None
    first_shown = subject_page if around and subject_page else 1
    page = Page.of(request.page or first_shown, len(positions), PAGE_SIZE)
    places = overall.places_at(positions[page.start : page.stop])

    return StandingsPage(
        request=request,
        competition=competition.name,
        method=_method(competition, overall),
        boards=tuple(_board(scored) for scored in overall.boards),
        missing_boards=tuple(MissingBoard(str(each.problem), each.gpu, each.weight) for each in overall.missing),
        repeated_boards=tuple(str(each.problem) for each in overall.repeated),
        view=_view(request),
        as_of=as_of,
        is_frozen=all(problem.coverage.is_frozen for problem in problems),
        ranked=len(overall),
        ranked_in_group=None if group is None else len(positions),
        page=page.number,
        rows=tuple(_row(place, group_ranks) for place in places),
        firsts=tuple(_row(place, group_ranks) for place in _firsts(overall, positions)),
        subject=_subject(overall, around, me),
        subject_page=subject_page,
        caller=_caller(overall, me) if me and subject != me else None,
    )


def _competition(request: Standings, visit: Visit) -> Competition:
    for competition in visit.services.settings.competitions:
        if short_key(competition.alias) == request.competition:
            return competition
    raise Mistake(GONE)


def _view(request: Standings) -> StandingsView:
    if request.first_board:
        return StandingsView.BOARDS
    return StandingsView(request.view) if request.view in tuple(StandingsView) else StandingsView.TOTALS


def _firsts(overall: OverallRanking, listed: Sequence[int]) -> list[OverallPlace]:
    best = overall.places_at(listed[:1])
    if not best or not best[0].is_tied:
        return best
    return [place for place in overall.places_at(listed) if place.rank == best[0].rank]


def _page_with(person: Person, overall: OverallRanking, listed: Sequence[int]) -> int | None:
    own = overall.positions_of([person])
    if not own or own[0] not in listed:
        return None
    return listed.index(own[0]) // PAGE_SIZE + 1


def _method(competition: Competition, overall: OverallRanking) -> ScoringMethod:
    rule = competition.standings
    podium = rule.podium if isinstance(rule, PodiumPoints) else ()
    return ScoringMethod(
        name=MethodName(rule.rule),
        scoring_places=rule.places if isinstance(rule, PlacePoints) else len(podium),
        podium=podium,
        points_if_absent=overall.points_if_absent,
        entries_close_at=rule.closes,
        note=rule.note,
        is_hosts=not isinstance(competition, PublishedCompetition),
    )


def _board(scored: ScoredBoard) -> CompetitionBoard:
    return CompetitionBoard(
        board=BoardInfo.of(scored.board),
        weight=scored.weight,
        ranked=len(scored.times),
        taken_at=scored.moment,
        closes_at=scored.closes,
        is_open=scored.is_open,
        has_published_limit=bool(scored.published_limit),
        unusual_lead=unusual_lead(scored.board.problem, scored.ranking),
    )


def _row(place: OverallPlace, group_ranks: Sequence[int] | None = None) -> StandingsRow:
    """`group_ranks` are the overall ranks of everyone in the group, in order."""
    group_rank = None if group_ranks is None else bisect_left(group_ranks, place.rank) + 1
    return StandingsRow(place.rank, group_rank, place.person, place.total, place.board_ranks, place.is_tied)


def _subject(overall: OverallRanking, around: Person | None, me: Person | None) -> Contender | None:
    """A caller who is not ranked is told so only on asking."""
    person = around or me
    if person is None:
        return None
    place = overall.place_of(person)
    if place is None:
        return Contender(person, is_me=person == me, row=None) if around else None
    return Contender(person, is_me=person == me, row=_row(place), best_return=_best_return(overall, place))


def _caller(overall: OverallRanking, me: Person) -> Contender:
    place = overall.place_of(me)
    return Contender(me, is_me=True, row=_row(place) if place else None)


def _best_return(overall: OverallRanking, place: OverallPlace) -> BestReturn | None:
    best = overall.best_improvement(place)
    if best is None:
        return None
    return BestReturn(overall.boards.index(best.scored), best.time, best.target, best.total, best.rank, best.is_tied)
