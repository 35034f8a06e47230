"""The reply to /stats."""

from collections.abc import Sequence

from bot.core.results import ModeCount
from bot.core.text import counted
from bot.features.problems.value import ProblemStats, TimeRange
from bot.render.blocks import table
from bot.render.coverage import has_only_counting, no_failures_line
from bot.render.numbers import Unit
from bot.render.phrases import problem_name
from bot.render.reply import Reply, small

_MOST_MODES = 10


def stats_reply(stats: ProblemStats) -> Reply:
    """The counts, and what this data leaves out of them."""
    problem = stats.problem
    blocks = [f"### Stats · {problem_name(problem)}", _totals(stats)]
    if not has_only_counting(problem):
        blocks.append(_runs(stats.modes))
    blocks.append(_times(stats.times))
    blocks.append(small(_what_is_counted(stats), "fastest and slowest of the times that count"))
    if not stats.records_failures:
        blocks.append(small(no_failures_line(problem)))
    return Reply(blocks, value=stats)


def _totals(stats: ProblemStats) -> str:
    noun = "passing submission" if has_only_counting(stats.problem) else "submission"
    totals = f"{counted(stats.submissions, noun)} by {counted(stats.people, 'person', 'people')}"
    return f"{totals} loaded so far" if stats.problem.is_loading else totals


def _runs(modes: Sequence[ModeCount]) -> str:
    if not modes:
        return "No public runs yet."
    rows = [(f"{each.runs:,}", f"{each.scored:,}", each.mode) for each in modes[:_MOST_MODES]]
    return table(("Runs", "Scored", "Mode"), rows)


def _times(times: Sequence[TimeRange]) -> str:
    if not times:
        return "No time counts yet."
    unit = Unit.fitting(min(each.fastest_seconds for each in times))
    rows = [(unit.number(each.fastest_seconds), unit.number(each.slowest_seconds), each.gpu) for each in times]
    return table((f"Fastest {unit.name}", f"Slowest {unit.name}", "GPU"), rows)


def _what_is_counted(stats: ProblemStats) -> str:
    if has_only_counting(stats.problem):
        return "Tests, benchmarks and those who never passed are not counted"
    if stats.problem.coverage.is_official:
        return "Public runs only"
    return "Imported runs, which may include secret ones"
