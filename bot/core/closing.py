"""Which problems a competition counts, and when their entries closed.

A board can stay open after its competition, or be reopened. Only who won and what is late follow the close:
code stays shut until the board's own deadline.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from bot.core.catalog import problems_called
from bot.core.competitions import Competition, competition_of, facts_of
from bot.core.model import Problem
from bot.core.scoring import CountedBoard, Rule


def counted_problem(counted: CountedBoard, problems: Sequence[Problem]) -> Problem | None:
    """The one problem that a rule's board names, in any spelling that a command takes."""
    typed = str(counted.problem)
    if facts_of(typed):
        # A published name is never short for another problem, as `qr` would be for `qr_v2`.
        found = [problem for problem in problems if problem.name == typed]
    else:
        found = problems_called(typed, problems)
    return found[0] if len(found) == 1 else None


def closing_time(rule: Rule, problem: Problem) -> datetime | None:
    """When this problem stops taking entries for this competition."""
    published = competition_of(problem.name)
    if problem.is_generated and published and published.standings.closes == rule.closes:
        return problem.deadline  # the demo borrows a problem's name, and not its history
    return min(filter(None, (problem.deadline, rule.closes)), default=None)


def with_closing_times(problems: Sequence[Problem], competitions: Iterable[Competition]) -> list[Problem]:
    """The problems, each with the earliest close of the competitions that count it."""
    by_id = {problem.id: problem for problem in problems}
    for rule in (each.standings for each in competitions if each.standings.closes):
        for problem in filter(None, (counted_problem(counted, problems) for counted in rule.boards)):
            closes = closing_time(rule, problem)
            so_far = by_id[problem.id].closes_at
            if closes and (so_far is None or closes < so_far):
                by_id[problem.id] = replace(problem, closes=closes)
    return list(by_id.values())
