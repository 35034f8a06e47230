"""The reply to /problems."""

from datetime import datetime
from itertools import groupby

from bot.core.model import Problem
from bot.core.requests import About, Problems
from bot.core.text import counted, plain
from bot.features.problems.value import ProblemList
from bot.render.numbers import stamp
from bot.render.reply import Menu, Option, Reply


def list_reply(listing: ProblemList) -> Reply:
    """A line for each problem, under the heading of its group."""
    blocks = [f"{counted(listing.total, 'public problem')}, {listing.running or 'none'} running"]
    for group, rows in groupby(listing.rows, key=lambda row: row.group):
        blocks.append(f"### {group}")
        blocks += [_line(row.problem, listing.now) for row in rows]
    problems = [row.problem for row in listing.rows]
    options = [Option(f"{problem.id} · {problem.name}", About(problem.id)) for problem in problems]
    menu = Menu("About a problem…", options, opens=True)
    return Reply(blocks, [listing.page.buttons(Problems), menu], boxed=True)


def gpu_names(problem: Problem) -> str:
    """The GPUs that a problem runs on, in one line."""
    return plain(", ".join(problem.gpus), 80) or "no GPU given"


def _line(problem: Problem, now: datetime) -> str:
    name = plain(problem.name, 60)
    return f"`{problem.id}` **{name}** · {gpu_names(problem)} · {_deadline(problem, now)}"


def _deadline(problem: Problem, now: datetime) -> str:
    if problem.closes_at is None:
        return "no deadline given"
    if problem.never_ends:
        return "no deadline"
    date = stamp(problem.closes_at, "d")
    if problem.takes_entries(now):
        return f"ends {date}"
    if problem.is_contested(now):
        return f"deadline {date}"
    return f"ended {date}"
