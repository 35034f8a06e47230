"""/code, /submission, /explain, /compare and the story of a climb."""

from contextlib import suppress
from functools import partial

from discord import app_commands
from discord.ext import commands

from bot.core.diff import check_diff_size, unified_diff
from bot.core.errors import Mistake
from bot.core.model import LARGEST_ID, NO_CODE, Code, Submission, short_key
from bot.core.requests import Compare, Explain, ShowCode, ShowCodeOf, ShowLine, ShowSubmission, Story
from bot.features.code.code_reply import code_file, no_such_code, submissions_of, withheld_code
from bot.features.code.explain_reply import explanation, set_apart
from bot.features.code.submission_reply import submission_reply, why_not
from bot.features.compare.reply import CodeChange, Compared, compare_reply, shared_gpus
from bot.features.compare.story_reply import biggest_gains, story
from bot.kernels import Analysis, Changes, Reading, what_changed
from bot.render.missing import ShapeTimes, why_withheld
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.picks import pick_one, pick_two
from bot.services.reading import (
    analysis_of,
    as_mistake,
    attempt_on,
    code_of,
    contents,
    in_worker,
    read_code,
    shape_times,
)
from bot.services.visit import GONE, Visit
from cogs.support.client import KernelRank
from cogs.support.options import PRIVATE
from cogs.support.respond import respond
from cogs.support.submission_options import SUBMISSION, SubmissionOption, SubmissionsOption
from cogs.support.visit import Interaction


