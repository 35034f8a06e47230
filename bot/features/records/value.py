"""What /records shows."""

from dataclasses import dataclass
from datetime import datetime

from bot.core.model import Person
from bot.core.requests import Records
from bot.core.shown import BoardInfo, Entry
from bot.core.winners import Winners
from bot.render.charts.specs import Timeline
from bot.render.reply import Page


@dataclass(frozen=True)
class RecordRow:
    """An entry that beat all before it."""

    entry: Entry
    previous_seconds: float | None  # the record that it beat; None for the first
    beaten_at: datetime | None  # None while it stands


@dataclass(frozen=True)
class LongestLead:
    """Who held first place longest, over all their records."""

    person: Person
    held_seconds: float
    is_up_to_deadline: bool  # time after the deadline is never counted


@dataclass(frozen=True)
class RecordsPage:
    """A page of one board's records."""

    request: Records
    board: BoardInfo
    boards: tuple[BoardInfo, ...]  # the problem's, on every GPU
    record_count: int  # ever
    holder_count: int
    current: Entry | None  # None if no record has been set
    winners: Winners | None
    longest: LongestLead | None  # None while the history is loading
    since: datetime | None
    count_since: int  # the rows and the chart are of these, or of all records if there are none
    seconds_before: float | None  # the record that stood at the moment `since`
    page: Page
    rows: tuple[RecordRow, ...]  # newest first
    chart: Timeline | None
