"""What entries share with one another, as `visit.code` gives it. All of it comes from open code.

It says that code is shared, and which entry was sent first. Who took what from whom, or both from elsewhere, nobody
can tell from it. A file's "own code" leaves out its problem's starter code.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.shown import BoardInfo, Entry, RankedEntry
from bot.services.findings import Completeness


@dataclass(frozen=True)
class Relative:
    """Someone else's personal best, on any problem, that shares code with a submission."""

    board: BoardInfo
    entry: Entry
    code_id: int
    share: float  # from 0 to 1: how much of the later file's own code is in the earlier file
    is_same: bool  # the two differ at most in names, comments, spacing and line endings


@dataclass(frozen=True)
class Lineage:
    """The entries before and after one submission that share its code."""

    earlier: Relative | None = None  # the one that it shares most with, and of equals the first
    # One for each person and problem, the largest share first: those with code that this author was the first to send.
    # At most `MOST_LATER` are listed.
    later: tuple[Relative, ...] = ()
    is_comparable: bool = True  # False: it has too little code of its own to tell, or is over the size limit
    completeness: Completeness = Completeness()  # noqa: RUF009  # while files are missing, so may relatives be
    code_ids: Sequence[int] = ()  # what it is made from, for the gate


MOST_LATER = 100


@dataclass(frozen=True)
class FamilyMember:
    """A final best in a family."""

    entry: RankedEntry
    code_id: int
    share: float  # with the member closest to it: how much of the smaller file's own code is in the other
    is_same: bool  # as some other member, but for names, comments, spacing and line endings


@dataclass(frozen=True)
class Families:
    """The final bests of one board that share most of their code, directly or through one another."""

    families: tuple[tuple[FamilyMember, ...], ...] = ()  # each of two or more; both levels are in order of rank
    compared: int = 0  # the open final bests with enough code of their own, in a family or not
    completeness: Completeness = Completeness()  # noqa: RUF009
    code_ids: Sequence[int] = ()  # what it is made from, for the gate
