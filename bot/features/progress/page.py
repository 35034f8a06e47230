"""Makes /progress's value from a board."""

from collections.abc import Sequence
from datetime import UTC, datetime

from bot.core.board import Board
from bot.core.history import lead_changes
from bot.core.model import Person, Verdict, to_micros
from bot.core.requests import Progress
from bot.core.rows import Rows
from bot.core.shown import BoardInfo, Entry, RankedEntry
from bot.core.winners import deadline_place, first_at_deadline, late_leaders
from bot.features.progress.chart import climb_chart, has_failed
from bot.features.progress.value import AttemptCounts, PersonalBest, ProgressPage, RivalPlace
from bot.render.reply import Page

PAGE_SIZE = 10
MOST_RIVALS = 4


def progress_page(
    request: Progress,
    board: Board,
    boards: Sequence[Board],
    people: Sequence[Person],
    *,
    now: datetime | None = None,
    is_decided: bool = False,
    records_failures: bool = True,
) -> ProgressPage:
    """The climb of the first of `people`, beside any others as rivals. The chart stops at `now`."""
    person, *rivals = people
    bests = board.best_rows(person)
    page = Page.of(request.page, len(bests), PAGE_SIZE)
    since = datetime.fromtimestamp(request.since, UTC) if request.since else None
    is_zoomed = since is not None and any(_has_sent_since(board, each, since) for each in people)
    leads = lead_changes(board.records_among(people)) if rivals else []
    compared = people if rivals else []
    entered = [other for other in boards if other is board or other.has_entered(person)]
    return ProgressPage(
        request=request,
        board=BoardInfo.of(board),
        boards=tuple(map(BoardInfo.of, entered)),
        person=person,
        best=_best(board, person),
        first_seconds=float(bests["score"][0]) if len(bests) else None,
        at_deadline=deadline_place(board, person) if is_decided else None,
        winners=first_at_deadline(board) if is_decided and _any_leads(board, people) else None,
        attempts=_count(board.attempt_rows(person), records_failures=records_failures),
        since=since,
        is_zoomed=is_zoomed,
        best_then=_best(board, person, since) if since else None,
        best_count=len(bests),
        page=page,
        bests=_bests_on(page, board, bests),
        compared=tuple(RivalPlace(each, _best(board, each)) for each in compared),
        lead_changes=tuple(Entry.of(lead, board.problem) for lead in leads),
        chart=climb_chart(board, people, leads, since if is_zoomed else None, now),
    )


def _best(board: Board, person: Person, at: datetime | None = None) -> RankedEntry | None:
    place = board.ranking(at).place_of(person)
    return RankedEntry.at(place, board.problem) if place else None


def _has_sent_since(board: Board, person: Person, since: datetime) -> bool:
    return bool((board.attempt_rows(person)["time"] > to_micros(since)).any())


def _any_leads(board: Board, people: Sequence[Person]) -> bool:
    """Whether one of these people heads the ranking, or shares first place through a late entry."""
    leader = board.ranking().leader
    if leader and leader.person in people:
        return True
    return any(person in people for person in late_leaders(board))


def _count(attempts: Rows, *, records_failures: bool) -> AttemptCounts:
    failed = int(has_failed(attempts).sum())
    not_counting = int((attempts["verdict"] != Verdict.COUNTS).sum())
    return AttemptCounts(len(attempts), failed if records_failures else None, not_counting - failed)


def _bests_on(page: Page, board: Board, oldest_first: Rows) -> tuple[PersonalBest, ...]:
    # One more than the page, which its last row is compared with.
    attempts = board.attempts_in(oldest_first[::-1][page.start : page.stop + 1])
    entries = [Entry.of(attempt, board.problem) for attempt in attempts]
    previous = [*entries[1:], None]
    return tuple(map(PersonalBest, entries[:PAGE_SIZE], previous))
