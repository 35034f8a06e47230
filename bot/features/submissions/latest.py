"""Finds one person's submissions, the latest first."""

from collections.abc import Sequence
from datetime import datetime
from operator import itemgetter

import numpy as np

from bot.core.model import to_micros
from bot.core.results import Results
from bot.core.rows import Rows
from bot.features.submissions.outcomes import list_submissions
from bot.features.submissions.value import ListedSubmission


def latest_submissions(
    problems: Sequence[Results], person_index: int, wanted: slice, now: datetime, *, to_author: bool
) -> list[ListedSubmission]:
    """A stretch of all that someone sent to these problems. `to_author` is for a reply that only they will see."""
    latest: list[tuple[int, int, int]] = []  # time, id and problem id
    scanned: list[tuple[Results, Rows]] = []
    for last_active, results in _last_active_first(problems, person_index):
        # Finding someone's rows takes a scan, so stop at the first problem that they left before this page.
        if len(latest) >= wanted.stop and last_active < latest[-1][0]:
            break
        sent = results.submissions.take(np.flatnonzero(results.submissions["person"] == person_index))
        scanned.append((results, sent))
        newest = sent.take(np.lexsort((sent["id"], sent["time"]))[-wanted.stop :])
        latest += newest[["time", "id", "problem_id"]].tolist()
        latest = sorted(latest, reverse=True)[: wanted.stop]

    by_id: dict[int, ListedSubmission] = {}
    for results, sent in scanned:
        ids = [id_ for _, id_, problem_id in latest[wanted] if problem_id == results.problem.id]
        if ids:
            on_page = sent.take(sent["id"].searchsorted(ids))
            for listed in list_submissions(results, on_page, now, to_author=to_author):
                by_id[listed.submission_id] = listed
    return [by_id[id_] for _, id_, _ in latest[wanted]]


def _last_active_first(problems: Sequence[Results], person_index: int) -> list[tuple[int, Results]]:
    """The problems that someone entered, each with the time of their last submission to it."""
    entered = []
    for results in problems:
        if activity := results.activity(person_index):
            entered.append((to_micros(activity.last), results))
    return sorted(entered, key=itemgetter(0), reverse=True)
