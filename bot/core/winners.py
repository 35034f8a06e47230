"""Who won a board, and who leads it only by coming late.

Late entries count in the official ranking, so its leader need not be the winner. "The deadline" here
is when entries closed, `Problem.closes_at`.
"""

from dataclasses import dataclass
from datetime import datetime

from bot.core.board import Board, Ranking
from bot.core.history import is_decided
from bot.core.model import Person, Place
from bot.core.results import Results


@dataclass(frozen=True)
class Winners:
    """Those in first place at the deadline: more than one on a tie, and none if every entry was late."""

    people: tuple[Person, ...]
    seconds: float | None


@dataclass(frozen=True)
class DeadlinePlace:
    """Where someone stood before late entries moved them."""

    rank: int | None  # None: not ranked then


def winners_of(board: Board, results: Results, now: datetime) -> Winners | None:
    """None until the board is decided, and where nobody has ever been ranked."""
    return first_at_deadline(board) if is_decided(results, now) else None


def first_at_deadline(board: Board) -> Winners | None:
    """The same, for a board that is known to be decided."""
    if not len(board.ranking()):
        return None
    firsts = _first_places(board.ranking_at_deadline)
    people = tuple(place.attempt.person for place in firsts)
    return Winners(people, firsts[0].attempt.score if firsts else None)


def winning_ids(board: Board) -> list[int]:
    """The submissions that won, for a board that is known to be decided."""
    return [place.attempt.submission_id for place in _first_places(board.ranking_at_deadline)]


def late_leaders(board: Board) -> list[Person]:
    """Those who hold first place, alone or in a tie, with an entry that was sent after the deadline."""
    if not board.has_late_bests:
        return []
    firsts = (place.attempt for place in _first_places(board.ranking()))
    return [attempt.person for attempt in firsts if board.problem.is_late(attempt.time)]


def deadline_place(board: Board, person: Person) -> DeadlinePlace | None:
    """None unless late entries have moved this person."""
    if not board.has_late_bests:
        return None
    now = board.ranking().place_of(person)
    then = board.ranking_at_deadline.place_of(person)
    if now is None or (then and then.rank == now.rank):
        return None
    return DeadlinePlace(then.rank if then else None)


def _first_places(ranking: Ranking) -> list[Place]:
    if ranking.leader is None:
        return []
    return ranking.places(0, int(ranking.scores.searchsorted(ranking.leader.score, "right")))
