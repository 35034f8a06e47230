"""What /next shows. All that is about the caller's own file is for them alone."""

from dataclasses import dataclass

from bot.core.diff import Diff
from bot.core.shown import BoardInfo, Entry, RankedEntry
from bot.kernels import Analysis
from bot.services.findings import Completeness, OpenBest


@dataclass(frozen=True)
class Mine:
    """The file that the advice is for."""

    tags: frozenset[str]  # toolchains too
    toolchain: str  # the main one, or nothing
    line_count: int
    best: RankedEntry | None = None  # None for an attached file, whose time is unknown

    @staticmethod
    def of(analysis: Analysis, best: RankedEntry | None = None) -> "Mine":
        tags = frozenset((*analysis.toolchains, *analysis.techniques))
        return Mine(tags, next(iter(analysis.toolchains), ""), analysis.line_count, best)


@dataclass(frozen=True)
class Idea:
    """Something that the file lacks, and how many of the faster and the slower entries have it."""

    tag: str
    faster_users: int
    slower_users: int
    example: OpenBest
    is_seen_in_toolchain: bool  # whether any faster entry in the file's own toolchain has it


@dataclass(frozen=True)
class Advice:
    """The answer to /next."""

    board: BoardInfo
    boards: tuple[BoardInfo, ...]  # all of the problem's
    sources: tuple[BoardInfo, ...]  # whose open code it draws on: the board itself, or similar ones
    completeness: Completeness
    mine: Mine | None = None
    why_no_file: str = ""  # where there is no `mine`
    faster_count: int = 0
    slower_count: int = 0
    unread_count: int = 0  # entries of the sources that are in neither count, for want of code that could be read
    ideas: tuple[Idea, ...] = ()
    read_first: OpenBest | None = None
    path: tuple[OpenBest, ...] = ()  # from simplest to fastest, where there is no `mine`
    difference: Diff | None = None  # from an attached file to `read_first`
    why_no_difference: str = ""

    @property
    def is_borrowed(self) -> bool:
        """Whether it draws on other problems, whose times cannot be set against this one's."""
        return self.sources != (self.board,)

    @property
    def is_for_upload(self) -> bool:
        return self.mine is not None and self.mine.best is None


@dataclass(frozen=True)
class Example:
    """The place where an open entry uses an idea."""

    tag: str
    board: BoardInfo
    entry: Entry
    code_id: int
    line: int
    excerpt: str  # a code block of the author's own text
