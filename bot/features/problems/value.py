"""What /problems, /problem and /stats are about."""

from dataclasses import dataclass
from datetime import datetime

from bot.core.model import Problem
from bot.core.results import ModeCount
from bot.core.shown import BoardInfo, Entry
from bot.core.winners import Winners
from bot.render.reply import File, Page


@dataclass(frozen=True)
class ListedProblem:
    """A row of the list of problems."""

    group: str  # its competition, "Running now" or "Other"
    problem: Problem


@dataclass(frozen=True)
class ProblemList:
    """One page of the public problems."""

    rows: tuple[ListedProblem, ...]
    total: int  # on all pages
    running: int  # how many of those take entries
    page: Page
    now: datetime


@dataclass(frozen=True)
class FinalResult:
    """How a board stood at its deadline."""

    winners: Winners | None  # None where nobody has ever been ranked
    ranked: int  # how many people
    late_leader: Entry | None  # the entry that has taken first place since
    unusual_lead: float | None  # the winner's


@dataclass(frozen=True)
class BoardLead:
    """Who is ahead on one GPU."""

    board: BoardInfo
    leader: Entry | None
    final: FinalResult | None  # None until the problem is decided


@dataclass(frozen=True)
class ProblemOverview:
    """A problem's task, and who is ahead in it."""

    problem: Problem
    ranking_by: str | None  # how the shapes' times are combined: "last", "mean" or "geom"
    boards: tuple[BoardLead, ...]  # the one with most people first
    now: datetime


@dataclass(frozen=True)
class ProblemDocument:
    """One of the files that an organiser gives with a problem."""

    problem: Problem
    file: File
    is_code: bool  # or else it is the description
    language: str | None = None  # of a template; None for the reference


@dataclass(frozen=True)
class TimeRange:
    """The entries on one GPU: how many, whose, and the fastest and the slowest."""

    gpu: str
    fastest_seconds: float
    slowest_seconds: float
    entries: int
    ranked: int  # how many people


@dataclass(frozen=True)
class ProblemStats:
    """How much has been sent to a problem. A flagged practice try is counted like any other."""

    problem: Problem
    submissions: int
    people: int
    modes: tuple[ModeCount, ...]  # public runs, the commonest mode first
    entries: int  # on all GPUs
    times: tuple[TimeRange, ...]
    records_failures: bool
