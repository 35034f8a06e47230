"""Looks up what to try next. Others' code comes from the index, which gives open code alone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.core.board import Board
from bot.core.errors import Mistake
from bot.core.requests import IdeaExample, Next
from bot.core.shown import BoardInfo, Entry, RankedEntry
from bot.features.next import upload
from bot.features.next.choose import can_do, field_around, ideas_for, read_first, reading_path
from bot.features.next.reply import advice_reply, example_reply
from bot.features.next.similar import carries_over, most_similar
from bot.features.next.value import Advice, Example, Mine
from bot.kernels import analyse
from bot.render.excerpt import excerpt
from bot.render.missing import lacks_code, over_upload_limit, source_lacks
from bot.render.reply import Reply
from bot.services.answers import answers
from bot.services.code_gate import as_mistake, contents
from bot.services.findings import Completeness, OpenBest
from bot.services.visit import GONE, Visit

_MOST_ASKED, _MOST_BORROWED = 5, 2  # similar problems
_ROOM_FOR_EXAMPLE, _EXAMPLE_LINES = 1000, 9


@answers(Next, advice_reply)
async def look_up(request: Next, visit: Visit) -> Advice:
    """Advice for the caller's own best, or a reading path if there is none to go by."""
    board = _admitted(request, visit)
    try:
        mine = await _own_best(board, visit)
    except Mistake as reason:
        return replace(await _advice(board, None, visit), why_no_file=str(reason))
    return await _advice(board, mine, visit)


async def answer_upload(request: Next, data: bytes, visit: Visit) -> Reply:
    """Advice for an attached file. No control can carry a file, so its difference is worked out now."""
    board = _admitted(request, visit)
    source = upload.cleaned(data)
    analysis = await visit.code.on_upload(partial(analyse, source))
    upload.require_understood(analysis)
    advice = await _with_difference(await _advice(board, Mine.of(analysis), visit), source, visit)
    return replace(advice_reply(advice), value=advice)


@answers(IdeaExample, example_reply)
async def look_up_example(request: IdeaExample, visit: Visit) -> Example:
    """The lines of an entry around its evidence for one idea."""
    submission = visit.submission(request.submission_id)
    [content] = contents([submission], await visit.code.of_submissions([submission]))
    analysis = await visit.code.analysis_of(content)
    board = visit.board(submission.problem.id, request.gpu)
    attempt = next((each for each in submission.attempts if each.gpu == board.gpu and each.counts), None)
    evidence = next((each for each in analysis.evidence if each.technique == request.tag), None)
    if attempt is None or evidence is None:
        raise Mistake(GONE)
    inside = (each.fence for each in analysis.kernels if each.first_line <= evidence.line <= each.last_line)
    language = next(inside, analysis.main_kernel.fence if analysis.main_kernel else "py")
    lines = excerpt(content, evidence.line, language, _ROOM_FOR_EXAMPLE, match=evidence.text, most_lines=_EXAMPLE_LINES)
    entry = Entry.of(attempt, board.problem)
    return Example(request.tag, BoardInfo.of(board), entry, submission.code_id, evidence.line, lines)


def _admitted(request: Next, visit: Visit) -> Board:
    if not visit.private:
        raise Mistake("This advice is only given privately. Run `/next` to get your own.")
    visit.services.searches.spend(visit.user_id)
    return visit.board(request.problem_id, request.gpu)


async def _own_best(board: Board, visit: Visit) -> Mine:
    """By Discord id, never by a link. Raises a Mistake that says why there is none to go by."""
    person = visit.snapshot.people.by_id(str(visit.user_id))
    place = board.ranking().place_of(person) if person else None
    if place is None:
        raise Mistake("Your Discord account has no entry here.")
    if lacks_code([visit.results(board.problem.id)]):
        raise Mistake("This source does not give your code.")
    submission = visit.submission(place.attempt.submission_id)
    [content] = contents([submission], await visit.code.of_submissions([submission]))
    analysis = await visit.code.analysis_of(content)
    if not upload.is_understood(analysis):
        raise Mistake(f"Your best could not be read. {analysis.remark}")
    return Mine.of(analysis, RankedEntry.at(place, board.problem))


async def _advice(board: Board, mine: Mine | None, visit: Visit) -> Advice:
    bests, completeness = await _open_bests(board, visit)
    sources = tuple(dict.fromkeys(each.board for each in bests))
    boards = tuple(BoardInfo.of(each) for each in visit.results(board.problem.id).boards)
    advice = Advice(BoardInfo.of(board), boards, sources, completeness, mine)

    def fits(tag: str) -> bool:
        return can_do(board.gpu, tag) and (not advice.is_borrowed or carries_over(tag, board.problem))

    def is_worth_reading(each: OpenBest) -> bool:
        """What ran on this very board runs on its GPU, whatever its file holds for others."""
        return not advice.is_borrowed or all(can_do(board.gpu, tag) for tag in each.tags)

    if mine is None:
        readable = list(filter(is_worth_reading, bests))
        path = reading_path([each for each in readable if each.board == readable[0].board])
        return replace(advice, path=tuple(path), sources=(path[0].board,) if path else sources)

    seconds = mine.best.seconds if mine.best and not advice.is_borrowed else None
    field = field_around(bests, seconds)
    return replace(
        advice,
        faster_count=len(field.faster),
        slower_count=len(field.slower),
        unread_count=sum(source.ranked for source in sources) - len(bests),
        ideas=tuple(ideas_for(mine, field, fits)),
        read_first=read_first(mine, list(filter(is_worth_reading, field.faster)), seconds),
    )


async def _open_bests(board: Board, visit: Visit) -> tuple[Sequence[OpenBest], Completeness]:
    """The board's own open entries or, if it has none, those of the most similar finished problems."""
    if _may_have_open_code(board, visit):
        found = await visit.code.final_bests([board])
        bests = [each for each in found.bests if each.is_read]
        if bests or found.completeness.missing_finals:
            return bests, found.completeness

    others = [
        other
        for other in visit.snapshot.boards()
        if other.problem.id != board.problem.id
        and not other.problem.is_test_board
        and _may_have_open_code(other, visit)
    ]
    if not others:
        if lacks_code(visit.snapshot.results.values()):
            raise Mistake(source_lacks(None))
        return [], Completeness()
    found = await visit.code.final_bests(most_similar(board, others)[:_MOST_ASKED])
    bests = [each for each in found.bests if each.is_read]
    kept = list(dict.fromkeys(each.board for each in bests))[:_MOST_BORROWED]
    for source in kept:
        visit.results(source.problem.id)  # so that the reply credits its data
    return [each for each in bests if each.board in kept], found.completeness


def _may_have_open_code(board: Board, visit: Visit) -> bool:
    results = visit.snapshot.results[board.problem.id]
    return visit.code.may_be_open(board.problem) and len(board.ranking()) > 0 and not lacks_code([results])


async def _with_difference(advice: Advice, source: bytes, visit: Visit) -> Advice:
    if advice.read_first is None:
        return advice
    submission = visit.submission(advice.read_first.entry.submission_id)
    try:
        with as_mistake():
            [theirs] = contents([submission], await visit.code.of_submissions([submission]))
            diff = await visit.code.on_upload(partial(upload.difference, source, theirs, f"submission-{submission.id}"))
    except Mistake as reason:
        return replace(advice, why_no_difference=f"The difference is not attached. {reason}")
    too_large = over_upload_limit("difference", len(diff.patch), visit.caller.upload_limit)
    return replace(advice, why_no_difference=too_large) if too_large else replace(advice, difference=diff)
