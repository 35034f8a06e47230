"""What to tell a person who asked, with /watch me, to hear of being overtaken.

Their bookmark is stored as JSON, so its shape changes only with a migration:
  {"history": str, "user_id": str, "boards": {gpu: [rank, score, quiet until, in epoch seconds]}}
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from bot.core.board import Board
from bot.core.model import Person, Place
from bot.features.watch.news import Bookmark, ProblemAtMoment

QUIET = timedelta(minutes=15)  # the least time between two DMs about one board


@dataclass(frozen=True)
class Overtaken:
    """A fall on one board, and who caused it."""

    board: Board
    place: Place
    old_rank: int
    by: Sequence[Person]


def find_overtakes(
    moment: ProblemAtMoment, person: Person | None, seen: Bookmark | None
) -> tuple[list[Overtaken], Bookmark]:
    """Where this person has been overtaken, and their next bookmark."""
    identity = {"history": moment.history, "user_id": person.id if person else None}
    # After an import or a new /link, the old places say nothing.
    told = seen["boards"] if seen and identity.items() <= seen.items() else {}
    found = []
    boards = {}
    for board in moment.results.boards:
        place = board.ranking().place_of(person) if person else None
        if place is None:
            continue
        rank = place.rank
        score = place.attempt.score
        old_rank, old_score, quiet_until = told.get(board.gpu, (rank, score, 0))
        quiet_until = min(quiet_until, (moment.now + QUIET).timestamp())  # the clock may have been set back
        has_lost_own_result = score > old_score
        if rank > old_rank and not has_lost_own_result:
            if moment.now.timestamp() < quiet_until:
                rank = old_rank  # still to be told
            else:
                rivals = board.latest_to_beat(score, rank - old_rank)
                found.append(Overtaken(board, place, old_rank, rivals))
                quiet_until = (moment.now + QUIET).timestamp()
        boards[board.gpu] = [rank, score, quiet_until]
    return found, identity | {"boards": boards}
