"""Makes this feature's values from what the snapshot, the index and the gate for code gave."""

from collections import Counter
from datetime import datetime

from bot.core.board import Board
from bot.core.model import Attempt, Code, Submission, short_key
from bot.core.results import Results
from bot.core.snapshot import Snapshot
from bot.core.speed_of_light import overall_limit
from bot.core.submission_info import SubmissionInfo
from bot.features.code.value import CodeFile, Contrast, Namesake, SubmissionDetails, TagUsers
from bot.kernels import TECHNIQUES, Analysis
from bot.render.missing import ShapeTimes
from bot.services.findings import TOP, TagTally

_MOST_CONSIDERED = 500  # of the submissions that sent one file


def describe_submission(
    submission: Submission,
    results: Results,
    attempt: Attempt | None,
    now: datetime,
    *,
    shapes: ShapeTimes,
    code_id: int | None,
    has_read_code: bool = False,
) -> SubmissionDetails:
    """A submission as it did in one attempt. Give `code_id` only if the reader may see it."""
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
        has_read_code=has_read_code,
    )


def describe_file(
    code: Code, content: bytes, snapshot: Snapshot, now: datetime, submission_id: int = 0, gpu_key: str = ""
) -> CodeFile:
    """A file that the reader may see, as that submission's if it sent it, and else as the fastest that did."""
    named = snapshot.submission(submission_id) if submission_id in code.submission_ids else None
    sender = named or next(iter(fastest_senders(code, snapshot)), None)
    attempt = attempt_on(sender, gpu_key) if sender else None
    return CodeFile(
        code_id=code.id,
        file_name=code.file_name,
        content=content,
        is_open=code.is_open,
        submission=SubmissionInfo.of(sender, snapshot.results[sender.problem.id], now) if sender else None,
        gpu=attempt.gpu if attempt else None,
        more_submissions=len(code.submission_ids) - 1 if sender else 0,
    )


def fastest_senders(code: Code, snapshot: Snapshot) -> list[Submission]:
    """The submissions of a file that the reader may know of, the fastest first."""
    return sorted(filter(None, map(snapshot.submission, code.submission_ids[:_MOST_CONSIDERED])), key=_fastest_first)


def attempt_on(submission: Submission, gpu_key: str) -> Attempt | None:
    """The one on that GPU, or else one that counts."""

    def distance(attempt: Attempt) -> tuple[bool, bool]:
        return (short_key(attempt.gpu) != gpu_key, not attempt.counts)

    return min(submission.attempts, key=distance, default=None)


def namesake_of(code: Code, snapshot: Snapshot) -> Namesake | None:
    """The submission whose id is this code id. None if there is none, or the reader may know that it sent this file."""
    submission = snapshot.submission(code.id)
    # Not by the submission's code id, which is as secret as its code.
    if submission is None or submission.id in code.submission_ids:
        return None
    return Namesake(submission.id)


def contrast(analysis: Analysis, submission: Submission, tally: TagTally) -> Contrast | None:
    """Compares a submission's tags with those of the other people's final bests. None if there are none."""
    others = []
    others_in_top = []
    rivals = [entrant for entrant in tally.entrants if entrant.place.attempt.person.id != submission.person.id]
    for position, entrant in enumerate(tally.entrants):
        if entrant.tags is None or entrant.place.attempt.person.id == submission.person.id:
            continue
        others.append(entrant.tags)
        if position < TOP:
            others_in_top.append(entrant.tags)
    if not others:
        return None
    users = Counter(tag for tags in others for tag in tags)
    users_in_top = Counter(tag for tags in others_in_top for tag in tags)

    usual_in_top = [
        tag for tag, idea in TECHNIQUES.items() if idea.is_advisable and users_in_top[tag] * 2 > len(others_in_top)
    ]
    lacked = [TagUsers(tag, users_in_top[tag]) for tag in usual_in_top if tag not in analysis.techniques]
    return Contrast(
        others=len(others),
        top_size=min(TOP, len(tally.entrants)),
        others_in_top=len(others_in_top),
        users={tag: users[tag] for tag in analysis.techniques},
        lacked=tuple(sorted(lacked, key=lambda each: -each.users)),
        has_unread=len(others) < len(rivals),
    )


def _previous_best_id(board: Board, attempt: Attempt) -> int | None:
    sent = (attempt.time, attempt.submission_id)
    earlier = [best for best in board.bests_of(attempt.person) if (best.time, best.submission_id) < sent]
    return earlier[-1].submission_id if earlier else None


def _fastest_first(submission: Submission) -> tuple[bool, float, int]:
    scores = [attempt.score for attempt in submission.attempts if attempt.counts]
    return (not scores, min(scores, default=0), submission.id)
