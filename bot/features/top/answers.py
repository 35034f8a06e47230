"""Answers a request for a ranking, from memory."""

from bot.core.history import is_decided
from bot.core.requests import Top
from bot.features.top.page import top_page
from bot.features.top.reply import top_reply
from bot.features.top.value import TopPage
from bot.services.answers import answers
from bot.services.groups import group_members
from bot.services.visit import Visit


@answers(Top, top_reply)
async def look_up(request: Top, visit: Visit) -> TopPage:
    """One page of a board's ranking."""
    board = visit.board(request.problem_id, request.gpu)
    results = visit.results(request.problem_id)
    now = visit.now
    around = visit.snapshot.people.by_key(request.around)
    group = await group_members(visit) if request.group else None
    return top_page(
        request, board, results.boards, now, visit.me, around, group=group, is_decided=is_decided(results, now)
    )
