"""What /profile shows."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from bot.core.model import Person
from bot.core.shown import BoardInfo, RankedEntry
from bot.core.winners import Winners
from bot.render.reply import Page


class BoardStage(StrEnum):
    """How final a board's places are, in the order in which boards are listed."""

    RUNNING = "running"
    NOT_FINAL = "not final in this data"
    ENDED = "ended"
    ENDLESS = "no deadline"


@dataclass(frozen=True)
class ProfileRow:
    """One person on one board."""

    board: BoardInfo
    entry: RankedEntry | None  # their official place, in which late entries count
    medal_rank: int | None  # at the deadline; None until the board has ended, or if they were not ranked then
    stage: BoardStage
    winners_instead: Winners | None  # who won, where this person is a late leader who did not

    @property
    def rank(self) -> int | None:
        """The official rank, if they have one."""
        return self.entry.rank if self.entry else None

    @property
    def has_moved(self) -> bool:
        """Whether late entries have changed their rank."""
        return self.stage is BoardStage.ENDED and self.rank != self.medal_rank


@dataclass(frozen=True)
class ProfileActivity:
    """All that one person has sent, apart from test boards."""

    submission_count: int
    counts_only_passing: bool  # since the data has no others
    problem_count: int
    first_sent_at: datetime
    last_sent_at: datetime


@dataclass(frozen=True)
class ProfilePage:
    """A page of the boards that one person has entered."""

    person: Person
    activity: ProfileActivity | None  # None if they have only used test boards
    ranked_count: int  # boards, on all pages
    medals: tuple[int, ...]  # how many first, second and third places at a deadline, on all pages
    page: Page
    rows: tuple[ProfileRow, ...]  # by stage, then best place first
