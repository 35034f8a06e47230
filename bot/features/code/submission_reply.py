"""/submission"""

import math
from collections.abc import Sequence
from datetime import datetime

from bot.core.board import Board
from bot.core.history import is_decided
from bot.core.model import LONGEST_RUN, NO_CODE, Attempt, Submission, Verdict, short_key
from bot.core.requests import Compare, Explain, ShowCode, ShowCodeOf, ShowSubmission
from bot.core.results import Results
from bot.core.rows import between
from bot.core.shapes import Timing
from bot.core.text import bold_name, counted, length, plain
from bot.core.winners import first_at_deadline, late_leaders
from bot.kernels import Analysis
from bot.render.missing import NO_SHAPES, ShapeTimes, source_lacks
from bot.render.numbers import Unit, stamp, time_text
from bot.render.phrases import problem_name
from bot.render.reply import Button, Menu, Option, Reply, room_after, small
from bot.render.shapes import MOST_ROWS, shape_table
from bot.render.speed_of_light import limit_phrase
from bot.render.tags import DETECTED, tag_line
from bot.render.winners import winner_line

_MOST_GPUS = 4
_REASONS = {
    Verdict.DISQUALIFIED: "it was flagged",
    Verdict.IMPOSSIBLE: "its time is impossible (under 100 ns, or not finite)",
    Verdict.FAILED: "it failed its public run",
    Verdict.SECRET_FAILED: "it failed the secret check",
    Verdict.SECRET_MISSING: "it lacks a pass of the secret check",
    Verdict.PRACTICE: "it was a test or benchmark only",
}


def submission_reply(
    submission: Submission,
    results: Results,
    shown: Attempt | None,
    shapes: ShapeTimes,
    analysis: Analysis | None,
    now: datetime,
) -> Reply:
    """`shapes` are those of the `shown` attempt. There is an `analysis` only if the reader may see the code."""
    attempts = sorted(submission.attempts, key=lambda attempt: attempt != shown)
    has_code, gpu = submission.code_id != NO_CODE, short_key(shown.gpu) if shown else ""
    is_id_hidden = submission.problem.keeps_code_shut(now) and analysis is None
    blocks = [
        f"### Submission {submission.id}" + f" · code id {submission.code_id}" * (has_code and not is_id_hidden),
        byline(submission),
        *(outcome(attempt, results, now) for attempt in attempts[:_MOST_GPUS]),
        "" if attempts else f"Does not count: {_why_no_runs(submission, results, now)}.",
        _against_the_limit(submission, shown),
        tag_line(analysis) if analysis else "",
    ]
    lacks_shapes = shapes.why_missing == NO_SHAPES and not has_code
    remarks = small(
        "" if lacks_shapes else shapes.why_missing,
        "" if has_code else source_lacks(submission.problem, shapes=lacks_shapes),
        DETECTED if analysis and analysis.techniques else "",
    )
    if shown and shapes.timings:
        where = shown.gpu if attempts[1:] else ""
        blocks += timing_table(shapes.timings, where, room_after([*blocks, remarks]))

    show_code = ShowCodeOf(submission.id) if is_id_hidden else ShowCode(submission.code_id)
    buttons = [Button("Code", show_code, opens=True)] if has_code else []
    buttons += [Button("Explain", Explain(submission.id, gpu), opens=True)] if has_code else []
    if shown and (board := results.board_on(shown.gpu)):
        buttons += _comparisons(shown, board)
    gpus = [
        Option(attempt.gpu, ShowSubmission(submission.id, short_key(attempt.gpu)), selected=attempt == shown)
        for attempt in submission.attempts
    ]
    return Reply([*blocks, remarks], [buttons, Menu("GPU", gpus if gpus[1:] else [])])


def submission_details(
    submission: Submission, results: Results, shown: Attempt | None, timings: Sequence[Timing] | str, now: datetime
) -> Reply:
    """`submission_reply` without tags. `timings` may be the reason there are none."""
    return submission_reply(submission, results, shown, ShapeTimes.of(timings), None, now)


def byline(submission: Submission) -> str:
    late = " (after the deadline)" if submission.problem.is_late(submission.time) else ""
    return f"{bold_name(submission.person)} · {problem_name(submission.problem)} · {stamp(submission.time)}{late}"


