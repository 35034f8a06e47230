"""Makes /records's value from a board."""

from datetime import UTC, datetime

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
    """The page of records that the request asks for, with their chart."""
    problem = board.problem
    records = board.records()
    since = datetime.fromtimestamp(request.since, UTC) if request.since else None
    every = reigns(records)
    recent = [reign for reign in every if since and reign.record.time > since]
    stood_before = recent[0].beaten if recent else None
    listed = recent or every
    page = Page.of(request.page, len(listed), PAGE_SIZE)
    rows = tuple(
        RecordRow(Entry.of(reign.record, problem), reign.beaten.score if reign.beaten else None, reign.until)
        for reign in listed[::-1][page.start : page.stop]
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
        chart = records_chart(
            board, records, [person for person, _ in holders], end, drawn_until, since if stood_before else None
        )

    return RecordsPage(
        request=request,
        board=BoardInfo.of(board),
        boards=tuple(map(BoardInfo.of, results.boards)),
        record_count=len(records),
        holder_count=len({record.person for record in records}),
        current=Entry.of(records[-1], problem) if records else None,
        winners=winners_of(board, results, now),
        longest=longest,
        since=since,
        count_since=len(recent),
        seconds_before=stood_before.score if stood_before else None,
        page=page,
        rows=rows,
        chart=chart,
    )
