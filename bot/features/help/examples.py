"""Values for examples that work on the data that is loaded."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime

from bot.core.board import Board
from bot.core.competitions import competition_of, competitions
from bot.core.counted_boards import find_counted_board
from bot.core.model import NO_CODE, Person, Problem
from bot.core.snapshot import Snapshot
from bot.core.words.vocabulary import Vocabulary

_CANDIDATES = 20


@dataclass(frozen=True)
class Examples:
    """A word in capitals stands where the data has no example."""

    problem: str = "PROBLEM"
    running: str = "PROBLEM"
    competition: str = "COMPETITION"
    user: str = "NAME"
    submission: str = "ID"
    earlier: str = "ID"  # the personal best before `submission`
    code: str = "ID"


def examples_from(snapshot: Snapshot, now: datetime, may_be_open: Callable[[Problem], bool]) -> Examples:
    """Values from the busiest board, among those whose code is open if there are any."""
    boards = [board for board in snapshot.boards() if not board.problem.is_test_board]
    if not boards:
        return Examples()
    board = max(boards, key=lambda each: (len(each.ranking()) > 0, may_be_open(each.problem), len(each.ranking())))
    running = max(boards, key=lambda each: (each.problem.takes_entries(now), each is board, len(each.ranking())))
    found = Examples(problem=str(board.problem.id), running=str(running.problem.id))

    competition = _competition_in(snapshot, board)
    if competition:
        found = replace(found, competition=competition)

    vocabulary = Vocabulary(snapshot, competitions())
    person = _climber_on(board, vocabulary)
    if person is None:
        return found
    *earlier, best = board.best_rows(person)["submission_id"][-2:].tolist()
    found = replace(found, user=vocabulary.word_for(person), submission=str(best))
    if earlier:
        found = replace(found, earlier=str(earlier[0]))
    submission = snapshot.submission(best)
    if may_be_open(board.problem) and submission and submission.code_id != NO_CODE:
        found = replace(found, code=str(submission.code_id))
    return found


def first_examples(snapshot: Snapshot, now: datetime, may_be_open: Callable[[Problem], bool]) -> list[str]:
    """A few commands for a newcomer to the preview, each of which works on this data."""
    found = examples_from(snapshot, now, may_be_open)
    if found.problem == Examples.problem:
        return ["/problems"]
    lines = [f"/top {found.problem}"]
    if found.user != Examples.user:
        lines.append(f"/progress {found.user} {found.problem}")
    if found.code != Examples.code:
        lines.append(f"/code {found.code}")
    return lines


def _competition_in(snapshot: Snapshot, board: Board) -> str | None:
    """The alias of the board's own competition, or else of any that this data has."""
    for competition in filter(None, (competition_of(board.problem.name), *competitions())):
        if any(find_counted_board(counted, snapshot) for counted in competition.standings.boards):
            return competition.alias
    return None


def _climber_on(board: Board, vocabulary: Vocabulary) -> Person | None:
    """The best person who can be named in one word, if possible with more than one personal best."""
    people = [place.attempt.person for place in board.ranking().places(0, _CANDIDATES)]
    climbers = [person for person in people if len(board.best_rows(person)) > 1]
    return next(filter(vocabulary.word_for, (*climbers, *people)), None)
