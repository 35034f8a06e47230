"""The rows of `kernelrank export --all`: every submission, with what the rule made of it."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from bot.core.export import ExportRow
from bot.core.flags import shown_submission
from bot.core.model import NO_CODE, Attempt, Submission, Verdict
from bot.core.results import Results

_OUTCOMES = {
    Verdict.COUNTS: "counts",
    Verdict.DISQUALIFIED: "flagged",
    Verdict.IMPOSSIBLE: "impossible_time",
    Verdict.FAILED: "failed",
    Verdict.SECRET_FAILED: "failed_secret_check",
    Verdict.SECRET_MISSING: "no_secret_check",
    Verdict.UNFINISHED: "unfinished",
    Verdict.PRACTICE: "practice",
}


class FullRow(NamedTuple):
    """One submission on one GPU, or on none if it has no run."""

    flat: ExportRow
    deadline: datetime | None
    outcome: str
    is_late: bool
    is_personal_best: bool  # when it was sent
    run_id: int  # the public run that holds its per-shape times, or 0. It is not written


def full_rows(results: Results, file_names: Mapping[int, str]) -> Iterator[FullRow]:
    """Every submission as anyone may see it, in the order of their ids.

    Only an entry that counts has a score, so an import ranks the same at every moment.
    A submission that `file_names` lacks has been deleted, and is left out.
    """
    problem = results.problem
    bests = {(id_, board.gpu) for board in results.boards for id_ in board.personal_bests["submission_id"].tolist()}
    for submission_id in results.submissions["id"].tolist():
        submission = results.submission(submission_id)
        if submission is None or submission_id not in file_names:
            continue
        submission = shown_submission(submission, results)
        for attempt in submission.attempts or [None]:
            yield FullRow(
                _flat_row(submission, attempt, file_names[submission_id]),
                problem.deadline,
                _outcome(submission, attempt),
                is_late=problem.is_late(submission.time),
                is_personal_best=attempt is not None and (submission_id, attempt.gpu) in bests,
                run_id=attempt.run_id if attempt else 0,
            )


def _flat_row(submission: Submission, attempt: Attempt | None, file_name: str) -> ExportRow:
    entry = attempt if attempt and attempt.counts else None
    return ExportRow(
        submission.id,
        submission.problem.id,
        submission.problem.name,
        submission.person.id,
        submission.person.name,
        None if submission.code_id == NO_CODE else submission.code_id,
        file_name,
        submission.time,
        status="hacked" if submission.disqualified else "active",
        score=entry.score if entry else None,
        passed=True if entry else None,
        mode="leaderboard" if entry else None,
        runner=attempt.gpu if attempt else None,
    )


def _outcome(submission: Submission, attempt: Attempt | None) -> str:
    if attempt:
        return _OUTCOMES[attempt.verdict]
    return _OUTCOMES[Verdict.DISQUALIFIED] if submission.disqualified else "no_run"
