"""What /progress shows."""

from dataclasses import dataclass
from datetime import datetime

from bot.core.model import Person
from bot.core.requests import Progress
from bot.core.shown import BoardInfo, Entry, RankedEntry
from bot.core.winners import DeadlinePlace, Winners
from bot.render.charts.specs import Timeline
from bot.render.reply import Page


@dataclass(frozen=True)
class PersonalBest:
    """One step of a climb."""

    entry: Entry
    previous: Entry | None  # the best that it beat; None for the first result


@dataclass(frozen=True)
class AttemptCounts:
    """How one person's ranked attempts on a board turned out."""

    total: int
    failed: int | None  # None where the data records no failures
    set_aside: int  # unfinished, flagged or impossible


@dataclass(frozen=True)
class RivalPlace:
    """Where one of those compared stands now."""

    person: Person
    entry: RankedEntry | None  # None if they are not ranked


@dataclass(frozen=True)
class ProgressPage:
    """One person's climb on one board, with a page of their personal bests."""

    request: Progress
    board: BoardInfo
    boards: tuple[BoardInfo, ...]  # those of the problem that they entered
    person: Person
    best: RankedEntry | None  # None if no attempt counts
    first_seconds: float | None  # their first result
    at_deadline: DeadlinePlace | None
    winners: Winners | None  # only where one of those shown leads the board
    attempts: AttemptCounts
    since: datetime | None
    is_zoomed: bool  # the chart starts at `since`, unless none of those shown has sent anything from then on
    best_then: RankedEntry | None  # at the moment `since`
    best_count: int  # on all pages
    page: Page
    bests: tuple[PersonalBest, ...]  # newest first
    compared: tuple[RivalPlace, ...]  # the person, then their rivals; empty without rivals
    lead_changes: tuple[Entry, ...]  # with which one of those compared took the lead, oldest first
    chart: Timeline | None
