"""/top"""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from datetime import datetime
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from bot.core.board import Board, Ranking
from bot.core.model import Person, Place, from_micros, to_micros
from bot.core.requests import ShowSubmission, Top
from bot.core.shown import RankedEntry
from bot.core.text import bold_name, counted
from bot.core.winners import deadline_place, first_at_deadline
from bot.render.numbers import Unit, needed_speed_up, stamp
from bot.render.phrases import LATE_KEY, attempt_caption, board_name, deadline_text
from bot.render.ranking_table import ranking_table as ranking_table
from bot.render.reply import Button, Menu, Option, Page, Reply, gpu_menu, small
from bot.render.speed_of_light import limit_phrase
from bot.render.winners import place_at_deadline, winner_line

PAGE_SIZE = 20
_MOST_PASSERS = 3
_LISTINGS_PER_BOARD = 4


@dataclass(frozen=True)
class _View:
    """A board at one moment, as the request narrows it."""

    at: datetime | None
    people: Ranking  # each person's best, in the group if there is one
    rows: Ranking  # what the table lists: those people, or their submissions
    official: Ranking | None  # the same kind of rows for everyone, beside a group's

    @classmethod
    def of(cls, request: Top, board: Board, micros: int, group: Set[Person] | None) -> "_View":
        at = from_micros(micros) if micros else None
        people = board.ranking(at)
        rows = board.all_submissions(at) if request.all_submissions else people
        return cls(at, people, rows, None) if group is None else cls(at, people.among(group), rows.among(group), rows)


