"""/records's reply."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from bot.core.model import Person
from bot.core.requests import ShowSubmission
from bot.core.shown import BoardInfo, Entry
from bot.core.text import bold_names, clip, counted, distinct_names
from bot.features.records.value import LongestLead, RecordRow, RecordsPage
from bot.render.blocks import table
from bot.render.charts.specs import legend_key
from bot.render.coverage import unusual_lead_line
from bot.render.numbers import Unit, day_cells, long_duration, short_duration, stamp, time_text, times
from bot.render.phrases import board_name
from bot.render.ranking_table import LATE
from bot.render.reply import Button, Menu, Option, Reply, board_menu, small
from bot.render.winners import winner_line


def records_reply(history: RecordsPage) -> Reply:
    """Who holds the record and who held it longest, a table of records, and the chart."""
    request = history.request
    heading = f"### Records · {board_name(history.board)}"
    gpus = board_menu(history.boards, history.board, lambda other: replace(request, gpu=other.key, page=1))
    current = history.current
    if current is None:
        return Reply([heading, "No record has been set here yet."], [gpus])

    people = [current.person, *(row.entry.person for row in history.rows)]
    if history.longest:
        people.append(history.longest.person)
    bold = bold_names(people)
    names = distinct_names(people)
    blocks = [
        heading,
        _since_line(history, current),
        _holder_line(current, bold),
        winner_line(history.winners),
        _table(history.rows, Unit.fitting(current.seconds), names),
        f"{counted(history.record_count, 'record')} by {counted(history.holder_count, 'person', 'people')} in all",
        _longest_line(history.longest, bold) if history.longest else "",
        small(unusual_lead_line(history.board.unusual_lead)),
        small(legend_key(history.chart.series)) if history.chart else "",
    ]
    pages = history.page.buttons(lambda number: replace(request, page=number))
    zoom = [Button("Zoom out", replace(request, since=0, page=1))] if history.count_since else []
    options = [_option(history.board, row, names) for row in history.rows]
    return Reply(blocks, [pages, zoom, gpus, Menu("Open a record…", options, opens=True)], chart=history.chart)


def _since_line(history: RecordsPage, current: Entry) -> str:
    if history.since is None:
        return ""
    since = stamp(history.since)
    if not history.count_since:
        return f"**No new record** since {since}, so here are all of them."
    line = f"**{counted(history.count_since, 'new record')}** since {since}"
    before = history.seconds_before
    if before:
        line += f": {times(before / current.seconds)} faster than {time_text(before)}"
    return f"{line}."


def _holder_line(current: Entry, bold: Mapping[Person, str]) -> str:
    when = stamp(current.sent_at, "D")
    if current.is_late:
        when += " by a late entry"
    return f"{bold[current.person]} holds the record: **{time_text(current.seconds)}**, set {when}."


def _longest_line(longest: LongestLead, bold: Mapping[Person, str]) -> str:
    title = "Longest in first place"
    if longest.is_up_to_deadline:
        title += " up to the deadline"
    return f"{title}: {bold[longest.person]}, {long_duration(timedelta(seconds=longest.held_seconds))}"


def _table(rows: Sequence[RecordRow], unit: Unit, names: Mapping[Person, str]) -> str:
    days = day_cells([row.entry.sent_at for row in rows])
    lines = (
        (day, unit.number(row.entry.seconds), LATE if row.entry.is_late else _held(row), names[row.entry.person])
        for row, day in zip(rows, days, strict=True)
    )
    return table(("Date", unit.name, "Held", "Name"), lines)


def _held(row: RecordRow) -> str:
    if row.beaten_at is None:
        return "now"
    return short_duration(row.beaten_at - row.entry.sent_at)


def _option(board: BoardInfo, row: RecordRow, names: Mapping[Person, str]) -> Option:
    record = row.entry
    facts = [f"{times(row.previous_seconds / record.seconds)} faster" if row.previous_seconds else "The first"]
    if row.beaten_at:
        facts.append(f"held {_held(row)}")
    facts.append(f"{record.sent_at:%b %d, %Y %H:%M} UTC")
    title = f"{time_text(record.seconds)} · {clip(names[record.person], 32)}"
    return Option(title, ShowSubmission(record.submission_id, board.key), " · ".join(facts))
