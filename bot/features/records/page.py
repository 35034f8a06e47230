"""Makes /records's value from a board."""

from datetime import datetime

from bot.core.board import Board
from bot.core.history import known_until, reigns, time_in_first
from bot.core.requests import Records
from bot.core.results import Results
from bot.core.shown import BoardInfo, Entry
from bot.core.winners import winners_of
from bot.features.records.chart import records_chart
from bot.features.records.value import LongestLead, RecordRow, RecordsPage
from bot.render.reply import Page

PAGE_SIZE = 15


def records_page(request: Records, board: Board, results: Results, now: datetime) -> RecordsPage:
    """The page of records that the request asks for, with a chart of them all."""
    problem = board.problem
    records = board.records()
    page = Page.of(request.page, len(records), PAGE_SIZE)
    rows = tuple(
        RecordRow(Entry.of(reign.record, problem), reign.beaten.score if reign.beaten else None, reign.until)
        for reign in reigns(records)[::-1][page.start : page.stop]
    )

    longest = chart = None
    if records:
        # Counted past the deadline, the last holder would always come out longest.
        end = min(known_until(results, now), problem.closes_at or now)
        holders = time_in_first(records, end)
        if holders and not problem.is_loading:
            person, held = holders[0]
            longest = LongestLead(person, held.total_seconds(), is_up_to_deadline=end == problem.closes_at)
        drawn_until = end if problem.is_contested(now) else now
        chart = records_chart(board, records, [person for person, _ in holders], end, drawn_until)

    return RecordsPage(
        request=request,
        board=BoardInfo.of(board),
        boards=tuple(map(BoardInfo.of, results.boards)),
        record_count=len(records),
        holder_count=len({record.person for record in records}),
        current=Entry.of(records[-1], problem) if records else None,
        winners=winners_of(board, results, now),
        longest=longest,
        page=page,
        rows=rows,
        chart=chart,
    )
