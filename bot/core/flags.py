"""Who may see that a submission was flagged. Nothing else in the project decides that.

The filter that flags is automatic, and sees practice tries too. Those claimed no rank, so nobody
is accused: to all but their author, they read as if they had not been flagged.
"""

from dataclasses import replace

import numpy as np

from bot.core.model import Attempt, Submission, Verdict
from bot.core.results import Results
from bot.core.rows import Mask, between
from bot.core.rule import has_ended, is_disqualified


def was_ranked(submission_id: int, results: Results) -> bool:
    """Whether a submission was sent for ranking, and so is no practice try."""
    sent = results.submissions[between(results.submissions, submission_id, submission_id)]
    attempts = results.attempts[between(results.attempts, submission_id, submission_id, "submission_id")]
    return bool(sent["ranked"].any() or attempts["ranked"].any())


def public_flags(results: Results) -> Mask:
    """For each of `results.submissions`, whether anyone may be told that it was flagged."""
    is_shown = is_disqualified(results.submissions)
    for position in np.flatnonzero(is_shown):
        is_shown[position] = was_ranked(int(results.submissions["id"][position]), results)
    return is_shown


def shown_verdict(attempt: Attempt, results: Results, *, to_author: bool = False) -> Verdict:
    """An attempt's verdict as it may be shown.

    `to_author` is for a reply that only the author will see.
    """
    if attempt.verdict is not Verdict.DISQUALIFIED:
        return attempt.verdict
    if to_author or was_ranked(attempt.submission_id, results):
        return Verdict.DISQUALIFIED
    return _verdict_of_practice(attempt, results)


def shown_submission(submission: Submission, results: Results, *, to_author: bool = False) -> Submission:
    """A submission as it may be shown: its `disqualified`, and the verdict of each attempt.

    `to_author` is for a reply that only the author will see.
    """
    if not submission.disqualified or to_author or was_ranked(submission.id, results):
        return submission
    attempts = tuple(replace(each, verdict=_verdict_of_practice(each, results)) for each in submission.attempts)
    return replace(submission, disqualified=False, attempts=attempts)


def _verdict_of_practice(attempt: Attempt, results: Results) -> Verdict:
    """What the rule says of a practice try that is not flagged. Any other answer would give the flag away."""
    id_ = attempt.submission_id
    failed_runs = results.failed_runs.compress(results.failed_runs["submission_id"] == id_)
    if results.names.gpus.index(attempt.gpu) in failed_runs["gpu"]:
        return Verdict.FAILED
    sent = results.submissions[between(results.submissions, id_, id_)]
    if not has_ended(sent).any():
        return Verdict.UNFINISHED
    return Verdict.PRACTICE if sent["done"].any() else Verdict.FAILED
