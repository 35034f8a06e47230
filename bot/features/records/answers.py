"""Answers a request for a board's records, from memory."""

from bot.core.requests import Records
from bot.features.records.page import records_page
from bot.features.records.reply import records_reply
from bot.features.records.value import RecordsPage
from bot.services.answers import answers
from bot.services.visit import Visit


@answers(Records, records_reply)
async def look_up(request: Records, visit: Visit) -> RecordsPage:
    """One page of a board's records."""
    board = visit.board(request.problem_id, request.gpu)
    return records_page(request, board, visit.results(request.problem_id), visit.now)
