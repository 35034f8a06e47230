"""What /submissions is about."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from bot.core.model import Person, Problem
from bot.core.requests import Submissions
from bot.core.shown import BoardInfo
from bot.core.winners import Winners

PAGE_SIZE = 10


class Outcome(StrEnum):
    """How far a submission got."""

    COUNTS = "counts"
    FLAGGED = "flagged"
    IMPOSSIBLE_TIME = "impossible_time"
    FAILED = "failed"  # a public run
    SECRET_FAILED = "secret_failed"
    SECRET_MISSING = "secret_missing"
    NO_RANKED_TIME = "no_ranked_time"
    PRACTICE = "practice"
    RUNNING = "running"
    TIMED_OUT = "timed_out"
    NEVER_FINISHED = "never_finished"
    STOPPED_BEFORE_RUNS = "stopped_before_runs"
    NO_RUN_IN_DATA = "no_run_in_data"  # this data has only ranked runs that passed


@dataclass(frozen=True)
class GpuOutcome:
    """How far a submission got on one GPU."""

    gpu: str  # empty where it holds for the whole submission
    outcome: Outcome
    seconds: float | None = None  # only where it counts
    rank: int | None = None  # only where it is its author's best
    failed_mode: str | None = None  # of the first public run that failed, such as "test"


@dataclass(frozen=True)
class ListedSubmission:
    """One line of the list."""

    submission_id: int
    problem: Problem
    sent_at: datetime
    is_late: bool
    is_practice: bool  # a test, a benchmark or a profile
    outcomes: tuple[GpuOutcome, ...]  # at least one


@dataclass(frozen=True)
class EnteredProblem:
    """A problem that the person has submitted to."""

    problem: Problem
    submissions: int  # how many
    records_failures: bool  # whether this data would show them


@dataclass(frozen=True)
class LateLead:
    """A board that a listed submission leads only by coming late, and who won it."""

    board: BoardInfo
    winners: Winners


@dataclass(frozen=True)
class SubmissionsPage:
    """One page of a person's submissions, the latest first."""

    request: Submissions
    person: Person
    total: int  # on all pages
    page: int
    submissions: tuple[ListedSubmission, ...]
    problems: tuple[EnteredProblem, ...]  # all of them, even if one was chosen
    late_leads: tuple[LateLead, ...]
    wins: tuple[tuple[int, str], ...]  # the listed submissions that won, each with its GPU
    asked_at: datetime
