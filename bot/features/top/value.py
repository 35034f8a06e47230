"""What /top shows."""

from dataclasses import dataclass
from datetime import datetime

from bot.core.model import Person
from bot.core.requests import Top
from bot.core.shown import BoardInfo, RankedEntry
from bot.core.winners import DeadlinePlace, Winners
from bot.render.reply import Page


@dataclass(frozen=True, slots=True)
class TopRow(RankedEntry):
    """A row of the table. In a group, `rank` is the rank within it."""

    official_rank: int | None  # among everyone; only in a group
    earlier_rank: int | None  # at the moment `since`; None if the row is new, or no moves were asked for

    def __hash__(self) -> int:
        # Every reply finds its wording by its rows, and hashing all their fields is slow.
        return self.submission_id


@dataclass(frozen=True)
class TopOverview:
    """The ranking that the rows are a page of."""

    board: BoardInfo
    boards: tuple[BoardInfo, ...]  # the problem's, on every GPU
    page: Page
    at: datetime | None  # None is now
    since: datetime | None  # from when moves are marked
    is_group: bool
    people_count: int  # in the group, if there is one
    row_count: int  # on all pages: those people, or their submissions
    official_row_count: int  # the same for everyone, in the group or not
    best_seconds: float | None  # of the first row of the first page
    leaders: tuple[Person, ...]  # who has that time
    unusual_lead: float | None  # first place over fifth, where that is far out of line
    winners: Winners | None
    has_deadline_ranking: bool  # whether it is final, and late entries have changed it since
    impossible_count: int  # submissions left out because their time is no measurement


@dataclass(frozen=True)
class FollowedPlace:
    """Where the caller, or the person they asked about, stands."""

    person: Person
    is_me: bool
    entry: RankedEntry | None = None  # their best, ranked among people; None if they are not ranked
    submission_rank: int | None = None  # where all submissions are listed
    official_rank: int | None = None  # where a group's people are listed
    at_deadline: DeadlinePlace | None = None
    next_up: RankedEntry | None = None  # the nearest place that is strictly better


@dataclass(frozen=True)
class PassedBy:
    """Who has got ahead of one person since the moment `since`."""

    person: Person
    is_me: bool
    passers: tuple[Person, ...]  # fastest first


@dataclass(frozen=True)
class TopPage:
    """One page of a ranking, for one caller."""

    request: Top
    overview: TopOverview
    rows: tuple[TopRow, ...]
    asked_at: datetime
    marked: Person | None  # whose rows to point out, if they have any on this page
    followed: tuple[FollowedPlace, ...]
    passed: PassedBy | None
