"""/records's reply."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from bot.core.requests import Records, ShowSubmission
from bot.core.shown import BoardInfo, Entry
from bot.core.text import bold_name, counted, display_name
from bot.features.records.value import LongestLead, RecordRow, RecordsPage
from bot.render.blocks import table
from bot.render.charts.specs import legend_key
from bot.render.numbers import Unit, gain, long_duration, short_duration, time_text
from bot.render.phrases import LATE_KEY, board_name, entry_caption
from bot.render.ranking_table import Column, joined, late_column
from bot.render.reply import Menu, Option, Reply, board_menu, small
from bot.render.winners import winner_line


def records_reply(history: RecordsPage) -> Reply:
    """Who holds the record and who held it longest, a table of records, and the chart."""
    request = history.request
    heading = f"### Records · {board_name(history.board)}"
    gpus = board_menu(history.boards, history.board, lambda other: Records(request.problem_id, other.key))
    current = history.current
    if current is None:
        return Reply([heading, "No record has been set here yet."], [gpus])

    size = f"{counted(history.record_count, 'record')} by {counted(history.holder_count, 'person', 'people')}"
    has_late = any(row.entry.is_late for row in history.rows)
    blocks = [
        heading,
        f"{size} · now **{time_text(current.seconds)}** by {bold_name(current.person)}",
        winner_line(history.winners),
        _longest_line(history.longest) if history.longest else "",
        _table(history.rows, Unit.fitting(current.seconds)),
        small("Newest first; dates in UTC", LATE_KEY if has_late else ""),
        small(legend_key(history.chart.series)) if history.chart else "",
    ]
    pages = history.page.buttons(lambda number: replace(request, page=number))
    options = [_option(history.board, row.entry) for row in history.rows]
    return Reply(blocks, [pages, gpus, Menu("Open a record…", options, opens=True)], chart=history.chart)


def _option(board: BoardInfo, record: Entry) -> Option:
    request = ShowSubmission(record.submission_id, board.key)
    return Option(entry_caption(record), request, f"{record.sent_at:%Y-%m-%d %H:%M} UTC")


def _longest_line(longest: LongestLead) -> str:
    title = "Longest in first place"
    if longest.is_up_to_deadline:
        title += " up to the deadline"
    return f"{title}: {bold_name(longest.person)}, {long_duration(timedelta(seconds=longest.held_seconds))}"


def _table(rows: Sequence[RecordRow], unit: Unit) -> str:
    entries = [row.entry for row in rows]
    times = [unit.name, *(unit.number(entry.seconds) for entry in entries)]
    heading, *lines = zip(
        joined(times, late_column(entries)),
        ["Cut", *map(_cut, rows)],
        ["Name", *(display_name(entry.person) for entry in entries)],
        _date_column([entry.sent_at for entry in entries]),
        ["Held", *map(_held, rows)],
        strict=True,
    )
    return table(heading, lines, after=2)


def _cut(row: RecordRow) -> str:
    if row.previous_seconds is None:
        return "first"
    return gain(row.previous_seconds, row.entry.seconds)


def _held(row: RecordRow) -> str:
    if row.beaten_at is None:
        return "now"
    return short_duration(row.beaten_at - row.entry.sent_at)


def _date_column(newest_first: Sequence[datetime]) -> Column:
    """Days under their year, or months. Whole dates would leave no room for names, so they are in the menu."""
    first, last = newest_first[-1], newest_first[0]
    if last - first >= timedelta(days=365):
        return ["Month", *(f"{moment:%b ’%y}" for moment in newest_first)]
    years = f"{last:%Y}" if first.year == last.year else f"{first:%y}–{last:%y}"
    return [years, *(f"{moment:%b %d}" for moment in newest_first)]
