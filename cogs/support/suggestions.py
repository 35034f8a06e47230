"""Which submissions to offer where a submission id is wanted."""

from collections.abc import Iterator, Sequence

from bot.core.board import Board
from bot.core.model import Attempt, Person, Submission, Verdict
from bot.core.results import Results
from bot.core.snapshot import Snapshot
from bot.core.text import clip, display_name, one_line
from bot.render.phrases import attempt_caption, board_caption
from bot.render.reply import MOST_OPTIONS

Offer = tuple[int, str]  # a submission id and what to say of it

_MOST_RECENT = 5
_OUTCOMES = {
    Verdict.DISQUALIFIED: "not ranked",  # like practice, since a flagged practice try must read as any other
    Verdict.IMPOSSIBLE: "impossible time",
    Verdict.UNFINISHED: "not finished",
    Verdict.PRACTICE: "not ranked",
}


def offers(snapshot: Snapshot, people: Sequence[Person], problems: Sequence[Results]) -> Iterator[Offer]:
    """The first person's latest submissions, each person's best on every board, then the first one's earlier bests."""
    boards = [board for results in reversed(problems) for board in results.boards]
    for position, person in enumerate(people):
        entered = [board for board in boards if board.has_entered(person)]
        if position == 0:
            yield from map(submission_offer, _latest(snapshot.people.index_of(person), problems))
        yield from (_best(board, place.attempt) for board in entered if (place := board.ranking().place_of(person)))
        if position == 0:
            for board in entered:
                yield from (_best(board, best) for best in board.attempts_in(board.best_rows(person)[:-11:-1]))


def leaders(board: Board) -> Iterator[Offer]:
    return (_best(board, place.attempt) for place in board.ranking().places(0, MOST_OPTIONS))


def on_board(board: Board, people: Sequence[Person]) -> Iterator[Offer]:
    """These people's last few personal bests on one board."""
    for person in people:
        yield from (_best(board, best) for best in board.attempts_in(board.best_rows(person)[::-1][:_MOST_RECENT]))


def submission_offer(submission: Submission) -> Offer:
    name, problem = clip(display_name(submission.person), 32), clip(one_line(submission.problem.name), 30)
    attempt = min(submission.attempts, key=lambda each: each.verdict, default=None)
    if attempt and attempt.counts:
        return submission.id, f"{attempt_caption(attempt)} · {problem} · {clip(one_line(attempt.gpu), 14)}"
    outcome = _OUTCOMES.get(attempt.verdict, "failed") if attempt else "no result"
    return submission.id, f"{outcome} · {name} · {problem}"


def _best(board: Board, best: Attempt) -> Offer:
    return best.submission_id, f"{attempt_caption(best)} · {board_caption(board)}"


def _latest(person_index: int, problems: Sequence[Results]) -> list[Submission]:
    last_sent = {results: found.last for results in problems if (found := results.activity(person_index))}
    latest: list[Submission] = []
    for results in sorted(last_sent, key=last_sent.__getitem__)[-_MOST_RECENT:]:
        own = results.submissions.compress(results.submissions["person"] == person_index)
        newest = own["id"].take(own["time"].argsort(kind="stable")[-_MOST_RECENT:])
        latest += filter(None, map(results.submission, newest.tolist()))
    return sorted(latest, key=lambda submission: (submission.time, submission.id), reverse=True)[:_MOST_RECENT]
