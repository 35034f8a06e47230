"""Looks up a search."""

from bot.core.errors import Mistake
from bot.core.requests import EVERY_PROBLEM, Search
from bot.core.shown import BoardInfo, Entry
from bot.features.search.query import parse_query
from bot.features.search.reply import search_reply
from bot.features.search.value import MatchingEntry, SearchPage
from bot.features.search.words import TypedSearch, searched_boards
from bot.render.missing import lacks_code, source_lacks
from bot.render.reply import Reply
from bot.services.answers import answer, answers
from bot.services.findings import Hit, HitOrder
from bot.services.visit import GONE, Visit


@answers(Search, search_reply)
async def look_up(request: Search, visit: Visit) -> SearchPage:
    """The page of open code that matches."""
    query = parse_query(request.query)
    if request.sort not in list(HitOrder):
        raise Mistake(f"`sort` is one of {', '.join(HitOrder)}.")

    if request.problem_id == EVERY_PROBLEM:
        if lacks_code(visit.snapshot.results.values()):
            raise Mistake(source_lacks(None))
        problem = None
        boards = searched_boards(visit.snapshot)
    else:
        results = visit.results(request.problem_id)
        visit.code.require_may_be_open(results)
        problem = results.problem
        boards = list(results.boards)
    if request.gpu:
        boards = [board for board in boards if board.key == request.gpu]
        if not boards:
            raise Mistake(GONE)

    visit.services.searches.spend(visit.user_id)
    order = HitOrder(request.sort)
    found = await visit.code.search(boards, query, within=request.within, order=order, page=request.page)
    visit.asked.update(hit.board.problem.id for hit in found.hits)
    return SearchPage(
        request=request,
        query=query,
        problem=problem,
        gpu=boards[0].gpu if request.gpu or len(boards) == 1 else None,
        matches=tuple(matching_entry(hit) for hit in found.hits),
        match_count=found.count,
        completeness=found.completeness,
    )


async def answer_typed(typed: TypedSearch, visit: Visit) -> Reply:
    """The reply to a typed search. It says how the words were taken, and so does a refusal."""
    try:
        reply = await answer(typed.request, visit)
    except Mistake as mistake:
        raise Mistake("\n".join((str(mistake), *typed.remarks))) from None
    return reply.labelled(*typed.remarks)


def matching_entry(hit: Hit) -> MatchingEntry:
    """What anyone may see of a hit, with its place in the ranking."""
    ranking = hit.board.ranking()
    place = ranking.place_of(hit.attempt.person)
    final_place = place if place and place.attempt == hit.attempt else None
    return MatchingEntry(
        board=BoardInfo.of(hit.board),
        entry=Entry.of(hit.attempt, hit.board.problem),
        rank=final_place.rank if final_place else ranking.rank_for(hit.attempt),
        is_final_best=final_place is not None,
        code_id=hit.code_id,
        analysis=hit.analysis,
        line_number=hit.line or None,
        line_text=hit.text,
    )
