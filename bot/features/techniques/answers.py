"""Looks up what the kernels of a board use."""

from collections.abc import Sequence

from bot.core.board import Board
from bot.core.model import Problem
from bot.core.requests import Techniques
from bot.core.shown import BoardInfo, Entry, RankedEntry
from bot.features.techniques.reply import techniques_reply
from bot.features.techniques.value import BoardTechniques, TaggedEntry, TagUsage
from bot.services.answers import answers
from bot.services.findings import TAGS, TOP, Entrant, TagTally
from bot.services.visit import Visit


@answers(Techniques, techniques_reply)
async def look_up(request: Techniques, visit: Visit) -> BoardTechniques:
    """The tags of a board whose code may be open."""
    results = visit.results(request.problem_id)
    board = visit.board(request.problem_id, request.gpu)
    visit.code.require_may_be_open(results)
    visit.services.searches.spend(visit.user_id)
    return board_techniques(board, results.boards, await visit.code.tally(board))


def board_techniques(board: Board, boards: Sequence[Board], tally: TagTally) -> BoardTechniques:
    """Counts a board's tags."""
    return BoardTechniques(
        board=BoardInfo.of(board),
        boards=tuple(BoardInfo.of(each) for each in boards),
        top=tuple(_tagged(entrant, board.problem) for entrant in tally.entrants[:TOP]),
        read_count=sum(entrant.tags is not None for entrant in tally.entrants),
        usage=_usage(tally, board.problem),
        completeness=tally.completeness,
    )


def _tagged(entrant: Entrant, problem: Problem) -> TaggedEntry:
    tags = None if entrant.tags is None else tuple(sorted(entrant.tags))
    return TaggedEntry(RankedEntry.at(entrant.place, problem), tags)


def _usage(tally: TagTally, problem: Problem) -> tuple[TagUsage, ...]:
    """The tags that anyone uses, the top's favourites first."""
    found = []
    for tag in TAGS:
        positions = [n for n, entrant in enumerate(tally.entrants) if entrant.tags and tag in entrant.tags]
        if positions:
            usage = TagUsage(
                tag=tag,
                top_users=sum(position < TOP for position in positions),
                users=len(positions),
                best_rank=tally.entrants[positions[0]].place.rank,
                first_use=Entry.of(tally.first_uses[tag], problem),
            )
            found.append(usage)
    return tuple(sorted(found, key=lambda usage: (-usage.top_users, usage.best_rank, -usage.users)))
