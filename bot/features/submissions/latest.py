"""One person's submissions, the latest first, with how far each got."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import itemgetter

import numpy as np

from bot.core.model import Submission, to_micros
from bot.core.results import Results
from bot.core.rows import Job, Rows, between


@dataclass(frozen=True)
class Outcome:
    submission: Submission
    is_ranked: bool  # rather than a test, a benchmark or a profile
    is_running: bool
    timed_out: bool
    failed_modes: Mapping[str, str]  # by GPU, the first public run that failed
    ranks: Mapping[str, int]  # by GPU, where it is its author's best


def latest_outcomes(problems: Sequence[Results], person_index: int, rows: slice, now: datetime) -> list[Outcome]:
    active = [(to_micros(activity.last), each) for each in problems if (activity := each.activity(person_index))]
    found: list[tuple[int, int, int]] = []  # time, id and problem id
    own: dict[int, tuple[Results, Rows]] = {}
    for last, results in sorted(active, key=itemgetter(0), reverse=True):
        # Finding someone's rows takes a scan, so stop at the first problem that they left before this page.
        if len(found) >= rows.stop and last < found[-1][0]:
            break
        sent = results.submissions.take(np.flatnonzero(results.submissions["person"] == person_index))
        own[results.problem.id] = results, sent
        latest = sent.take(np.lexsort((sent["id"], sent["time"]))[-rows.stop :])
        found = sorted([*found, *latest[["time", "id", "problem_id"]].tolist()], reverse=True)[: rows.stop]

    outcomes: dict[int, Outcome] = {}
    for problem_id, (results, sent) in own.items():
        if ids := [id_ for _, id_, problem in found[rows] if problem == problem_id]:
            outcomes |= _outcomes(results, sent.take(sent["id"].searchsorted(ids)), now)
    return [outcomes[id_] for _, id_, _ in found[rows]]


def _outcomes(results: Results, sent: Rows, now: datetime) -> dict[int, Outcome]:
    names, ids = results.names, sent["id"]
    failed_modes: dict[int, dict[str, str]] = {id_: {} for id_ in ids.tolist()}
    failed = results.failed_runs.take(np.flatnonzero(np.isin(results.failed_runs["submission_id"], ids)))
    for id_, gpu, mode in failed[["submission_id", "gpu", "mode"]].tolist():
        failed_modes[id_].setdefault(names.gpus[gpu], names.modes[mode])
    person = names.people[sent["person"][0]]
    bests = [place for board in results.boards if (place := board.ranking().place_of(person))]

    outcomes: dict[int, Outcome] = {}
    for id_, is_ranked, job in sent[["id", "ranked", "job"]].tolist():
        if submission := results.submission(id_):
            attempts = results.attempts[between(results.attempts, id_, id_, "submission_id")]
            outcomes[id_] = Outcome(
                submission,
                is_ranked=is_ranked or bool(attempts["ranked"].any()),
                is_running=not submission.done and results.is_running(id_, now),
                timed_out=job == Job.TIMED_OUT,
                failed_modes=failed_modes[id_],
                ranks={best.attempt.gpu: best.rank for best in bests if best.attempt.submission_id == id_},
            )
    return outcomes