def outcome(attempt: Attempt, results: Results, now: datetime) -> str:
    """The time on one GPU and where it ranks, or why it does not."""
    gpu, board = plain(attempt.gpu, 24), results.board_on(attempt.gpu)
    best = board.ranking().place_of(attempt.person) if board and attempt.counts else None
    if board is None or best is None:
        time = f"{time_text(attempt.score)}, which does" if math.isfinite(attempt.score) else "does"
        return f"{gpu}: {time} not count: {why_not(attempt, now, results)}."
    ranking = board.ranking()
    standing = f"ranks **#{best.rank}** of {len(ranking):,}"
    if best.attempt != attempt:
        standing = f"would rank **#{ranking.rank_for(attempt)}** of {len(ranking):,}; their best is #{best.rank}"
    line = f"{gpu}: **{time_text(attempt.score)}** · {standing}"
    is_late_leader = attempt.person in late_leaders(board) and is_decided(results, now)
    return f"{line}\n{winner_line(first_at_deadline(board))}" if is_late_leader else line


def why_not(attempt: Attempt, now: datetime, results: Results | None = None) -> str:
    """`results` know of heartbeats, and which tries were practice."""
    if results is None:
        return _REASONS.get(attempt.verdict) or _unfinished(now - attempt.time < LONGEST_RUN)
    # The filter that flags is automatic and sees practice tries too. Those claimed no rank, so nobody is accused.
    if attempt.verdict is Verdict.DISQUALIFIED and not _was_ranked(attempt.submission_id, results):
        return _REASONS[Verdict.PRACTICE]
    return _REASONS.get(attempt.verdict) or _unfinished(results.is_running(attempt.submission_id, now))


def timing_table(timings: Sequence[Timing], gpu: str, room: int) -> list[str]:
    """With as many rows as fit in `room` characters."""
    unit = Unit.fitting(min(timing.mean for timing in timings))
    rows = [
        (unit.number(timing.mean), "?" if timing.error is None else unit.number(timing.error, 2))
        for timing in timings[:MOST_ROWS]
    ]
    for count in range(len(rows), 0, -1):
        text, names = shape_table((unit.name, "±"), rows[:count], [timing.spec for timing in timings])
        more = f"{counted(len(timings) - count, 'more shape')} not shown" if timings[count:] else ""
        blocks = [text, small(gpu and f"On {plain(gpu, 24)}", names.key, more)]
        if sum(map(length, blocks)) < room:
            break
    return blocks


def _was_ranked(submission_id: int, results: Results) -> bool:
    attempts = results.attempts[between(results.attempts, submission_id, submission_id, "submission_id")]
    sent = results.submissions[between(results.submissions, submission_id, submission_id)]
    return bool(attempts["ranked"].any() or sent["ranked"].any())


def _unfinished(is_running: bool) -> str:
    return "it is still running" if is_running else "it never finished"


def _why_no_runs(submission: Submission, results: Results, now: datetime) -> str:
    if submission.disqualified:
        return _REASONS[Verdict.DISQUALIFIED] if _was_ranked(submission.id, results) else "it has no ranked run"
    if not submission.problem.coverage.has_every_run:
        return "this data has no ranked run for it"
    if submission.done:
        return "it failed before any run was recorded"
    return _unfinished(results.is_running(submission.id, now))


def _against_the_limit(submission: Submission, shown: Attempt | None) -> str:
    phrase = limit_phrase(submission.problem, shown.gpu, shown.score) if shown and shown.counts else ""
    return f"{phrase} on {plain(shown.gpu, 24)}" if phrase and shown and submission.attempts[1:] else phrase


def _comparisons(attempt: Attempt, board: Board) -> list[Button]:
    earlier = [
        best
        for best in board.bests_of(attempt.person)
        if (best.time, best.submission_id) < (attempt.time, attempt.submission_id)
    ]
    buttons = []
    if earlier:
        request = Compare(earlier[-1].submission_id, attempt.submission_id, board.key, climb=True)
        buttons.append(Button("Compare with previous best", request, opens=True))
    if (leader := board.ranking().leader) and leader.submission_id != attempt.submission_id:
        request = Compare(attempt.submission_id, leader.submission_id, board.key)
        buttons.append(Button("Compare with leader", request, opens=True))
    return buttons