class _Listing:
    """All of the reply that is the same for every caller. It must not refer to the board, or that is never freed."""

    def __init__(
        self,
        request: Top,
        board: Board,
        boards: Sequence[Board],
        around: Person | None,
        group: Set[Person] | None,
        is_decided: bool,
    ) -> None:
        self.view = view = _View.of(request, board, request.at, group)
        self.earlier = _View.of(request, board, request.since, group) if request.since else None
        position = view.rows.position_of(around) if around else None
        page = Page.of(request.page or (position or 0) // PAGE_SIZE + 1, len(view.rows), PAGE_SIZE)
        self._places = view.rows.places(page.start, page.stop)
        self._moves = _moves(request, self._places, self.earlier) if self.earlier else None
        self._listed_ids = {place.attempt.person.id for place in self._places}
        self._tables: dict[Person | None, str] = {}  # by whose row is marked

        is_early = view.at and board.problem.deadline and view.at < board.problem.deadline
        self.winner = winner_line(first_at_deadline(board)) if is_decided and not is_early else ""
        self.small_print = _small_print(board, view, self._places)
        self.controls: Sequence[Menu | Sequence[Button]] = (
            page.buttons(lambda number: replace(request, page=number)),
            _deadline_buttons(request, board) if is_decided else [],
            gpu_menu(boards, board, lambda other: replace(request, gpu=other.key, page=0)),
            Menu("Open a submission and its code…", [_option(board, place) for place in self._places], opens=True),
        )

    def table(self, board: Board, best: float, marked: Person | None) -> str:
        marked = marked if marked and marked.id in self._listed_ids else None
        if marked not in self._tables:
            official = self.view.official
            rows = [RankedEntry.at(place, board.problem) for place in self._places]
            ranks = None if official is None else [official.rank_of(row.seconds) for row in rows]
            self._tables[marked] = ranking_table(rows, best, marked, moves=self._moves, official_ranks=ranks)
        return self._tables[marked]


# A Board never changes: any news replaces it, and its listings go with it. So none can be stale.
_listings: WeakKeyDictionary[Board, LRUCache[tuple[Top, bool], _Listing]] = WeakKeyDictionary()


def top(
    request: Top,
    board: Board,
    boards: Sequence[Board],
    now: datetime,
    me: Person | None,
    around: Person | None,
    *,
    group: Set[Person] | None = None,
    is_decided: bool = False,
) -> Reply:
    if (known := _listings.get(board)) is None:
        known = _listings[board] = LRUCache(_LISTINGS_PER_BOARD)
    if (listing := known.get((request, is_decided))) is None:
        listing = _Listing(request, board, boards, around, group, is_decided)
        # A group can change without the board, and a list of all submissions is too large to keep.
        if group is None and not request.all_submissions:
            known[request, is_decided] = listing
    view, earlier = listing.view, listing.earlier

    blocks = [
        f"### {board_name(board)}{' · this server’s group' * (group is not None)}",
        _period(board, view, earlier),
        f"{deadline_text(board.problem, now)} · {_size(request, view)}",
        listing.winner,
    ]
    if leader := view.rows.leader:
        blocks.append(listing.table(board, leader.score, around or me))
        ranked_me = me if me and view.people.position_of(me) is not None else None
        for person in dict.fromkeys(filter(None, (around, ranked_me))):
            final = (
                place_at_deadline(deadline_place(board, person)) if is_decided and not view.at and group is None else ""
            )
            blocks.append(_standing(request, view, person, final, is_me=person == me))
        if earlier and (followed := ranked_me or around):
            blocks.append(_passed(view.people, earlier.people, followed, is_me=followed == me))
    else:
        nobody = "Nobody" if group is None else "Nobody in the group"
        blocks.append(f"{nobody} was ranked yet." if view.at else f"{nobody} is ranked here yet.")
    return Reply([*blocks, listing.small_print], listing.controls)


def _option(board: Board, place: Place) -> Option:
    request = ShowSubmission(place.attempt.submission_id, board.key)
    return Option(f"#{place.rank} · {attempt_caption(place.attempt)}", request)


def _period(board: Board, view: _View, earlier: _View | None) -> str:
    as_of = "At the deadline" if view.at == board.problem.deadline else view.at and f"As of {stamp(view.at)}"
    parts = (view.at and as_of, earlier and earlier.at and f"Moves since {stamp(earlier.at)}")
    return " · ".join(f"**{part}**" for part in parts if part)


def _size(request: Top, view: _View) -> str:
    people = counted(len(view.people), "person", "people")
    if request.all_submissions:
        return f"{counted(len(view.rows), 'submission')} by {people}"
    return f"{people} ranked" if view.official is None else f"{people} of the {len(view.official):,} ranked"


def _moves(request: Top, places: Sequence[Place], earlier: _View) -> list[str]:
    def move(place: Place) -> str:
        if request.all_submissions:
            was_sent = to_micros(place.attempt.time) <= request.since
            was = earlier.rows.rank_of(place.attempt.score) if was_sent else None
        else:
            then = earlier.people.place_of(place.attempt.person)
            was = then.rank if then else None
        if was is None:
            return "new"
        return f"▲{was - place.rank}" if was > place.rank else f"▼{place.rank - was}" if was < place.rank else ""

    return list(map(move, places))


def _standing(request: Top, view: _View, person: Person, at_deadline: str, *, is_me: bool) -> str:
    is_ = "was" if view.at else "is"
    subject = f"You {'were' if view.at else 'are'}" if is_me else f"{bold_name(person)} {is_}"
    place, in_group = view.people.place_of(person), " in the group" * (view.official is not None)
    if place is None:
        return f"{subject} not ranked{in_group or ' on this board'}."
    score = place.attempt.score
    unit = Unit.fitting(view.people.scores[0])
    rank = f"**#{place.rank}**{in_group}"
    if request.all_submissions:
        rank = f"**#{view.rows.rank_of(score)}** among submissions and **#{place.rank}** among people{in_group}"
    elif view.official is not None:
        rank += f" and **#{view.official.rank_of(score)}** overall"
    standing = f"{subject} {rank} with {unit.text(score)}{at_deadline and f' ({at_deadline})'}."
    ahead = view.people.next_up(place)
    if ahead is None:
        return f"{standing} Nobody{in_group} {is_} faster."
    target = f"#{ahead.rank}{' among people' * request.all_submissions}"
    return (
        f"{standing} A **{needed_speed_up(score, ahead.attempt.score)}** speed-up "
        f"{'would have reached' if view.at else 'reaches'} {target}, "
        f"{bold_name(ahead.attempt.person)} at {unit.text(ahead.attempt.score)}."
    )


def _passed(people: Ranking, earlier: Ranking, person: Person, *, is_me: bool) -> str:
    if earlier.position_of(person) is None:
        return ""
    whom, passers = "you" if is_me else bold_name(person), people.newly_ahead_of(person, earlier)
    names = [bold_name(passer) for passer in passers[:_MOST_PASSERS]] or ["Nobody"]
    names += [f"{len(passers) - _MOST_PASSERS:,} more"] if passers[_MOST_PASSERS:] else []
    return f"{' and '.join(filter(None, (', '.join(names[:-1]), names[-1])))} passed {whom} since then."


def _small_print(board: Board, view: _View, places: Sequence[Place]) -> str:
    left_out, leader = board.left_out(view.at), view.rows.leader
    limit = limit_phrase(board.problem, board.gpu, leader.score if leader else None)
    return small(
        f"#1 is {limit}" if limit and leader else limit,
        "All: the official rank" if view.official is not None and leader else "",
        LATE_KEY if any(board.problem.is_late(place.attempt.time) for place in places) else "",
        f"{counted(left_out, 'impossible time')} left out (under 100 ns, or not finite)" if left_out else "",
    )


def _deadline_buttons(request: Top, board: Board) -> list[Button]:
    if board.problem.deadline is None or not board.has_late_bests:
        return []
    deadline = to_micros(board.problem.deadline)
    if request.at == deadline:
        return [Button("With late entries", replace(request, at=0, page=0))]
    since = request.since if request.since < deadline else 0
    return [Button("At the deadline", replace(request, at=deadline, page=0, since=since))]
