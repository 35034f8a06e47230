"""Which submissions to offer where a submission id is wanted."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.core.board import Board
from bot.core.flags import shown_verdict
from bot.core.model import Attempt, Person, Submission, Verdict
from bot.core.results import Results
from bot.core.shown import Entry
from bot.core.snapshot import Snapshot
from bot.core.text import clip, display_name, one_line
from bot.render.phrases import board_caption, entry_caption
from bot.render.reply import MOST_OPTIONS

_MOST_RECENT = 5
_MOST_BESTS = 10
_OUTCOMES = {
    Verdict.DISQUALIFIED: "not ranked",
    Verdict.IMPOSSIBLE: "impossible time",
    Verdict.UNFINISHED: "not finished",
    Verdict.PRACTICE: "not ranked",
}


class Offer(NamedTuple):
    """A submission to suggest, and what to say of it."""

    submission_id: int
    caption: str

    @property
    def suggestion(self) -> tuple[str, str]:
        """Its label and its value, as Discord takes them."""
        return f"{self.submission_id} · {self.caption}", str(self.submission_id)


def offers(snapshot: Snapshot, people: Sequence[Person], problems: Sequence[Results]) -> Iterator[Offer]:
    """The first person's latest submissions and their bests, present and past, then the others' present bests."""
    if not people:
        return
    first, *others = people
    boards = [board for results in reversed(problems) for board in results.boards]
    for submission in _latest(snapshot.people.index_of(first), problems):
        yield submission_offer(submission, snapshot)
    yield from _present_bests(boards, first)
    for board in boards:
        yield from _recent_bests(board, first, _MOST_BESTS)
    for person in others:
        yield from _present_bests(boards, person)


def leaders(board: Board) -> Iterator[Offer]:
    """The top of a board's ranking."""
    for place in board.ranking().places(0, MOST_OPTIONS):
        yield _best_offer(board, place.attempt)


def on_board(board: Board, people: Sequence[Person]) -> Iterator[Offer]:
    """These people's last few personal bests on one board."""
    for person in people:
        yield from _recent_bests(board, person, _MOST_RECENT)


def submission_offer(submission: Submission, snapshot: Snapshot) -> Offer:
    """Any submission, with its time if it counts and with how it ended if not."""
    problem = clip(one_line(submission.problem.name), 30)
    counting = next((attempt for attempt in submission.attempts if attempt.counts), None)
    if counting:
        caption = entry_caption(Entry.of(counting, submission.problem))
        return Offer(submission.id, f"{caption} · {problem} · {clip(one_line(counting.gpu), 14)}")

    results = snapshot.results[submission.problem.id]
    verdicts = [shown_verdict(attempt, results) for attempt in submission.attempts]
    outcome = _OUTCOMES.get(min(verdicts), "failed") if verdicts else "no result"
    return Offer(submission.id, f"{outcome} · {clip(display_name(submission.person), 32)} · {problem}")


def _present_bests(boards: Sequence[Board], person: Person) -> Iterator[Offer]:
    for board in boards:
        place = board.ranking().place_of(person) if board.has_entered(person) else None
        if place:
            yield _best_offer(board, place.attempt)


def _recent_bests(board: Board, person: Person, most: int) -> Iterator[Offer]:
    if board.has_entered(person):
        newest_first = board.best_rows(person)[::-1]
        for best in board.attempts_in(newest_first[:most]):
            yield _best_offer(board, best)


def _best_offer(board: Board, best: Attempt) -> Offer:
    caption = entry_caption(Entry.of(best, board.problem))
    return Offer(best.submission_id, f"{caption} · {board_caption(board)}")


def _latest(person_index: int, problems: Sequence[Results]) -> list[Submission]:
    """Someone's last few submissions, the newest first. They can only be to the problems they last sent to."""
    last_sent = {}
    for results in problems:
        activity = results.activity(person_index)
        if activity:
            last_sent[results] = activity.last

    latest: list[Submission] = []
    for results in sorted(last_sent, key=last_sent.__getitem__)[-_MOST_RECENT:]:
        own = results.submissions.compress(results.submissions["person"] == person_index)
        newest = own["id"].take(own["time"].argsort(kind="stable")[-_MOST_RECENT:])
        latest += filter(None, map(results.submission, newest.tolist()))
    latest.sort(key=lambda submission: (submission.time, submission.id), reverse=True)
    return latest[:_MOST_RECENT]
