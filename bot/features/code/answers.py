"""Looks up a submission, its explanation or its file. Whatever comes from code comes through `visit.code`."""

from contextlib import suppress
from dataclasses import replace

from bot.core.board import Board
from bot.core.errors import Mistake
from bot.core.model import NO_CODE, Attempt, Code, Submission, short_key
from bot.core.requests import Explain, FindCode, ShowCode, ShowCodeOf, ShowLine, ShowSubmission
from bot.core.submission_info import SubmissionInfo
from bot.features.code.code_reply import code_reply
from bot.features.code.describe import contrast, describe_file, describe_submission, namesake_of
from bot.features.code.explain_reply import explain_reply
from bot.features.code.refusals import no_such_code, withheld_code
from bot.features.code.submission_reply import submission_reply
from bot.features.code.value import CodeFile, Explanation, SubmissionDetails
from bot.kernels import Reading
from bot.render.missing import ShapeTimes, why_withheld
from bot.services.answers import answers
from bot.services.code_gate import as_mistake, contents
from bot.services.visit import Visit


@answers(ShowSubmission, submission_reply)
async def look_up_submission(request: ShowSubmission, visit: Visit) -> SubmissionDetails:
    """A submission's times, with its tags if this audience may see its code."""
    submission = visit.submission(request.submission_id)
    attempt = _attempt_on(submission, request.gpu)
    shapes = ShapeTimes()
    if attempt:
        (shapes,) = await visit.code.shape_times([attempt])

    may_be_open = visit.code.may_be_open(submission.problem)
    is_own_in_private = visit.private and submission.person.id == str(visit.user_id)
    analysis = None
    # Only to spare the database, and the caller's allowance, a read that is sure to be refused.
    if may_be_open or is_own_in_private:
        with suppress(Mistake), as_mistake():
            found = await visit.code.of_submissions([submission])
            analysis = await visit.code.analysis_if_any(found.get(submission.id))

    # A code id tells who sent the same file, so it is as secret as the code.
    shows_code_id = submission.code_id != NO_CODE and (may_be_open or analysis is not None)
    code_id = submission.code_id if shows_code_id else None
    results = visit.results(submission.problem.id)
    return describe_submission(
        submission, results, attempt, visit.now, shapes=shapes, code_id=code_id, analysis=analysis
    )


@answers(Explain, explain_reply)
async def look_up_explanation(request: Explain, visit: Visit) -> Explanation:
    """What a submission's code does, or a Mistake that says why this audience may not know."""
    submission = visit.submission(request.submission_id)
    results = visit.results(submission.problem.id)
    attempt = _attempt_on(submission, request.gpu)
    board = results.board_on(attempt.gpu) if attempt else None
    found = await visit.code.of_submissions([submission])
    (content,) = contents([submission], found)
    explanation = Explanation(
        request=request,
        submission=SubmissionInfo.of(submission, results, visit.now),
        gpu=attempt.gpu if attempt else None,
        has_board=board is not None,
        code_id=submission.code_id,
        analysis=await visit.code.analysis_of(content),
    )
    return await _with_contrast(explanation, submission, board, visit)


@answers(FindCode, code_reply)
async def find_code(request: FindCode, visit: Visit) -> CodeFile:
    """The file with a typed code id, or else that of the submission with this id."""
    number = request.number
    code = (await visit.code.read([number])).get(number)
    submission = visit.snapshot.submission(number)
    if code is None:
        if submission is None:
            raise Mistake(no_such_code(number, visit.snapshot))
        file = await look_up_code_of(ShowCodeOf(number), visit)
        return replace(file, typed_submission_id=number)

    namesake = None
    if submission:
        namesake = namesake_of(submission, may_be_open=visit.code.may_be_open(submission.problem))
    if code.content is None:
        raise Mistake(withheld_code(code, namesake))
    return replace(await _file(code, visit), namesake=namesake)


@answers(ShowCode, code_reply)
async def look_up_code(request: ShowCode, visit: Visit) -> CodeFile:
    """A file, opened at its main kernel."""
    code = (await visit.code.read([request.code_id])).get(request.code_id)
    if code is None:
        raise Mistake("This data does not have that code.")
    return await _file(code, visit)


@answers(ShowLine, code_reply)
async def look_up_line(request: ShowLine, visit: Visit) -> CodeFile:
    """A file, opened at one line."""
    file = await look_up_code(ShowCode(request.code_id), visit)
    return replace(file, line=max(request.line, 0))


@answers(ShowCodeOf, code_reply)
async def look_up_code_of(request: ShowCodeOf, visit: Visit) -> CodeFile:
    """A submission's file. A refusal names the submission, and so keeps the code id secret."""
    submission = visit.submission(request.submission_id)
    found = await visit.code.of_submissions([submission])
    contents([submission], found)  # only for its refusal
    return await _file(found[submission.id], visit)


async def _file(code: Code, visit: Visit) -> CodeFile:
    if code.content is None:
        raise Mistake(why_withheld(code))
    file = describe_file(code, code.content, visit.snapshot, visit.now)
    if file.submissions:
        visit.asked.add(file.submissions[0].problem.id)
    analysis = await visit.code.analysis_if_any(code)
    return replace(file, analysis=analysis, upload_limit=visit.caller.upload_limit)


async def _with_contrast(
    explanation: Explanation, submission: Submission, board: Board | None, visit: Visit
) -> Explanation:
    if not visit.code.may_be_open(submission.problem):
        return replace(explanation, why_no_contrast="That cannot be said until everyone's code is open.")
    if board is None or explanation.analysis.reading is not Reading.READ:
        return explanation
    try:
        with as_mistake():
            tally = await visit.code.tally(board, finals_only=True)
    except Mistake as reason:
        return replace(explanation, why_no_contrast=f"That cannot be said now. {reason}")
    return replace(explanation, contrast=contrast(explanation.analysis, submission, tally))


def _attempt_on(submission: Submission, gpu_key: str) -> Attempt | None:
    """The one on that GPU, or else one that counts."""

    def distance(attempt: Attempt) -> tuple[bool, bool]:
        return (short_key(attempt.gpu) != gpu_key, not attempt.counts)

    return min(submission.attempts, key=distance, default=None)
