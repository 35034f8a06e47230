"""Looks up a board's per-shape times. Whose may be shown is decided by the code gate, at each request."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.core.board import Board, Ranking
from bot.core.history import is_decided
from bot.core.model import Person, Place
from bot.core.requests import ShowShapes
from bot.core.shapes import Timing
from bot.core.shown import BoardInfo, RankedEntry
from bot.core.speed_of_light import overall_limit
from bot.core.winners import deadline_place, late_leaders, winners_of
from bot.features.shapes.bests import ShapeBests
from bot.features.shapes.reply import shapes_reply
from bot.features.shapes.value import MOST_COMPARED, BoardShapes, ComparedPerson, HiddenTimes, ShapeGain
from bot.services.answers import answers
from bot.services.visit import Visit


@answers(ShowShapes, shapes_reply)
async def look_up(request: ShowShapes, visit: Visit) -> BoardShapes:
    """Sets one person's times against those of the best people on the board."""
    board = visit.board(request.problem_id, request.gpu)
    results = visit.results(request.problem_id)
    ranking = board.ranking()
    person = visit.person(request.person) if request.person else visit.me
    own = ranking.place_of(person) if person else None
    places = list(ranking.places(0, MOST_COMPARED))
    if own and own not in places:
        places.append(own)

    by_run = await _read_timings(visit, places)
    own_timings = by_run.get(own.attempt.run_id, ()) if own else ()
    compared = {}
    hidden = None
    if None in by_run.values():
        hidden = HiddenTimes.OTHERS if own_timings is not None else _why_own_are_hidden(visit, person)
    else:
        for place in places:
            if timings := by_run.get(place.attempt.run_id):
                compared[place] = timings
    bests = ShapeBests.of(board, compared, own_timings or ())

    # A caller who is not ranked is told so only on asking.
    subject = _subject(visit, board, person, own) if person and (own or request.person) else None
    return BoardShapes(
        request=request,
        board=BoardInfo.of(board),
        boards=tuple(BoardInfo.of(each) for each in results.boards),
        leader=RankedEntry.at(places[0], board.problem) if places else None,
        winners=winners_of(board, results, visit.now) if late_leaders(board) else None,
        subject=subject,
        shapes=bests.shapes,
        limit_seconds=overall_limit(board.problem, board.gpu),
        best_of_each_seconds=bests.best_of_each,
        most_to_gain=_most_to_gain(bests, ranking, own) if own else None,
        people_read=len(places),
        people_compared=len(compared),
        hidden=hidden,
    )


async def _read_timings(visit: Visit, places: Sequence[Place]) -> Mapping[int, Sequence[Timing] | None]:
    """Per-shape times by run id, with None for those that are withheld."""
    run_ids = [place.attempt.run_id for place in places if place.attempt.run_id]
    if not run_ids:
        return {}
    visit.services.shape_reads.spend(visit.user_id)
    return await visit.code.timings(run_ids)


def _why_own_are_hidden(visit: Visit, person: Person | None) -> HiddenTimes:
    is_author = person is not None and person.id == str(visit.user_id)
    return HiddenTimes.UNLESS_PRIVATE if is_author else HiddenTimes.ALL


def _subject(visit: Visit, board: Board, person: Person, place: Place | None) -> ComparedPerson:
    is_over = is_decided(visit.results(board.problem.id), visit.now)
    return ComparedPerson(
        person=person,
        is_me=person == visit.me,
        best=RankedEntry.at(place, board.problem) if place else None,
        at_deadline=deadline_place(board, person) if is_over else None,
    )


def _most_to_gain(bests: ShapeBests, ranking: Ranking, own: Place) -> ShapeGain | None:
    gain = bests.most_to_gain()
    if gain is None or gain.seconds is None:
        return gain
    if gain.is_to_limit:
        return replace(gain, seconds=None)  # nobody reaches the speed of light, so it promises no score or place
    return replace(gain, rank=ranking.rank_for(replace(own.attempt, score=gain.seconds)))
