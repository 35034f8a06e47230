"""The official ranking rule. Nothing else in the project decides whether a submission counts."""

import numpy as np

from bot.core.model import Origin, Verdict
from bot.core.rows import ATTEMPT, BENCHMARK, LEADERBOARD, Job, Mask, Rows

# Scores of 0 and 4.6e-25 s have led real boards. No kernel launches in less than this.
SHORTEST_MEASUREMENT = 100e-9


def is_disqualified(submissions: Rows) -> Mask:
    """Which submissions are marked as hacks, on the submission or on its job."""
    marked: Mask = submissions["hacked"] | (submissions["job"] == Job.HACKED)
    return marked


def has_ended(submissions: Rows) -> Mask:
    """Which submissions are done, or never will be because their job failed or timed out."""
    ended: Mask = submissions["done"] | (submissions["job"] == Job.FAILED) | (submissions["job"] == Job.TIMED_OUT)
    return ended


def judge(submissions: Rows, runs: Rows, origin: Origin) -> Rows:
    """One attempt for each submission and GPU, with its verdict, in submission order.

    `submissions` are one problem's, sorted by id; `runs` are theirs, in any order.
    """
    # An attempt's key is its submission's id, with the GPU's index in the low 16 bits.
    key_of_run = runs["submission_id"].astype(np.int64) << 16 | runs["gpu"]
    keys, attempt_of = np.unique(key_of_run, return_inverse=True)
    submission = submissions.take(submissions["id"].searchsorted(keys >> 16))

    def has(kind_of_run: Mask) -> Mask:
        return np.bincount(attempt_of[kind_of_run], minlength=len(keys)) > 0

    secret = runs["secret"]
    passed = runs["passed"]
    leaderboard = runs["mode"] == LEADERBOARD
    scored = ~secret & passed & runs["scored"]
    measured = scored & np.isfinite(runs["score"]) & (runs["score"] >= SHORTEST_MEASUREMENT)

    secret_failed = has(secret & ~passed)
    secret_passed = has(secret & passed & leaderboard) | (not origin.coverage.has_secret_runs)
    verified = secret_passed & ~secret_failed
    # A ranked attempt that fails its tests has no leaderboard run, but only ranked ones run in secret.
    ranked = submission["ranked"] | has(secret | leaderboard | scored)

    first_that_applies = {
        Verdict.DISQUALIFIED: is_disqualified(submission),
        Verdict.COUNTS: has(measured) & verified,
        Verdict.IMPOSSIBLE: has(scored) & verified,
        Verdict.FAILED: has(~secret & ~passed) & ~has(scored),
        Verdict.SECRET_FAILED: secret_failed,
        Verdict.UNFINISHED: ~has_ended(submission),
        Verdict.PRACTICE: ~ranked & submission["done"],
        Verdict.SECRET_MISSING: has(scored),
    }

    score = np.full(len(keys), np.inf)
    np.minimum.at(score, attempt_of[measured], runs["score"][measured])
    run_id = np.zeros(len(keys), np.int32)
    benchmarked = ~secret & passed & (runs["mode"] == BENCHMARK)
    gave_the_score = measured & (runs["score"] == score[attempt_of])
    for timed in (benchmarked, gave_the_score):  # the later wins
        run_id[attempt_of[timed]] = runs["id"][timed]

    attempts = np.zeros(len(keys), ATTEMPT)
    conditions = list(first_that_applies.values())
    attempts["verdict"] = np.select(conditions, list(first_that_applies), Verdict.FAILED)
    attempts["score"] = score
    attempts["run_id"] = run_id
    attempts["ranked"] = ranked
    attempts["submission_id"] = keys >> 16
    attempts["gpu"] = keys & 0xFFFF
    attempts["person"] = submission["person"]
    attempts["time"] = submission["time"]
    return attempts
