"""What /standings is about."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from bot.core.model import Person
from bot.core.requests import Standings
from bot.core.shown import BoardInfo

PAGE_SIZE = 15


class StandingsView(StrEnum):
    """What a reply shows under its first lines."""

    TOTALS = ""
    BOARDS = "boards"
    METHOD = "method"


class MethodName(StrEnum):
    """The `rule` of a competition's TOML."""

    PLACE_POINTS = "place_points"
    PODIUM_POINTS = "podium_points"
    MEAN_RANK = "mean_rank"
    SPEED_OF_LIGHT = "speed_of_light"


@dataclass(frozen=True)
class ScoringMethod:
    """How places on the boards become one total."""

    name: MethodName
    scoring_places: int  # how many places on a board earn points; 0 if all count
    podium: tuple[float, ...]  # the points of each place, where they are listed
    points_if_absent: float  # for a board that someone did not enter
    entries_close_at: datetime | None  # only if before the boards' deadlines
    note: str  # how sure the method is
    is_hosts: bool  # rather than packaged


@dataclass(frozen=True)
class CompetitionBoard:
    """A board as it counts towards the totals."""

    board: BoardInfo
    weight: float
    ranked: int  # how many people, without late entries
    taken_at: datetime | None  # None: with everything that the data has
    closes_at: datetime | None
    is_open: bool
    has_published_limit: bool
    unusual_lead: float | None


@dataclass(frozen=True)
class MissingBoard:
    """A board of the competition that this data lacks."""

    problem: str  # a name or an id
    gpu: str | None
    weight: float


@dataclass(frozen=True)
class StandingsRow:
    """One person's overall place."""

    rank: int
    group_rank: int | None  # only in the table of a group
    person: Person
    total: float
    places: tuple[int | None, ...]  # on each of the boards; None where not entered
    is_tied: bool


@dataclass(frozen=True)
class BestReturn:
    """The speed-up that earns someone most for its size, or a first entry on a board that they skipped."""

    board_index: int
    seconds: float | None  # their time now; None where they have not entered
    target_seconds: float  # the time to get under or, for a first entry, the board's slowest
    total: float  # what they would then have
    rank: int
    is_tied: bool


@dataclass(frozen=True)
class Contender:
    """Someone whose place is spelled out above the table."""

    person: Person
    is_me: bool
    row: StandingsRow | None  # None: not ranked
    best_return: BestReturn | None = None


@dataclass(frozen=True)
class StandingsPage:
    """One page of a competition's overall ranking."""

    request: Standings
    competition: str
    method: ScoringMethod
    boards: tuple[CompetitionBoard, ...]
    missing_boards: tuple[MissingBoard, ...]
    repeated_boards: tuple[str, ...]  # as the rule names them the second time
    view: StandingsView
    as_of: datetime | None  # None: the deadlines, or now
    is_frozen: bool  # no new result will arrive in this data
    ranked: int  # how many people
    ranked_in_group: int | None  # None unless the rows are those of a group
    page: int
    rows: tuple[StandingsRow, ...]
    firsts: tuple[StandingsRow, ...]  # who shares first place, in the group if there is one
    subject: Contender | None  # whoever was asked about, or else the caller
    subject_page: int | None
    caller: Contender | None  # only if the subject is someone else

    @property
    def is_current(self) -> bool:
        """Whether these standings can still change."""
        return self.as_of is None and not self.is_frozen and any(each.is_open for each in self.boards)

    def board_label(self, index: int) -> str:
        """A board by what tells it from the others: its problem, its GPU or both."""
        board = self.boards[index].board
        problems = [each.board.problem.id for each in self.boards]
        if problems.count(board.problem.id) == 1:
            return board.problem.name
        return board.gpu if len(set(problems)) == 1 else f"{board.problem.name} {board.gpu}"
