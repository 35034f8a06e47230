"""What anyone may see of one submission: who sent it, where and when, and how it ranks or why it does not."""

import math
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from bot.core.board import Board
from bot.core.flags import shown_submission, shown_verdict
from bot.core.model import NO_CODE, Attempt, Person, Problem, Submission, Verdict, short_key
from bot.core.results import Results
from bot.core.winners import Winners, late_leaders, winners_of


class WhyNotCounted(StrEnum):
    """Why a submission is not in a ranking, as far as anyone may know."""

    FLAGGED = "flagged"
    IMPOSSIBLE = "impossible time"
    FAILED = "failed"
    SECRET_FAILED = "failed the secret check"
    SECRET_MISSING = "no secret check"
    PRACTICE = "practice"
    RUNNING = "still running"
    NEVER_FINISHED = "never finished"
    # The rest are only for a submission without any run.
    NOT_IN_THIS_DATA = "not in this data"
    FAILED_BEFORE_RUNNING = "failed before running"


REASON_BY_VERDICT = {
    Verdict.DISQUALIFIED: WhyNotCounted.FLAGGED,
    Verdict.IMPOSSIBLE: WhyNotCounted.IMPOSSIBLE,
    Verdict.FAILED: WhyNotCounted.FAILED,
    Verdict.SECRET_FAILED: WhyNotCounted.SECRET_FAILED,
    Verdict.SECRET_MISSING: WhyNotCounted.SECRET_MISSING,
    Verdict.PRACTICE: WhyNotCounted.PRACTICE,
}


@dataclass(frozen=True)
class RankOnBoard:
    """Where a submission that counts stands today."""

    rank: int  # unless it is its author's best, where it would stand as their only one
    ranked: int  # how many people the board ranks
    is_authors_best: bool
    authors_rank: int


@dataclass(frozen=True)
class GpuResult:
    """How a submission did on one GPU. It has either a `place` or a reason why not."""

    gpu: str
    seconds: float | None  # None where nothing was measured
    place: RankOnBoard | None = None
    why_not: WhyNotCounted | None = None
    winners: Winners | None = None  # only where its author leads by coming late, and so did not win by it
    has_won: bool = False  # this very entry was first when entries closed

    @staticmethod
    def of(attempt: Attempt, results: Results, now: datetime) -> "GpuResult":
        """The public side of an attempt."""
        seconds = measured(attempt)
        board = results.board_on(attempt.gpu)
        place = _rank_on(board, attempt) if board and attempt.counts else None
        if board is None or place is None:
            return GpuResult(attempt.gpu, seconds, why_not=_why_not(attempt, results, now))
        winners = winners_of(board, results, now)
        leads_late = attempt.person in late_leaders(board)
        has_won = winners is not None and _was_first_at_deadline(board, attempt)
        return GpuResult(attempt.gpu, seconds, place, winners=winners if leads_late else None, has_won=has_won)

    @property
    def counts(self) -> bool:
        return self.why_not is None

    @property
    def gpu_key(self) -> str:
        return short_key(self.gpu)


@dataclass(frozen=True)
class SubmissionInfo:
    """The heading of every view of a submission. It has no code id, which may be secret."""

    id: int
    person: Person
    problem: Problem
    sent_at: datetime
    is_late: bool
    has_code: bool  # False where the source gives none
    results: tuple[GpuResult, ...]  # in the order of the GPUs' names
    why_no_results: WhyNotCounted | None = None

    @staticmethod
    def of(submission: Submission, results: Results, now: datetime) -> "SubmissionInfo":
        """The public side of a submission. `results` are those of its problem."""
        return SubmissionInfo(
            id=submission.id,
            person=submission.person,
            problem=submission.problem,
            sent_at=submission.time,
            is_late=submission.problem.is_late(submission.time),
            has_code=submission.code_id != NO_CODE,
            results=tuple(GpuResult.of(attempt, results, now) for attempt in submission.attempts),
            why_no_results=None if submission.attempts else _why_no_runs(submission, results, now),
        )

    def result_on(self, gpu: str | None) -> GpuResult | None:
        """None if it did not run there."""
        return next((result for result in self.results if result.gpu == gpu), None)


def measured(attempt: Attempt) -> float | None:
    """An attempt's time in seconds, if it has one."""
    return attempt.score if math.isfinite(attempt.score) else None


def _rank_on(board: Board, attempt: Attempt) -> RankOnBoard | None:
    ranking = board.ranking()
    best = ranking.place_of(attempt.person)
    if best is None:
        return None
    is_best = best.attempt == attempt
    rank = best.rank if is_best else ranking.rank_for(attempt)
    return RankOnBoard(rank, len(ranking), is_best, best.rank)


def _was_first_at_deadline(board: Board, attempt: Attempt) -> bool:
    place = board.ranking_at_deadline.place_of(attempt.person)
    return place is not None and place.rank == 1 and place.attempt == attempt


def _why_not(attempt: Attempt, results: Results, now: datetime) -> WhyNotCounted:
    verdict = shown_verdict(attempt, results)
    return REASON_BY_VERDICT.get(verdict) or _why_unfinished(attempt.submission_id, results, now)


def _why_no_runs(submission: Submission, results: Results, now: datetime) -> WhyNotCounted:
    if shown_submission(submission, results).disqualified:
        return WhyNotCounted.FLAGGED
    if not submission.problem.coverage.has_every_run:
        return WhyNotCounted.NOT_IN_THIS_DATA
    if submission.done:
        return WhyNotCounted.FAILED_BEFORE_RUNNING
    return _why_unfinished(submission.id, results, now)


def _why_unfinished(submission_id: int, results: Results, now: datetime) -> WhyNotCounted:
    return WhyNotCounted.RUNNING if results.is_running(submission_id, now) else WhyNotCounted.NEVER_FINISHED
