"""Looks up a submission, its explanation or its file. Whatever comes from code comes through `visit.code`."""

from contextlib import suppress
from dataclasses import replace

from bot.core.board import Board
from bot.core.competitions import write_ups
from bot.core.errors import Mistake
from bot.core.model import Code, Submission
from bot.core.requests import Explain, FindCode, ShowCode, ShowCodeOf, ShowLine, ShowSubmission
from bot.core.submission_info import SubmissionInfo
from bot.features.code.code_reply import code_reply
from bot.features.code.describe import attempt_on, contrast, describe_file, describe_submission, namesake_of
from bot.features.code.explain_reply import explain_reply
from bot.features.code.refusals import no_such_code, withheld_code
from bot.features.code.submission_reply import submission_reply
from bot.features.code.value import CodeFile, Explanation, SubmissionDetails
from bot.kernels import Reading
from bot.render.missing import ShapeTimes, why_withheld
from bot.services.answers import answers
from bot.services.code_gate import as_mistake, contents
from bot.services.visit import Visit

_NEARLY_ALL = 0.95


@answers(ShowSubmission, submission_reply)
async def look_up_submission(request: ShowSubmission, visit: Visit) -> SubmissionDetails:
    """A submission's times, and whether this audience may go on to its code."""
    submission = visit.submission(request.submission_id)
    attempt = attempt_on(submission, request.gpu)
    shapes = ShapeTimes()
    if attempt:
        (shapes,) = await visit.code.shape_times([attempt])

    may_be_open = visit.code.may_be_open(submission.problem)
    is_own_in_private = visit.private and submission.person.id == str(visit.user_id)
    has_read_code = False
    # Only to spare the database, and the caller's allowance, a read that is sure to be refused.
    if may_be_open or is_own_in_private:
        with suppress(Mistake), as_mistake():
            code = (await visit.code.of_submissions([submission])).get(submission.id)
            has_read_code = code is not None and code.content is not None

    # A code id tells who sent the same file, so it is as secret as the code.
    code_id = submission.code_id if has_read_code else None
    results = visit.results(submission.problem.id)
    return describe_submission(
        submission, results, attempt, visit.now, shapes=shapes, code_id=code_id, has_read_code=has_read_code
    )


@answers(Explain, explain_reply)
async def look_up_explanation(request: Explain, visit: Visit) -> Explanation:
    """What a submission's code does, or a Mistake that says why this audience may not know."""
    submission = visit.submission(request.submission_id)
    results = visit.results(submission.problem.id)
    attempt = attempt_on(submission, request.gpu)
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
        write_ups=write_ups(submission.problem),
    )
    with suppress(Mistake), as_mistake():
        lineage = await visit.code.lineage(submission, content)
        explanation = replace(explanation, lineage=replace(lineage, code_ids=()))
    return await _with_contrast(explanation, submission, board, visit)


@answers(FindCode, code_reply)
async def find_code(request: FindCode, visit: Visit) -> CodeFile:
    """The file with a typed code id, or else that of the submission with this id."""
    number = request.number
    code = (await visit.code.read([number])).get(number)
    if code is None:
        if visit.snapshot.submission(number) is None:
            raise Mistake(no_such_code(number, visit.snapshot))
        return await look_up_code_of(ShowCodeOf(number), visit)

    namesake = namesake_of(code, visit.snapshot)
    if code.content is None:
        raise Mistake(withheld_code(code, namesake))
    return replace(await _file(code, visit), namesake=namesake)


@answers(ShowCode, code_reply)
async def look_up_code(request: ShowCode, visit: Visit) -> CodeFile:
    """A file, opened at what does its work."""
    code = (await visit.code.read([request.code_id])).get(request.code_id)
    if code is None:
        raise Mistake("This data does not have that code.")
    return await _file(code, visit, request.submission_id, request.gpu)


@answers(ShowLine, code_reply)
async def look_up_line(request: ShowLine, visit: Visit) -> CodeFile:
    """A file, opened at one line."""
    file = await look_up_code(ShowCode(request.code_id, request.submission_id, request.gpu), visit)
    return replace(file, line=max(request.line, 0), match=request.match)


@answers(ShowCodeOf, code_reply)
async def look_up_code_of(request: ShowCodeOf, visit: Visit) -> CodeFile:
    """A submission's file. A refusal names the submission, and so keeps the code id secret."""
    submission = visit.submission(request.submission_id)
    found = await visit.code.of_submissions([submission])
    contents([submission], found)  # only for its refusal
    return await _file(found[submission.id], visit, submission.id, request.gpu)


async def _file(code: Code, visit: Visit, submission_id: int = 0, gpu_key: str = "") -> CodeFile:
    if code.content is None:
        raise Mistake(why_withheld(code))
    file = describe_file(code, code.content, visit.snapshot, visit.now, submission_id, gpu_key)
    if file.submission:
        visit.asked.add(file.submission.problem.id)
    analysis = await visit.code.analysis_if_any(code)
    return replace(file, analysis=analysis, upload_limit=visit.caller.upload_limit)


async def _with_contrast(
    explanation: Explanation, submission: Submission, board: Board | None, visit: Visit
) -> Explanation:
    earlier = explanation.lineage.earlier if explanation.lineage else None
    if earlier and (earlier.is_same or earlier.share >= _NEARLY_ALL):
        return explanation  # nothing sets a copy apart
    if not visit.code.may_be_open(submission.problem):
        return replace(
            explanation, why_no_contrast="How rare its ideas are cannot be said until everyone's code is open."
        )
    if board is None or explanation.analysis.reading is not Reading.READ:
        return explanation
    try:
        with as_mistake():
            tally = await visit.code.tally(board, finals_only=True)
    except Mistake as reason:
        return replace(explanation, why_no_contrast=f"How rare its ideas are cannot be said now. {reason}")
    if tally.completeness.missing_finals:  # "only this entry" could be untrue
        return replace(explanation, why_no_contrast=tally.completeness.remark)
    return replace(explanation, contrast=contrast(explanation.analysis, submission, tally))
