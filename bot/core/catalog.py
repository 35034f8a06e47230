"""Finding problems and GPUs by what people type, and the order problems are listed in."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache

from bot.core.board import Board
from bot.core.competitions import competitions
from bot.core.errors import Mistake
from bot.core.known import COMPETITION_OF
from bot.core.model import EPOCH, Problem
from bot.core.people import fold, matching
from bot.core.results import Results
from bot.core.text import plain

RUNNING, OTHER = "Running now", "Other"
_NICKNAMES = {each.name: each.nickname for competition in competitions() for each in competition.problems}
_SERIES = re.compile(r"^amd_|nvfp4_|_v2$")


@lru_cache(maxsize=1024)
def _slug(text: str) -> str:
    return re.sub(r"[-_ ]+", "_", fold(text))


@lru_cache(maxsize=1024)
def _short_names(name: str) -> tuple[str, ...]:
    slug = _slug(name)
    return _SERIES.sub("", slug), _NICKNAMES.get(name) or slug


def find_problem(typed: str, problems: Sequence[Problem]) -> Problem:
    """The problem meant by an id, a name or a short name."""
    found = problems_called(typed, problems)
    if len(found) == 1:
        return found[0]
    if found:
        raise Mistake(f'"{plain(typed)}" could be {_alternatives(found[:5])}. Give its id.')
    near = suggest_problems(typed, problems, 3) if _slug(typed).removeprefix("#") else []
    advice = f"Did you mean {_alternatives(near)}?" if near else "`/problems` lists them all."
    raise Mistake(f'No problem matches "{plain(typed)}". {advice}')


def problems_called(typed: str, problems: Sequence[Problem]) -> list[Problem]:
    """The problems that `typed` names by id or, failing that, by name or short name."""
    slug = _slug(typed).removeprefix("#")
    # Discord sends a suggestion's label, not its value, when a command is pasted or edited.
    number = slug.partition("_·_")[0]
    return (
        [problem for problem in problems if str(problem.id) == number]
        or [problem for problem in problems if problem.name == typed.strip()]
        or [problem for problem in problems if _slug(problem.name) == slug]
        or [problem for problem in problems if slug in _short_names(problem.name)]
    )


def suggest_problems(typed: str, problems: Sequence[Problem], limit: int) -> list[Problem]:
    """The problems that a part of a name or id, or a typo, could mean, likeliest first."""
    slug = _slug(typed).removeprefix("#")
    spellings = [
        (spelling, problem)
        for problem in problems
        if not problem.is_test_board or slug == str(problem.id) or "dev" in slug.split("_")
        for spelling in (str(problem.id), _slug(problem.name), *_short_names(problem.name))
    ]
    found = matching(slug, [spelling for spelling, _ in spellings], limit * 4)
    matched = [spellings[index][1] for index in found]
    distinct = {problem.id: problem for problem in matched}
    return list(distinct.values())[:limit]


def listed(problems: Iterable[Problem]) -> list[Problem]:
    """The problems to show in a list. Test boards appear only to someone who names them."""
    return [problem for problem in problems if not problem.is_test_board]


def find_board(results: Results, typed: str | None) -> Board:
    """The board on a GPU, or by default the one with most people."""
    name = plain(results.problem.name)
    if not results.boards:
        raise Mistake(f"**{name}** has no GPUs and no results yet. `/problems` lists the others.")
    if not typed:
        return results.boards[0]
    alike = (board for board in results.boards if _slug(board.gpu) == _slug(typed))
    found = results.board_on(typed) or next(alike, None)
    if found is None:
        gpus = ", ".join(plain(board.gpu) for board in results.boards[:10])
        raise Mistake(f'**{name}** has no board on "{plain(typed)}". Try {gpus}.')
    return found


def gpus_called(typed: str, gpus: Iterable[str]) -> list[str]:
    """The GPUs of this name, whatever its case and separators."""
    return [gpu for gpu in gpus if _slug(gpu) == _slug(typed)]


def suggest_gpus(typed: str, boards: Iterable[Board], limit: int) -> list[str]:
    """The GPUs of these boards that a part of a name or a typo could mean."""
    gpus = list(dict.fromkeys(board.gpu for board in boards))
    return [gpus[index] for index in matching(_slug(typed), [_slug(gpu) for gpu in gpus], limit)]


def grouped(problems: Iterable[Problem], now: datetime) -> list[tuple[str, Problem]]:
    """Problems with their headings: running ones by deadline, then competitions, the latest first."""
    groups: dict[str, list[Problem]] = {}
    for problem in sorted(problems, key=lambda problem: (problem.closes_at or EPOCH, problem.id)):
        heading = RUNNING if problem.takes_entries(now) else COMPETITION_OF.get(problem.name, OTHER)
        groups.setdefault(heading, []).append(problem)

    def prominence(heading: str) -> tuple[bool, bool, datetime]:
        last_deadline = groups[heading][-1].closes_at or EPOCH
        return heading == RUNNING, heading != OTHER, last_deadline

    headings = sorted(groups, key=prominence, reverse=True)
    return [(heading, problem) for heading in headings for problem in groups[heading]]


def _alternatives(problems: Iterable[Problem]) -> str:
    return " or ".join(f"**{plain(problem.name)}** ({problem.id})" for problem in problems)
