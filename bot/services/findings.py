"""What the index of code is asked, and what it finds. Features get these from `visit.code`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from bot.core.board import Board
from bot.core.model import Attempt, Place
from bot.core.shown import BoardInfo, RankedEntry
from bot.core.text import counted
from bot.kernels import TECHNIQUES, TOOLCHAINS, Analysis, Technique, Toolchain

HITS_PER_PAGE = 8
TOP = 20  # the places that are set against the whole field
TAGS: Mapping[str, Technique | Toolchain] = {**TECHNIQUES, **TOOLCHAINS}


class HitOrder(StrEnum):
    """Which hits come first."""

    FASTEST = "fastest"
    SHORTEST = "shortest"
    EARLIEST = "earliest"


@dataclass(frozen=True)
class CodeQuery:
    """What to look for. With neither tags nor text, every file matches."""

    tags: tuple[str, ...] = ()  # techniques and toolchains, all of which a file must have
    text: str = ""

    @property
    def tag(self) -> str:
        """The first tag, or nothing."""
        return self.tags[0] if self.tags else ""


@dataclass(frozen=True)
class Completeness:
    """How many of the files that an answer should cover are in the index."""

    files: int = 0
    missing: int = 0
    missing_finals: int = 0  # of the missing, those that are someone's final best
    is_stalled: bool = False  # building has failed, so waiting may not help

    @property
    def remark(self) -> str:
        """The warning for a reply, or nothing if no file is missing."""
        if not self.missing:
            return ""
        lacks = "people" if self.missing_finals else "earlier bests"
        done = f"{self.files - self.missing:,} of {counted(self.files, 'file')}"
        advice = "The bot's host can see why in its log." if self.is_stalled else "Try again in a minute."
        return f"⚠ The index is not complete ({done}), so some {lacks} are missing. {advice}"


@dataclass(frozen=True)
class Hit:
    """A personal best whose code matches."""

    board: Board
    attempt: Attempt
    code_id: int
    analysis: Analysis
    line: int  # of the match, or 0 where no one line shows it
    text: str  # the author's own


@dataclass(frozen=True)
class SearchHits:
    """One page of a search, and how many hits there are in all."""

    hits: Sequence[Hit]
    count: int
    completeness: Completeness
    code_ids: Sequence[int] = ()  # of all that were counted


@dataclass(frozen=True)
class Entrant:
    """One person's final best, and what it uses."""

    place: Place
    tags: frozenset[str] | None  # None where the code is shut, unreadable or not indexed


@dataclass(frozen=True)
class TagTally:
    """The tags of each person's final best on one board."""

    entrants: Sequence[Entrant]  # in the ranking's order
    first_uses: Mapping[str, Attempt]  # by tag, among all personal bests
    completeness: Completeness
    code_ids: Sequence[int] = ()  # what it is made from
    adoptions: Mapping[str, Sequence[Attempt]] = field(default_factory=dict)  # by tag, each person's first, in order


@dataclass(frozen=True)
class OpenBest:
    """One person's final best on a board, whose code is open."""

    board: BoardInfo
    entry: RankedEntry
    code_id: int
    tags: frozenset[str]  # toolchains too
    toolchains: tuple[str, ...]  # the main kernel's first
    line_count: int
    is_read: bool  # False for a packed or unreadable file, which may use much that its tags lack


@dataclass(frozen=True)
class OpenBests:
    """The open final bests of some boards."""

    bests: tuple[OpenBest, ...]  # board by board as they were asked for, each in order of rank
    completeness: Completeness
    code_ids: Sequence[int] = ()  # what it is made from
