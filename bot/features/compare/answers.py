"""Looks up a comparison, or the story of a climb. Whatever comes from code comes through `visit.code`."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from bot.core.diff import check_diff_size, unified_diff
from bot.core.errors import Mistake
from bot.core.model import NO_CODE, Code, Submission, short_key
from bot.core.requests import Compare, Story
from bot.core.submission_info import SubmissionInfo
from bot.features.compare.describe import shared_gpus, step_to
from bot.features.compare.reply import compare_reply
from bot.features.compare.story import tell_climb
from bot.features.compare.story_reply import story_reply
from bot.features.compare.value import ClimbStory, CodeChange, ComparedSide, Comparison
from bot.kernels import Analysis, what_changed
from bot.render.missing import ShapeTimes
from bot.services.answers import answers
from bot.services.code_gate import as_mistake, contents
from bot.services.visit import GONE, Visit


@answers(Compare, compare_reply)
async def look_up_comparison(request: Compare, visit: Visit) -> Comparison:
    """Two submissions, on the GPU that was asked for or else on one that they share."""
    if request.first_id == request.second_id:
        raise Mistake("That is the same submission twice. Give two different ids, or use `/submission`.")
    first = visit.submission(request.first_id)
    second = visit.submission(request.second_id)
    shared = shared_gpus(first, second)

    gpu = None
    step = None
    shapes = [ShapeTimes(), ShapeTimes()]
    if shared:
        attempts = next((pair for pair in shared if short_key(pair[0].gpu) == request.gpu), shared[0])
        gpu = attempts[0].gpu
        shapes = await visit.code.shape_times(attempts)
        board = visit.results(first.problem.id).board_on(gpu)
        if request.climb and board:
            step = step_to(second, board)

    return Comparison(
        first=_side(first, shapes[0], visit),
        second=_side(second, shapes[1], visit),
        gpu=gpu,
        shared_gpus=tuple(attempt.gpu for attempt, _ in shared),
        code=await _code_change(first, second, visit),
        step=step,
        upload_limit=visit.caller.upload_limit,
    )


@answers(Story, story_reply)
async def look_up_story(request: Story, visit: Visit) -> ClimbStory:
    """One person's climb on a board, with what changed at each step where this audience may see it."""
    board = visit.board(request.problem_id, request.gpu)
    bests = board.bests_of(visit.person(request.person))
    if len(bests) < 2:
        raise Mistake(GONE)
    return await tell_climb(board, bests, visit)


def _side(submission: Submission, shapes: ShapeTimes, visit: Visit) -> ComparedSide:
    results = visit.results(submission.problem.id)
    return ComparedSide(SubmissionInfo.of(submission, results, visit.now), shapes)


async def _code_change(first: Submission, second: Submission, visit: Visit) -> CodeChange:
    """As much as can be had: the diff and what it means, the diff alone, or the reason for neither."""
    if NO_CODE in (first.code_id, second.code_id):
        return CodeChange()
    found: dict[int, Code] = {}
    try:
        with as_mistake():
            found = await visit.code.of_submissions([first, second])
            old, new = contents([first, second], found)
            check_diff_size(old, new)
            job = partial(unified_diff, old, new, f"submission-{first.id}", f"submission-{second.id}")
            diff = await visit.code.in_worker(job)
    except Mistake as reason:
        return CodeChange(why_missing=str(reason), own=await _own_side(found, visit))

    changes = None
    with suppress(Mistake), as_mistake():
        changes = await visit.code.in_worker(partial(what_changed, old, new))
    return CodeChange(diff, changes)


async def _own_side(found: Mapping[int, Code], visit: Visit) -> Analysis | None:
    """The reader's own file, if the other is withheld."""
    if all(code.content is not None for code in found.values()):
        return None
    own = next((code for code in found.values() if code.is_own and code.content), None)
    return await visit.code.analysis_if_any(own)
