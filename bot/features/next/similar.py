"""Which finished boards are most like a running one, from what is public about both."""

import re
from collections.abc import Iterable, Set

from bot.core.board import Board
from bot.core.model import Problem
from bot.features.next.choose import can_do
from bot.services.findings import TAGS

_DESCRIPTION_READ = 2000  # characters
# An idea that only makes sense for a problem that speaks of this.
_SUBJECTS = {"own-norm": "norm", "fp4-convert": "fp4"}


def most_similar(board: Board, others: Iterable[Board]) -> list[Board]:
    """One board of each other problem, the most alike first."""
    ranked = sorted(others, key=lambda other: (-_likeness(board, other), -len(other.ranking()), -other.problem.id))
    by_problem: dict[int, Board] = {}
    for other in ranked:
        by_problem.setdefault(other.problem.id, other)
    return list(by_problem.values())


def carries_over(tag: str, problem: Problem) -> bool:
    """Whether an idea from another problem could apply to this one."""
    return _SUBJECTS.get(tag, "") in f"{problem.name} {problem.description}".lower()


def _likeness(board: Board, other: Board) -> float:
    """Words of the name count most, then what the GPUs can do, then the description and the shapes' names."""
    ours, theirs = board.problem, other.problem
    return (
        2 * _overlap(_words(ours.name), _words(theirs.name))
        + 1.5 * _overlap(_hardware(board.gpu), _hardware(other.gpu))
        + _overlap(_words(ours.description[:_DESCRIPTION_READ]), _words(theirs.description[:_DESCRIPTION_READ]))
        + 0.5 * _overlap(_words(" ".join(ours.shapes[:1])), _words(" ".join(theirs.shapes[:1])))
    )


def _hardware(gpu: str) -> set[str]:
    return {tag for tag, known in TAGS.items() if known.needs and can_do(gpu, tag)}


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z][a-z0-9]*", text.lower()))


def _overlap(first: Set[str], second: Set[str]) -> float:
    return len(first & second) / max(len(first | second), 1)
