"""What the kernels of one board use. It is made from open code alone."""

from dataclasses import dataclass

from bot.core.shown import BoardInfo, Entry, RankedEntry
from bot.services.findings import Completeness


@dataclass(frozen=True)
class TaggedEntry:
    """One person's final best, and its toolchains and techniques."""

    entry: RankedEntry
    tags: tuple[str, ...] | None  # None where the code is shut, unreadable or not indexed


@dataclass(frozen=True)
class TagUsage:
    """How many final bests use one toolchain or technique."""

    tag: str
    top_users: int  # among the `top` of the board
    users: int
    best_rank: int
    first_use: Entry  # among all personal bests


@dataclass(frozen=True)
class BoardTechniques:
    """The tags of one board's final bests."""

    board: BoardInfo
    boards: tuple[BoardInfo, ...]  # all of the problem's
    top: tuple[TaggedEntry, ...]
    read_count: int  # the final bests whose code could be read
    usage: tuple[TagUsage, ...]  # the top's favourites first
    completeness: Completeness

    @property
    def top_read_count(self) -> int:
        """How many of the top have code that could be read."""
        return sum(each.tags is not None for each in self.top)
