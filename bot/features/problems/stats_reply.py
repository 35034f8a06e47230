"""The reply to /stats."""

from collections.abc import Sequence

from bot.core.results import ModeCount
from bot.core.text import counted, plain
from bot.features.problems.value import ProblemStats, TimeRange
from bot.render.blocks import table
from bot.render.coverage import has_only_counting, no_failures_line
from bot.render.numbers import time_text
from bot.render.phrases import problem_name
from bot.render.reply import Reply, small

_MOST_MODES = 10


def stats_reply(stats: ProblemStats) -> Reply:
    """The counts, and what this data leaves out of them."""
    problem = stats.problem
    blocks = [f"### Stats · {problem_name(problem)}", _totals(stats), *map(_entries, stats.times)]
    if not stats.times:
        blocks.append("No time counts yet.")
    if not has_only_counting(problem):
        blocks += [_runs(stats.modes), _why_fewer_entries(stats)]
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
    return table(("Runs", "Timed", "Mode"), rows)


def _entries(times: TimeRange) -> str:
    span = time_text(times.fastest_seconds)
    if times.entries > 1:
        span = f"from {span} to {time_text(times.slowest_seconds)}"
    entries = counted(times.entries, "entry", "entries")
    return f"- {plain(times.gpu, 24)}: {counted(times.ranked, 'person', 'people')} ranked by {entries}, {span}"


def _why_fewer_entries(stats: ProblemStats) -> str:
    timed = sum(each.scored for each in stats.modes)
    if timed <= stats.entries:
        return ""
    repeats = "repeat a run" if stats.problem.coverage.is_official else "are secret or repeated runs"
    return (
        f"Entries are {stats.entries:,} of the {counted(timed, 'timed run')}. "
        f"The others failed a check, were flagged, gave an impossible time or {repeats}."
    )
