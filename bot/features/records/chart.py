"""/records's chart: the record over time, in the colour of whoever set it."""

from collections.abc import Sequence
from datetime import datetime

from bot.core.board import Board
from bot.core.history import lead_changes
from bot.core.model import Attempt, Person
from bot.core.speed_of_light import overall_limit
from bot.core.text import counted, distinct_names
from bot.render.charts.specs import MOST_SERIES, Series, Timeline, coarse, fallback_name, points
from bot.render.numbers import time_text
from bot.render.phrases import board_caption, chart_credit


def records_chart(
    board: Board,
    records: Sequence[Attempt],
    longest_first: Sequence[Person],
    end: datetime,
    now: datetime,
    since: datetime | None,
) -> Timeline:
    """A series for the present holder and for those who led longest. The rest share one.

    With `since`, it starts from the record that stood then.
    """
    if since:
        earlier = sum(record.time <= since for record in records)
        records = records[max(earlier - 1, 0) :]
    shown = {record.person for record in records}
    holders = (records[-1].person, *longest_first, *(record.person for record in records))
    named = [person for person in dict.fromkeys(holders) if person in shown]
    if len(named) > MOST_SERIES:
        named = named[: MOST_SERIES - 1]

    series = [
        Series(name, fallback_name(person), points(record for record in records if record.person == person))
        for person, name in distinct_names(named).items()
    ]
    others = points(record for record in records if record.person not in named)
    if others:
        series.append(Series("others", "others", others))

    series_of = {person: index for index, person in enumerate(named)}
    leads = tuple((lead.time.timestamp(), series_of.get(lead.person, len(named))) for lead in lead_changes(records))
    return Timeline(
        title=f"Record · {board_caption(board)}",
        alt=f"Chart of the record on {board_caption(board)} over time: {counted(len(records), 'record')}, "
        f"from {time_text(records[0].score)} to {time_text(records[-1].score)}.",
        credit=chart_credit(board.problem),
        series=tuple(series),
        record=points(records),
        leads=leads,
        deadline=board.problem.closes_at,
        until=coarse(end),
        since=coarse(since) if since else None,
        now=coarse(now),
        speed_of_light=overall_limit(board.problem, board.gpu),
    )
