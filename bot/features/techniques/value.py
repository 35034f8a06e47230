"""What the kernels of one board use. It is made from open code alone."""

from dataclasses import dataclass
from datetime import datetime

from bot.core.shown import BoardInfo, Entry, RankedEntry
from bot.services.findings import Completeness
from bot.services.ideas import Separation


@dataclass(frozen=True)
class TaggedEntry:
    """One person's final best, and its toolchains and techniques."""

    entry: RankedEntry
    tags: tuple[str, ...] | None  # None where the code is shut, unreadable or not indexed


@dataclass(frozen=True)
class TagUsage:
    """Who leads with one toolchain or technique, and who had it first."""

    tag: str
    best_rank: int
    first_use: Entry  # among all personal bests


@dataclass(frozen=True)
class BoardTechniques:
    """The tags of one board's final bests."""

    board: BoardInfo
    boards: tuple[BoardInfo, ...]  # all of the problem's
    top: tuple[TaggedEntry, ...]
    separation: Separation  # of the final bests whose code could be read
    usage: tuple[TagUsage, ...]  # in the order of its contrasts
    completeness: Completeness


@dataclass(frozen=True)
class TagSpread:
    """How one tag spread over a board."""

    board: BoardInfo
    tag: str
    first_uses: tuple[Entry, ...]  # one for each person, the earliest first
    kept_count: int  # the final bests that have it
    start: datetime  # of the board's open entries
    end: datetime
    tags: tuple[str, ...]  # the others that can be asked for
    completeness: Completeness
