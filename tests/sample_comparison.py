"""The value of /compare without a visit, for tests of its reply."""

from bot.core.submission_info import SubmissionInfo
from bot.features.compare.describe import step_to
from bot.features.compare.value import ComparedSide, Comparison


def comparison_of(first, second, results, shapes, code, now):
    sides = [ComparedSide(SubmissionInfo.of(each, results, now), shapes) for each in (first, second)]
    gpu = first.attempts[0].gpu
    return Comparison(*sides, gpu, (gpu,), code, step_to(second, results.board_on(gpu)))
