"""/profile"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.core.board import Board
from bot.core.history import is_decided
from bot.core.model import Person, Place
from bot.core.requests import Profile, Progress, Submissions
from bot.core.results import Results
from bot.core.snapshot import Snapshot
from bot.core.text import clip, counted, display_name, one_line, plain
from bot.core.winners import first_at_deadline
from bot.render.blocks import table
from bot.render.coverage import has_only_counting
from bot.render.numbers import stamp, time_text
from bot.render.phrases import board_caption, board_name
from bot.render.reply import Button, Menu, Option, Page, Reply, room_after, small
from bot.render.winners import winner_names

PAGE_SIZE = 20
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


@dataclass(frozen=True)
class _Entry:
    board: Board
    place: Place | None  # the official one, in which late entries count
    medal_place: Place | None  # at the deadline once that has passed, and none while that is not known
    is_decided: bool

    @classmethod
    def of(cls, board: Board, results: Results, person: Person, now: datetime) -> "_Entry":
        place = board.ranking().place_of(person)
        if is_decided(results, now):
            return cls(board, place, board.ranking_at_deadline.place_of(person), is_decided=True)
        has_ended = board.problem.deadline is not None and not board.problem.is_running(now)
        return cls(board, place, None if has_ended else place, is_decided=False)

    @property
    def has_moved(self) -> bool:
        return self.is_decided and _rank(self.place) != _rank(self.medal_place)


def profile(request: Profile, snapshot: Snapshot, person: Person, now: datetime | None = None) -> Reply:
    heading, index = f"### {plain(display_name(person))}", snapshot.people.index_of(person)
    activity = {
        results: found
        for results in snapshot.results.values()
        if not results.problem.is_test_board and (found := results.activity(index))
    }
    if not activity:
        return Reply([heading, "No submissions yet, except to test boards."])
    entries = [
        _Entry.of(board, results, person, now or datetime.now(UTC))
        for results in activity
        for board in results.boards
        if board.has_entered(person)
    ]
    entries.sort(
        key=lambda each: (each.place is None, each.place.rank if each.place else 0, -len(each.board.ranking()))
    )
    page = Page.of(request.page, len(entries), PAGE_SIZE)
    shown = entries[page.start : page.stop]

    noun = "passing submission" if all(has_only_counting(each.problem) for each in activity) else "submission"
    submissions = counted(sum(each.submissions for each in activity.values()), noun)
    blocks = [
        heading,
        _podiums(entries),
        f"{submissions} to {counted(len(activity), 'problem')}",
        f"First {stamp(min(each.first for each in activity.values()), 'D')} · "
        f"last {stamp(max(each.last for each in activity.values()), 'D')}",
        _table(shown) if shown else "No ranked attempts yet, only tests and benchmarks.",
        small("End: the place at the deadline, which decides medals" * any(each.has_moved for each in shown)),
    ]
    for line in _first_places(shown):
        blocks += [line] * (room_after([*blocks, line]) > 0)
    options = [
        Option(
            board_caption(each.board),
            Progress(each.board.problem.id, each.board.key, person.key),
            f"#{each.place.rank} with {time_text(each.place.attempt.score)}" if each.place else "Not ranked",
        )
        for each in shown
    ]
    pages = page.buttons(lambda number: Profile(person.key, number))
    latest = Button("Latest submissions", Submissions(person.key), opens=True)
    return Reply(blocks, [pages, [latest], Menu("See the climb on a board…", options, opens=True)])


def _rank(place: Place | None) -> str:
    return str(place.rank) if place else "–"


def _podiums(entries: Sequence[_Entry]) -> str:
    ranks = [each.medal_place.rank for each in entries if each.medal_place and each.medal_place.rank in _MEDALS]
    medals = "".join(f" {medal}×{ranks.count(rank)}" for rank, medal in _MEDALS.items() if rank in ranks)
    boards = counted(sum(each.place is not None for each in entries), "board")
    return f"{counted(len(ranks), 'podium')}{medals} · ranked on {boards}"


def _first_places(entries: Sequence[_Entry]) -> Iterator[str]:
    """Where the table's first place is not the win that it looks like, and then the wins."""
    for each in entries:
        if each.has_moved and _rank(each.place) == "1" and (winners := winner_names(first_at_deadline(each.board))):
            yield f"First on {board_name(each.board)} with a late entry: {winners} won at the deadline."
    for each in entries:
        if each.is_decided and _rank(each.medal_place) == "1":
            yield f"🏆 Won {board_name(each.board)}"


def _table(entries: Sequence[_Entry]) -> str:
    has_moved = any(each.has_moved for each in entries)
    rows = [
        (
            _rank(each.place),
            str(len(each.board.ranking())),
            _rank(each.medal_place) if has_moved and each.is_decided else "",
            _board_cell(each.board, 25 if has_moved else 29),
        )
        for each in entries
    ]
    return table(("#", "of", "End" * has_moved, "Board"), rows)


def _board_cell(board: Board, room: int) -> str:
    """The GPU tells one row of a problem from the next, so it is the name that gives way."""
    gpu = clip(one_line(board.gpu), 11)
    return f"{clip(one_line(board.problem.name), room - len(gpu))} {gpu}"
