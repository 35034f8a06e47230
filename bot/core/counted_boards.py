"""Finds the boards that a competition's rule names, and what is wrong with a host's list of them."""

from collections.abc import Iterator, Sequence

from bot.core.board import Board
from bot.core.catalog import gpus_called, suggest_problems
from bot.core.closing import closing_time, counted_problem
from bot.core.competitions import Competition, PublishedCompetition, competitions
from bot.core.model import Problem
from bot.core.scoring import CountedBoard, Rule
from bot.core.snapshot import Snapshot


def find_counted_board(counted: CountedBoard, snapshot: Snapshot, rule: Rule | None = None) -> Board | None:
    """The board that a rule names, if this data has it. Without a GPU, that is the busiest when entries closed."""
    problem = counted_problem(counted, snapshot.problems)
    if problem is None:
        return None
    boards = snapshot.results[problem.id].boards
    if counted.gpu:
        return next((board for board in boards if gpus_called(counted.gpu, [board.gpu])), None)
    if len(boards) == 1:
        return boards[0]
    closes = closing_time(rule, problem) if rule else problem.closes_at
    return min(boards, key=lambda board: (-len(board.ranking(closes)), board.gpu), default=None)


def board_faults(known: Sequence[Competition], problems: Sequence[Problem] | None = None) -> Iterator[str]:
    """A sentence for each board of a host's that is not there, or is listed twice.

    Without the data's `problems`, boards are looked for among the published ones.
    """
    among = "public problem"
    if problems is None:
        among = "published problem, though the data may have it"
        problems = [Problem(each.id, each.name, None, each.gpus) for one in competitions() for each in one.problems]
    packaged_lists = [each.standings.boards for each in competitions()]
    for competition in known:
        if isinstance(competition, PublishedCompetition) or competition.standings.boards in packaged_lists:
            continue
        seen: dict[tuple[Problem, str], int] = {}
        for number, counted in enumerate(competition.standings.boards, 1):
            where = f'{competition.name}: boards[{number}], "{counted.problem}",'
            problem = counted_problem(counted, problems)
            gpus = problem.gpus if problem else ()
            matching = gpus_called(counted.gpu, gpus) if counted.gpu else list(gpus)
            if problem is None:
                near = suggest_problems(str(counted.problem), problems, 1)
                yield f"{where} is no {among}." + (f" Did you mean {near[0].name}?" if near else "")
            elif counted.gpu and not matching:
                yield f'{where} lists no GPU "{counted.gpu}". It has {", ".join(gpus) or "none"}.'
            else:
                first = seen.setdefault((problem, ",".join(matching)), number)
                if first != number:
                    yield f"{where} is the same board as boards[{first}], and counts once. Give it once, with a weight."
