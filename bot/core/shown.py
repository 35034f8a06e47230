"""What anyone may see of a board, as plain values. Features make theirs from these.

A `Board` or an `Attempt` knows more than a reply may tell, such as whether a practice try was flagged.
"""

from dataclasses import dataclass
from datetime import datetime

from bot.core.board import Board
from bot.core.model import Attempt, Person, Place, Problem, short_key
from bot.core.outliers import unusual_lead


@dataclass(frozen=True)
class BoardInfo:
    """One problem on one GPU."""

    problem: Problem
    gpu: str
    ranked: int  # how many people
    unusual_lead: float | None = None  # first place over fifth, where that is far out of line

    @classmethod
    def of(cls, board: Board) -> "BoardInfo":
        ranking = board.ranking()
        return cls(board.problem, board.gpu, len(ranking), unusual_lead(board.problem, ranking))

    @property
    def key(self) -> str:
        return short_key(self.gpu)


@dataclass(frozen=True, slots=True)
class Entry:
    """A submission that counts on one board."""

    submission_id: int
    person: Person
    seconds: float
    sent_at: datetime
    is_late: bool

    @staticmethod
    def of(attempt: Attempt, problem: Problem) -> "Entry":
        is_late = problem.is_late(attempt.time)
        return Entry(attempt.submission_id, attempt.person, attempt.score, attempt.time, is_late)


@dataclass(frozen=True, slots=True)
class RankedEntry(Entry):
    """An entry, and its place in some ranking."""

    rank: int

    @staticmethod
    def at(place: Place, problem: Problem) -> "RankedEntry":
        attempt = place.attempt
        is_late = problem.is_late(attempt.time)
        return RankedEntry(attempt.submission_id, attempt.person, attempt.score, attempt.time, is_late, place.rank)
