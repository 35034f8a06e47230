"""Makes this feature's values from what the snapshot gave."""

from collections.abc import Sequence
from itertools import pairwise

from bot.core.board import Board
from bot.core.model import Attempt, Submission
from bot.core.shown import BoardInfo, Entry
from bot.features.compare.value import ClimbStep, ClimbStory, Gain

MOST_GAINS = 4


def shared_gpus(first: Submission, second: Submission) -> list[tuple[Attempt, Attempt]]:
    """Their attempts on the same boards, with those that both count first."""
    if first.problem.id != second.problem.id:
        return []
    pairs = [(before, after) for before in first.attempts for after in second.attempts if before.gpu == after.gpu]
    return sorted(pairs, key=lambda pair: not all(attempt.counts for attempt in pair))


def step_to(submission: Submission, board: Board) -> ClimbStep | None:
    """The step of its author's climb that ends at a submission. None unless it beat an earlier best."""
    best_ids = tuple(best.submission_id for best in board.bests_of(submission.person))
    if submission.id not in best_ids[1:]:
        return None
    return ClimbStep(best_ids.index(submission.id), best_ids)


def describe_climb(board: Board, bests: Sequence[Attempt]) -> ClimbStory:
    """The climb through these personal bests, as yet without what changed in the code."""
    entries = [Entry.of(best, board.problem) for best in bests]
    gains = [Gain(step, before, after) for step, (before, after) in enumerate(pairwise(entries), 1)]
    biggest = sorted(gains, key=lambda gain: -gain.speed_up)[:MOST_GAINS]
    in_order = sorted(biggest, key=lambda gain: gain.step)
    return ClimbStory(BoardInfo.of(board), entries[0], entries[-1], len(gains), tuple(in_order))
