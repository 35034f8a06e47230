"""Makes this feature's values from what the snapshot gave."""

from collections.abc import Sequence
from itertools import pairwise

from bot.core.board import Board
from bot.core.model import Attempt, Submission
from bot.core.shown import BoardInfo, Entry
from bot.features.compare.value import ClimbStep, ClimbStory, Gain

_MOST_GAINS = 4
_LEAST_GAIN = 1.01  # a smaller one may well be noise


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
    """The climb through these personal bests by its biggest gains, as yet without what changed in the code."""
    gains = gains_of(board, bests)
    biggest, *others = biggest_first(gains)[:_MOST_GAINS]
    told = [biggest, *(gain for gain in others if gain.speed_up >= _LEAST_GAIN)]
    in_order = sorted(told, key=lambda gain: gain.step)
    return ClimbStory(BoardInfo.of(board), gains[0].before, gains[-1].after, len(gains), tuple(in_order))


def gains_of(board: Board, bests: Sequence[Attempt]) -> list[Gain]:
    """Every step from one of these personal bests to the next."""
    entries = [Entry.of(best, board.problem) for best in bests]
    return [Gain(step, before, after) for step, (before, after) in enumerate(pairwise(entries), 1)]


def biggest_first(gains: Sequence[Gain]) -> list[Gain]:
    """These steps by their speed-up."""
    return sorted(gains, key=lambda gain: -gain.speed_up)
