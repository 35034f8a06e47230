"""Works out how far each submission got, from what the audience may know of it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

import numpy as np

from bot.core.flags import shown_submission, was_ranked
from bot.core.model import Attempt, Place, Submission, Verdict
from bot.core.results import Results
from bot.core.rows import Job, Rows
from bot.features.submissions.value import GpuOutcome, ListedSubmission, Outcome


def list_submissions(results: Results, sent: Rows, now: datetime, *, to_author: bool) -> Iterator[ListedSubmission]:
    """Describes these rows of `results.submissions`, which are all by one person."""
    failed_modes = _failed_modes(results, sent)
    person = results.names.people[sent["person"][0]]
    places = (board.ranking().place_of(person) for board in results.boards)
    bests = [place for place in places if place]

    for id_, job in sent[["id", "job"]].tolist():
        stored = results.submission(id_)
        if stored is None:
            continue
        submission = shown_submission(stored, results, to_author=to_author)
        is_practice = not was_ranked(id_, results)
        unfinished = _why_unfinished(submission, job, results, now)
        if submission.disqualified:
            outcomes = [GpuOutcome("", Outcome.FLAGGED)]
        elif submission.attempts:
            outcomes = [
                _on_gpu(attempt, bests, failed_modes[id_], unfinished, is_practice=is_practice)
                for attempt in submission.attempts
            ]
        elif results.problem.coverage.has_every_run:
            outcomes = [GpuOutcome("", unfinished or Outcome.STOPPED_BEFORE_RUNS)]
        else:
            outcomes = [GpuOutcome("", Outcome.NO_RUN_IN_DATA)]
        is_late = results.problem.is_late(submission.time)
        yield ListedSubmission(id_, results.problem, submission.time, is_late, is_practice, tuple(outcomes))


def _failed_modes(results: Results, sent: Rows) -> defaultdict[int, dict[str, str]]:
    """By submission id and GPU, the mode of the first public run that failed."""
    failed = results.failed_runs.take(np.flatnonzero(np.isin(results.failed_runs["submission_id"], sent["id"])))
    modes: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for id_, gpu, mode in failed[["submission_id", "gpu", "mode"]].tolist():
        modes[id_].setdefault(results.names.gpus[gpu], results.names.modes[mode])
    return modes


def _why_unfinished(submission: Submission, job: int, results: Results, now: datetime) -> Outcome | None:
    if job == Job.TIMED_OUT:
        return Outcome.TIMED_OUT
    if submission.done:
        return None
    return Outcome.RUNNING if results.is_running(submission.id, now) else Outcome.NEVER_FINISHED


def _on_gpu(
    attempt: Attempt,
    bests: Sequence[Place],
    failed_modes: Mapping[str, str],
    unfinished: Outcome | None,
    *,
    is_practice: bool,
) -> GpuOutcome:
    """The most telling thing that is known of one attempt. `bests` are its author's places."""
    gpu = attempt.gpu
    if attempt.counts:
        ranks = {(best.attempt.submission_id, best.attempt.gpu): best.rank for best in bests}
        return GpuOutcome(gpu, Outcome.COUNTS, attempt.score, ranks.get((attempt.submission_id, gpu)))
    if attempt.verdict is Verdict.IMPOSSIBLE:
        return GpuOutcome(gpu, Outcome.IMPOSSIBLE_TIME)
    if attempt.verdict is Verdict.SECRET_FAILED:
        return GpuOutcome(gpu, Outcome.SECRET_FAILED)
    if failed_modes.get(gpu):
        return GpuOutcome(gpu, Outcome.FAILED, failed_mode=failed_modes[gpu])
    if unfinished:
        return GpuOutcome(gpu, unfinished)
    if attempt.verdict is Verdict.SECRET_MISSING:
        return GpuOutcome(gpu, Outcome.SECRET_MISSING)
    return GpuOutcome(gpu, Outcome.PRACTICE if is_practice else Outcome.NO_RANKED_TIME)
