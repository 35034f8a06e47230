"""Makes this feature's values from what the snapshot, the index and the gate for code gave."""

from collections import Counter
from datetime import datetime

from bot.core.board import Board
from bot.core.model import NO_CODE, Attempt, Code, Submission
from bot.core.results import Results
from bot.core.snapshot import Snapshot
from bot.core.speed_of_light import overall_limit
from bot.core.submission_info import SubmissionInfo
from bot.features.code.value import CodeFile, Contrast, Namesake, SubmissionDetails, TagUsers
from bot.kernels import TECHNIQUES, Analysis
from bot.render.missing import ShapeTimes
from bot.services.findings import TOP, TagTally

_MOST_SHOWN = 2  # of the submissions that sent one file
_MOST_CONSIDERED = 500


def describe_submission(
    submission: Submission,
    results: Results,
    attempt: Attempt | None,
    now: datetime,
    *,
    shapes: ShapeTimes,
    code_id: int | None,
    analysis: Analysis | None,
) -> SubmissionDetails:
    """A submission as it did in one attempt. Give `code_id` and `analysis` only if the reader may see them."""
    board = results.board_on(attempt.gpu) if attempt else None
    leader = board.ranking().leader if board else None
    return SubmissionDetails(
        submission=SubmissionInfo.of(submission, results, now),
        gpu=attempt.gpu if attempt else None,
        shapes=shapes,
        speed_of_light=overall_limit(submission.problem, attempt.gpu) if attempt else None,
        previous_best_id=_previous_best_id(board, attempt) if board and attempt else None,
        leader_id=leader.submission_id if leader and leader.submission_id != submission.id else None,
        code_id=code_id,
        analysis=analysis,
    )


def describe_file(code: Code, content: bytes, snapshot: Snapshot, now: datetime) -> CodeFile:
    """A file that the reader may see, with its fastest submissions."""
    found = filter(None, map(snapshot.submission, code.submission_ids[:_MOST_CONSIDERED]))
    fastest = sorted(found, key=_fastest_first)[:_MOST_SHOWN]
    return CodeFile(
        code_id=code.id,
        file_name=code.file_name,
        content=content,
        is_open=code.is_open,
        submissions=tuple(SubmissionInfo.of(each, snapshot.results[each.problem.id], now) for each in fastest),
        more_submissions=len(code.submission_ids) - len(fastest),
    )


def namesake_of(submission: Submission, *, may_be_open: bool) -> Namesake | None:
    """For a submission whose id was typed as a code id. None if both lead to the same file."""
    if submission.code_id == submission.id:
        return None
    shows_code_id = may_be_open and submission.code_id != NO_CODE
    return Namesake(submission.id, submission.code_id if shows_code_id else None)


def contrast(analysis: Analysis, submission: Submission, tally: TagTally) -> Contrast:
    """Compares a submission's tags with those of the other people's final bests."""
    others = []
    others_in_top = []
    for position, entrant in enumerate(tally.entrants):
        if entrant.tags is None or entrant.place.attempt.person.id == submission.person.id:
            continue
        others.append(entrant.tags)
        if position < TOP:
            others_in_top.append(entrant.tags)
    users = Counter(tag for tags in others for tag in tags)
    users_in_top = Counter(tag for tags in others_in_top for tag in tags)

    own = (*analysis.toolchains, *analysis.techniques)
    rare = [TagUsers(tag, users[tag]) for tag in own if others and users[tag] * 3 <= len(others)]
    usual_in_top = [tag for tag in TECHNIQUES if users_in_top[tag] * 2 > len(others_in_top)]
    lacked = [TagUsers(tag, users_in_top[tag]) for tag in usual_in_top if tag not in own]
    return Contrast(
        others=len(others),
        top_size=min(TOP, len(tally.entrants)),
        others_in_top=len(others_in_top),
        rare=tuple(sorted(rare, key=lambda each: each.users)),
        lacked=tuple(sorted(lacked, key=lambda each: -each.users)),
        why_incomplete=tally.completeness.remark if tally.completeness.missing_finals else "",
    )


def _previous_best_id(board: Board, attempt: Attempt) -> int | None:
    sent = (attempt.time, attempt.submission_id)
    earlier = [best for best in board.bests_of(attempt.person) if (best.time, best.submission_id) < sent]
    return earlier[-1].submission_id if earlier else None


def _fastest_first(submission: Submission) -> tuple[bool, float, int]:
    scores = [attempt.score for attempt in submission.attempts if attempt.counts]
    return (not scores, min(scores, default=0), submission.id)
