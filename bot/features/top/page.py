"""Makes /top's value from a board. The part that is the same for every caller is made once."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from datetime import datetime
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from bot.core.board import Board, Ranking
from bot.core.model import Person, Place, from_micros
from bot.core.outliers import unusual_lead
from bot.core.requests import Top
from bot.core.shown import BoardInfo, RankedEntry
from bot.core.winners import DeadlinePlace, deadline_place, first_at_deadline
from bot.features.top.value import FollowedPlace, PassedBy, TopOverview, TopPage, TopRow
from bot.render.reply import Page

PAGE_SIZE = 20
_LISTINGS_PER_BOARD = 4


@dataclass(frozen=True)
class _BoardAt:
    """A board at one moment, as the request narrows it."""

    at: datetime | None
    people: Ranking  # each person's best, in the group if there is one
    rows: Ranking  # what the table lists: those people, or their submissions
    official: Ranking | None  # the same kind of rows for everyone, beside a group's

    @classmethod
    def of(cls, request: Top, board: Board, micros: int, group: Set[Person] | None) -> "_BoardAt":
        at = from_micros(micros) if micros else None
        people = board.ranking(at)
        rows = board.all_submissions(at) if request.all_submissions else people
        if group is None:
            return cls(at, people, rows, official=None)
        return cls(at, people.among(group), rows.among(group), official=rows)


@dataclass(frozen=True)
class _Listing:
    """What is the same for every caller. It must not refer to the board, or that is never freed."""

    shown: _BoardAt
    earlier: _BoardAt | None
    overview: TopOverview
    rows: tuple[TopRow, ...]
    person_ids: frozenset[str]  # of the rows


# A Board never changes: any news replaces it, and its listings go with it. So none can be stale.
_listings: WeakKeyDictionary[Board, LRUCache[tuple[Top, bool], _Listing]] = WeakKeyDictionary()


def top_page(
    request: Top,
    board: Board,
    boards: Sequence[Board],
    now: datetime,
    me: Person | None,
    around: Person | None,
    *,
    group: Set[Person] | None = None,
    is_decided: bool = False,
) -> TopPage:
    """The page that the request asks for, with the places of `around` and of the caller."""
    kept = _listings.get(board)
    if kept is None:
        kept = _listings[board] = LRUCache(_LISTINGS_PER_BOARD)
    listing = kept.get((request, is_decided))
    if listing is None:
        listing = _listing(request, board, boards, around, group, is_decided=is_decided)
        # A group can change without the board, and a list of all submissions is too large to keep.
        if group is None and not request.all_submissions:
            kept[request, is_decided] = listing
    shown = listing.shown

    marked = around or me
    if marked and marked.id not in listing.person_ids:
        marked = None

    ranked_me = me if me and shown.people.position_of(me) is not None else None
    tells_deadline_place = is_decided and not shown.at and group is None
    followed = []
    for person in dict.fromkeys(filter(None, (around, ranked_me))):
        at_deadline = deadline_place(board, person) if tells_deadline_place else None
        followed.append(_followed_place(request, board, shown, person, at_deadline, is_me=person == me))

    passed = _passed_by(listing, around or ranked_me, me)
    return TopPage(request, listing.overview, listing.rows, now, marked, tuple(followed), passed)


def _listing(
    request: Top,
    board: Board,
    boards: Sequence[Board],
    around: Person | None,
    group: Set[Person] | None,
    *,
    is_decided: bool,
) -> _Listing:
    shown = _BoardAt.of(request, board, request.at, group)
    earlier = _BoardAt.of(request, board, request.since, group) if request.since else None
    position = shown.rows.position_of(around) if around else None
    page_with_around = (position or 0) // PAGE_SIZE + 1
    page = Page.of(request.page or page_with_around, len(shown.rows), PAGE_SIZE)

    rows = tuple(
        TopRow(
            place.attempt.submission_id,
            place.attempt.person,
            place.attempt.score,
            place.attempt.time,
            is_late=board.problem.is_late(place.attempt.time),
            rank=place.rank,
            official_rank=None if shown.official is None else shown.official.rank_of(place.attempt.score),
            earlier_rank=_earlier_rank(request, place, earlier) if earlier else None,
        )
        for place in shown.rows.places(page.start, page.stop)
    )

    deadline = board.problem.closes_at
    is_before_deadline = shown.at and deadline and shown.at < deadline
    overview = TopOverview(
        board=BoardInfo.of(board),
        boards=tuple(map(BoardInfo.of, boards)),
        page=page,
        at=shown.at,
        since=earlier.at if earlier else None,
        is_group=group is not None,
        people_count=len(shown.people),
        row_count=len(shown.rows),
        official_row_count=len(shown.rows if shown.official is None else shown.official),
        best_seconds=shown.rows.leader.score if shown.rows.leader else None,
        leaders=tuple(place.attempt.person for place in shown.people.places(0, _tied_for_first(shown.people))),
        unusual_lead=unusual_lead(board.problem, shown.people) if group is None else None,
        winners=first_at_deadline(board) if is_decided and not is_before_deadline else None,
        has_deadline_ranking=is_decided and board.has_late_bests,
        impossible_count=board.left_out(shown.at),
    )
    return _Listing(shown, earlier, overview, rows, frozenset(row.person.id for row in rows))


def _tied_for_first(ranking: Ranking) -> int:
    return int(ranking.scores.searchsorted(ranking.scores[0], "right")) if len(ranking) else 0


def _earlier_rank(request: Top, place: Place, earlier: _BoardAt) -> int | None:
    if request.all_submissions:
        was_sent = place.attempt.time <= from_micros(request.since)
        return earlier.rows.rank_of(place.attempt.score) if was_sent else None
    then = earlier.people.place_of(place.attempt.person)
    return then.rank if then else None


def _followed_place(
    request: Top, board: Board, shown: _BoardAt, person: Person, at_deadline: DeadlinePlace | None, *, is_me: bool
) -> FollowedPlace:
    place = shown.people.place_of(person)
    if place is None:
        return FollowedPlace(person, is_me)
    submission_rank = official_rank = None
    if request.all_submissions:
        submission_rank = shown.rows.rank_of(place.attempt.score)
    elif shown.official is not None:
        official_rank = shown.official.rank_of(place.attempt.score)
    ahead = shown.people.next_up(place)
    return FollowedPlace(
        person,
        is_me,
        entry=RankedEntry.at(place, board.problem),
        submission_rank=submission_rank,
        official_rank=official_rank,
        at_deadline=at_deadline,
        next_up=RankedEntry.at(ahead, board.problem) if ahead else None,
    )


def _passed_by(listing: _Listing, person: Person | None, me: Person | None) -> PassedBy | None:
    earlier = listing.earlier
    if earlier is None or person is None or earlier.people.position_of(person) is None:
        return None
    passers = listing.shown.people.newly_ahead_of(person, earlier.people)
    return PassedBy(person, person == me, tuple(passers))
