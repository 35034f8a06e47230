"""Values for examples that work on the data that is loaded."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from bot.core.board import Board
from bot.core.competitions import competition_of, competitions
from bot.core.model import NO_CODE
from bot.core.people import as_typed
from bot.core.snapshot import Snapshot
from bot.core.standings import find_counted_board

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


def examples_from(snapshot: Snapshot, now: datetime, withheld: Collection[int] = ()) -> Examples:
    """From the busiest board, among those whose code is open if there are any."""

    def has_open_code(board: Board) -> bool:
        problem = board.problem
        return problem.id not in withheld and not problem.keeps_code_shut(now)

    boards = [board for board in snapshot.boards() if not board.problem.is_test_board]
    if not boards:
        return Examples()
    board = max(boards, key=lambda each: (len(each.ranking()) > 0, has_open_code(each), len(each.ranking())))
    running = max(boards, key=lambda each: (each.problem.takes_entries(now), each is board, len(each.ranking())))
    found = {"problem": str(board.problem.id), "running": str(running.problem.id)}
    for competition in filter(None, (competition_of(board.problem.name), *competitions())):
        if any(find_counted_board(counted, snapshot) for counted in competition.standings.boards):
            found.setdefault("competition", competition.alias)

    people = [place.attempt.person for place in board.ranking().places(0, _CANDIDATES)]
    if typable := [person for person in people if as_typed(person, snapshot.people)]:
        person = next((each for each in typable if len(board.best_rows(each)) > 1), typable[0])
        *earlier, best = board.best_rows(person)["submission_id"][-2:].tolist()
        found |= {"user": as_typed(person, snapshot.people), "submission": str(best)}
        found |= {"earlier": str(earlier[0])} if earlier else {}
        if has_open_code(board) and (submission := snapshot.submission(best)) and submission.code_id != NO_CODE:
            found["code"] = str(submission.code_id)
    return Examples(**found)