class Kernels(commands.Cog):
    @app_commands.command(description="A kernel's source, once its competition has ended")
    @app_commands.rename(code_id="id")
    @app_commands.describe(code_id="A code id, or else a submission id", private=PRIVATE)
    async def code(
        self, interaction: Interaction, code_id: app_commands.Range[int, 0, LARGEST_ID], private: bool = False
    ) -> None:
        await respond(interaction, lambda visit: _code(visit, code_id, was_typed=True), private=private)

    @app_commands.command(description="One submission: its times, shape by shape, and whether it counts")
    @app_commands.rename(submission="id")
    @app_commands.describe(submission=SUBMISSION, private=PRIVATE)
    async def submission(self, interaction: Interaction, submission: SubmissionOption, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            pick = pick_one(visit, submission)
            return await answer(ShowSubmission(pick.submission.id, pick.gpu_key), visit)

        await respond(interaction, work, private=private)

    @app_commands.command(description="A submission's kernels and techniques, and what sets it apart")
    @app_commands.rename(submission="id")
    @app_commands.describe(submission=SUBMISSION, private=PRIVATE)
    async def explain(self, interaction: Interaction, submission: SubmissionOption, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            pick = pick_one(visit, submission)
            return await answer(Explain(pick.submission.id, pick.gpu_key), visit)

        await respond(interaction, work, private=private)

    @app_commands.command(description="What changed between two submissions, in speed and in code")
    @app_commands.describe(
        first="Before and after: two submission ids, or two names or places and a problem",
        second="After, if `first` has only one",
        private=PRIVATE,
    )
    async def compare(
        self,
        interaction: Interaction,
        first: SubmissionsOption,
        second: SubmissionOption | None = None,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            before, after = pick_two(visit, first, second)
            request = Compare(before.submission.id, after.submission.id, before.gpu_key or after.gpu_key)
            return await answer(request, visit)

        await respond(interaction, work, private=private)


@answer.register
async def _code_button(request: ShowCode, visit: Visit) -> Reply:
    return await _code(visit, request.code_id)


@answer.register
async def _code_of_submission(request: ShowCodeOf, visit: Visit) -> Reply:
    submission = visit.submission(request.submission_id)
    contents([submission], found := await code_of(visit, [submission]))
    return await _code_reply(visit, found[submission.id])


@answer.register
async def _code_at_line(request: ShowLine, visit: Visit) -> Reply:
    return await _code(visit, request.code_id, line=max(request.line, 0))


async def _code(visit: Visit, code_id: int, *, line: int = 0, was_typed: bool = False) -> Reply:
    code = (await read_code(visit, [code_id])).get(code_id)
    if code is None and was_typed and visit.snapshot.submission(code_id):
        reply = await answer(ShowCodeOf(code_id), visit)
        return reply.labelled(f"No code has the code id {code_id}, so this is the code of submission {code_id}")
    if code is None:
        raise Mistake(no_such_code(code_id, visit.snapshot) if was_typed else "This data does not have that code.")
    return await _code_reply(visit, code, line=line, was_typed=was_typed)


async def _code_reply(visit: Visit, code: Code, *, line: int = 0, was_typed: bool = False) -> Reply:
    if code.content is None:
        raise Mistake(withheld_code(code, visit.snapshot) if was_typed else why_withheld(code))
    visit.asked.update(submission.problem.id for submission in submissions_of(code, visit.snapshot)[:1])
    return code_file(
        *(code, code.content, visit.snapshot, visit.now, await _analysis_if_any(visit, code)),
        line=line,
        was_typed=was_typed,
        upload_limit=visit.caller.upload_limit,
    )


@answer.register
async def _submission(request: ShowSubmission, visit: Visit) -> Reply:
    submission = visit.submission(request.submission_id)
    shown, analysis = attempt_on(submission, request.gpu), None
    (shapes,) = await shape_times(visit, [shown]) if shown else [ShapeTimes()]
    # Only to spare the database, and the caller's allowance, a read that is sure to be refused.
    if visit.code.may_be_open(submission.problem) or _is_own_in_private(visit, submission):
        with suppress(Mistake), as_mistake():
            analysis = await _analysis_if_any(visit, (await code_of(visit, [submission])).get(submission.id))
    return submission_reply(submission, visit.results(submission.problem.id), shown, shapes, analysis, visit.now)


@answer.register
async def _explain(request: Explain, visit: Visit) -> Reply:
    submission = visit.submission(request.submission_id)
    results, attempt = visit.results(submission.problem.id), attempt_on(submission, request.gpu)
    (content,) = contents([submission], await code_of(visit, [submission]))
    analysis, apart = await analysis_of(visit, content), ""
    if not visit.code.may_be_open(submission.problem):
        apart = "That cannot be said until everyone's code is open."
    elif attempt and (board := results.board_on(attempt.gpu)) and analysis.reading is Reading.READ:
        try:
            with as_mistake():
                census = await visit.code.tally(board, finals_only=True)
            apart = set_apart(analysis, submission, census)
        except Mistake as reason:
            apart = f"That cannot be said now. {reason}"
    return explanation(request, submission, attempt, results, analysis, apart, visit.now)


@answer.register
async def _compare(request: Compare, visit: Visit) -> Reply:
    if request.first_id == request.second_id:
        raise Mistake("That is the same submission twice. Give two different ids, or use `/submission`.")
    first, second = visit.submission(request.first_id), visit.submission(request.second_id)
    sides, board = [Compared(first), Compared(second)], None
    if shared := shared_gpus(first, second):
        attempts = min(shared, key=lambda pair: short_key(pair[0].gpu) != request.gpu)
        results = visit.results(first.problem.id)
        reasons = [why_not(attempt, visit.now, results) for attempt in attempts]
        sides = list(map(Compared, (first, second), attempts, await shape_times(visit, attempts), reasons))
        board = results.board_on(attempts[0].gpu)
    code = await _code_change(visit, first, second)
    return compare_reply(request, sides[0], sides[1], code, board, visit.caller.upload_limit)


@answer.register
async def _story(request: Story, visit: Visit) -> Reply:
    board = visit.board(request.problem_id, request.gpu)
    bests = board.bests_of(visit.person(request.person))
    if len(bests) < 2:
        raise Mistake(GONE)
    steps = [[visit.submission(end.submission_id) for end in (g.before, g.after)] for g in biggest_gains(bests)]
    changes: list[Changes | None] = [None] * len(steps)
    reason, found = "", None
    for number, step in enumerate(steps):
        try:
            with as_mistake():
                found = await code_of(visit, [each for s in steps for each in s]) if found is None else found
                check_diff_size(*(files := contents(step, found)))
                changes[number] = await in_worker(visit, partial(what_changed, *files))
        except Mistake as mistake:
            reason = reason or str(mistake)
            if found is None:
                break
    return story(board, bests, changes, reason)


async def _code_change(visit: Visit, first: Submission, second: Submission) -> CodeChange:
    found: dict[int, Code] = {}
    if NO_CODE in (first.code_id, second.code_id):
        return CodeChange()
    try:
        with as_mistake():
            found = await code_of(visit, (first, second))
            old, new = contents((first, second), found)
            check_diff_size(old, new)
            names = (f"submission-{submission.id}" for submission in (first, second))
            diff = await in_worker(visit, partial(unified_diff, old, new, *names))
    except Mistake as reason:
        is_one_sided = any(code.content is None for code in found.values())
        own = next((code for code in found.values() if is_one_sided and code.is_own and code.content), None)
        return CodeChange(why_missing=str(reason), own=await _analysis_if_any(visit, own))
    with suppress(Mistake), as_mistake():
        return CodeChange(diff, await in_worker(visit, partial(what_changed, old, new)))
    return CodeChange(diff)


async def _analysis_if_any(visit: Visit, code: Code | None) -> Analysis | None:
    """A busy worker costs a reply its tags, and nothing else."""
    with suppress(Mistake), as_mistake():
        return await analysis_of(visit, code.content) if code and code.content else None
    return None


def _is_own_in_private(visit: Visit, submission: Submission) -> bool:
    return visit.private and submission.person.id == str(visit.user_id)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(Kernels())
