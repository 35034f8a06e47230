"""The first release's /code, /submission and /compare, with its arguments."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from bot.core.board import Board
from bot.core.diff import Diff
from bot.core.model import LONGEST_RUN, NO_CODE, Attempt, Code, Submission
from bot.core.requests import Compare
from bot.core.results import Results
from bot.core.shapes import Timing
from bot.core.snapshot import Snapshot
from bot.core.submission_info import REASON_BY_VERDICT, GpuResult, SubmissionInfo, WhyNotCounted, measured
from bot.core.text import bold_name
from bot.features.code import refusals
from bot.features.code.code_reply import code_reply
from bot.features.code.describe import describe_file, describe_submission, namesake_of
from bot.features.code.submission_reply import submission_reply
from bot.features.compare.describe import shared_gpus, step_to
from bot.features.compare.reply import compare_reply
from bot.features.compare.value import CodeChange, ComparedSide, Comparison
from bot.render import submission_info as wording
from bot.render.missing import ShapeTimes
from bot.render.numbers import stamp
from bot.render.phrases import problem_name
from bot.render.reply import Reply
from cogs.code import CodeCommands
from cogs.compare import CompareCommands
from cogs.support.client import KernelRank


class Kernels(CodeCommands, CompareCommands):
    """The commands of both cogs, in one."""


async def setup(bot: KernelRank) -> None:
    """Adds that cog to a bot."""
    await bot.add_cog(Kernels())


@dataclass(frozen=True)
class Side:
    """One of the two submissions that `comparison` takes."""

    submission: Submission
    attempt: Attempt | None  # on the GPU that both ran on, if there is one
    timings: Sequence[Timing] | str = ""  # or the reason there are none


def code_file(code: Code, content: bytes, snapshot: Snapshot, now: datetime) -> Reply:
    """The reply to a typed code id, without an analysis."""
    file = describe_file(code, content, snapshot, now)
    return code_reply(replace(file, namesake=namesake_of(code, snapshot)))


def withheld_code(code: Code, snapshot: Snapshot) -> str:
    """Why a typed code id shows no file."""
    return refusals.withheld_code(code, namesake_of(code, snapshot))


def submission_details(
    submission: Submission, results: Results, shown: Attempt | None, timings: Sequence[Timing] | str, now: datetime
) -> Reply:
    """The reply to /submission. `timings` may be the reason there are none."""
    is_id_hidden = submission.code_id == NO_CODE or submission.problem.keeps_code_shut(now)
    code_id = None if is_id_hidden else submission.code_id
    shapes = _shape_times(timings)
    details = describe_submission(submission, results, shown, now, shapes=shapes, code_id=code_id)
    return submission_reply(details)


def comparison(
    request: Compare, first: Side, second: Side, diff: Diff | str, board: Board | None, now: datetime
) -> Reply:
    """The reply to /compare, without an analysis. `diff` may be the reason there is none."""
    value = Comparison(
        first=_compared(first, now),
        second=_compared(second, now),
        gpu=first.attempt.gpu if first.attempt else None,
        shared_gpus=tuple(attempt.gpu for attempt, _ in shared_gpus(first.submission, second.submission)),
        code=CodeChange(why_missing=diff) if isinstance(diff, str) else CodeChange(diff),
        step=step_to(second.submission, board) if request.climb and board else None,
    )
    return compare_reply(value)


def byline(submission: Submission) -> str:
    """Who sent it, to which problem, and when."""
    info = _info(submission, ())
    line = f"{bold_name(info.person)} · {problem_name(info.problem)} · {stamp(info.sent_at)}"
    return f"{line} (after the deadline)" if info.is_late else line


def outcome(attempt: Attempt, results: Results, now: datetime) -> str:
    """The time on one GPU and where it ranks, or why it does not."""
    return wording.result_line(GpuResult.of(attempt, results, now))


def why_not(attempt: Attempt, now: datetime) -> str:
    """Why an attempt does not count. Without its problem's results, it knows of no heartbeat or practice try."""
    return wording.reason_text(_reason(attempt, now))


def _reason(attempt: Attempt, now: datetime) -> WhyNotCounted:
    unfinished = WhyNotCounted.RUNNING if now - attempt.time < LONGEST_RUN else WhyNotCounted.NEVER_FINISHED
    return REASON_BY_VERDICT.get(attempt.verdict, unfinished)


def _info(submission: Submission, results: tuple[GpuResult, ...]) -> SubmissionInfo:
    problem = submission.problem
    is_late = problem.is_late(submission.time)
    has_code = submission.code_id != NO_CODE
    return SubmissionInfo(submission.id, submission.person, problem, submission.time, is_late, has_code, results)


def _compared(side: Side, now: datetime) -> ComparedSide:
    results = tuple(
        GpuResult(attempt.gpu, measured(attempt), why_not=None if attempt.counts else _reason(attempt, now))
        for attempt in side.submission.attempts
    )
    return ComparedSide(_info(side.submission, results), _shape_times(side.timings))


def _shape_times(given: Sequence[Timing] | str) -> ShapeTimes:
    return ShapeTimes(why_missing=given) if isinstance(given, str) else ShapeTimes(given)
