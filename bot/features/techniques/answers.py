"""Looks up what the kernels of a board use."""

from collections.abc import Sequence

from bot.core.board import Board
from bot.core.errors import Mistake
from bot.core.model import Problem
from bot.core.requests import Spread, Techniques
from bot.core.shown import BoardInfo, Entry, RankedEntry
from bot.features.techniques.reply import techniques_reply
from bot.features.techniques.spread_reply import spread_reply
from bot.features.techniques.value import BoardTechniques, TaggedEntry, TagSpread, TagUsage
from bot.services.answers import answers
from bot.services.findings import TOP, Entrant, TagTally
from bot.services.ideas import samples_of, separation, spread
from bot.services.visit import GONE, Visit


@answers(Techniques, techniques_reply)
async def look_up(request: Techniques, visit: Visit) -> BoardTechniques:
    """The tags of a board whose code may be open."""
    board = visit.board(request.problem_id, request.gpu)
    return board_techniques(board, visit.results(request.problem_id).boards, await _tally(board, visit))


@answers(Spread, spread_reply)
async def look_up_spread(request: Spread, visit: Visit) -> TagSpread:
    """Who took up a tag, and when."""
    board = visit.board(request.problem_id, request.gpu)
    return tag_spread(board, request.tag, await _tally(board, visit))


def tag_spread(board: Board, tag: str, tally: TagTally) -> TagSpread:
    """It takes a full tally, in which someone has used the tag."""
    first_uses = spread(tally, tag, board.problem)
    if not first_uses:
        raise Mistake(GONE)
    samples = samples_of(tally)
    finals = [each.place.attempt.time for each in tally.entrants if each.tags is not None]
    return TagSpread(
        board=BoardInfo.of(board),
        tag=tag,
        first_uses=first_uses,
        kept_count=sum(tag in sample.tags for sample in samples),
        start=min(attempt.time for attempt in tally.first_uses.values()),
        end=max([first_uses[-1].sent_at, *finals]),
        tags=tuple(each.tag for each in separation(samples).contrasts),
        completeness=tally.completeness,
    )


async def _tally(board: Board, visit: Visit) -> TagTally:
    visit.code.require_may_be_open(visit.results(board.problem.id))
    visit.services.searches.spend(visit.user_id)
    return await visit.code.tally(board)


def board_techniques(board: Board, boards: Sequence[Board], tally: TagTally) -> BoardTechniques:
    """Counts a board's tags."""
    apart = separation(samples_of(tally))
    return BoardTechniques(
        board=BoardInfo.of(board),
        boards=tuple(BoardInfo.of(each) for each in boards),
        top=tuple(_tagged(entrant, board.problem) for entrant in tally.entrants[:TOP]),
        separation=apart,
        usage=tuple(_usage(each.tag, tally, board.problem) for each in apart.contrasts),
        completeness=tally.completeness,
    )


def _tagged(entrant: Entrant, problem: Problem) -> TaggedEntry:
    tags = None if entrant.tags is None else tuple(sorted(entrant.tags))
    return TaggedEntry(RankedEntry.at(entrant.place, problem), tags)


def _usage(tag: str, tally: TagTally, problem: Problem) -> TagUsage:
    best = next(entrant for entrant in tally.entrants if entrant.tags and tag in entrant.tags)
    return TagUsage(tag, best.place.rank, Entry.of(tally.first_uses[tag], problem))
