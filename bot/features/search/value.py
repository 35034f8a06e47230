"""What a search found. All of it is open to everyone."""

from dataclasses import dataclass

from bot.core.model import Problem
from bot.core.requests import Search
from bot.core.shown import BoardInfo, Entry
from bot.kernels import Analysis
from bot.services.findings import CodeQuery, Completeness


@dataclass(frozen=True)
class MatchingEntry:
    """One person's first match on one board."""

    board: BoardInfo
    entry: Entry
    rank: int  # of an earlier best, where it would rank
    is_final_best: bool
    code_id: int
    analysis: Analysis
    line_number: int | None  # None where no one line shows the match
    line_text: str  # around the match


@dataclass(frozen=True)
class SearchPage:
    """One page of a search."""

    request: Search
    query: CodeQuery
    problem: Problem | None  # None for every problem
    gpu: str | None  # None where several were searched
    matches: tuple[MatchingEntry, ...]
    match_count: int  # on all pages
    completeness: Completeness
