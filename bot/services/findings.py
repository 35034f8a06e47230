"""What the index finds, and the words for asking it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from bot.core.board import Board
from bot.core.errors import Mistake
from bot.core.model import Attempt, Place
from bot.core.text import counted, one_line
from bot.kernels import TECHNIQUES, TOOLCHAINS, Analysis, Technique, Toolchain

SHORTEST_TEXT = 3  # a trigram
HITS_PER_PAGE = 8
TOP = 20
TAGS: Mapping[str, Technique | Toolchain] = {**TECHNIQUES, **TOOLCHAINS}
_QUOTED = re.compile(r"[\"'`“”‘’„](.*)[\"'`“”‘’]")  # noqa: RUF001


def _spelling(text: str) -> str:
    return re.sub(r"[-_ ]", "", text.casefold()).replace("iz", "is")


_TAG_BY_SPELLING = {_spelling(word): name for name, tag in TAGS.items() for word in (name, tag.title)}


class HitOrder(StrEnum):
    FASTEST = "fastest"
    SHORTEST = "shortest"
    EARLIEST = "earliest"


@dataclass(frozen=True)
class CodeQuery:
    """With neither a tag nor text, every file matches."""

    tag: str = ""  # a technique or a toolchain
    text: str = ""

    @staticmethod
    def names_a_tag(typed: str) -> bool:
        return _spelling(typed) in _TAG_BY_SPELLING

    @staticmethod
    def is_quoted(typed: str) -> bool:
        return bool(_QUOTED.fullmatch(typed))

    @classmethod
    def parse(cls, typed: str) -> "CodeQuery":
        """Quotes make text of a tag's name."""
        typed = one_line(typed)
        quoted = _QUOTED.fullmatch(typed)
        if not quoted and (tag := _TAG_BY_SPELLING.get(_spelling(typed))):
            return cls(tag=tag)
        text = quoted[1] if quoted else typed
        if typed and len(text.strip()) < SHORTEST_TEXT:
            inside = " inside its quotes" * bool(quoted)
            raise Mistake(
                f"Text to search for needs {SHORTEST_TEXT} characters or more{inside}. Or pick a tag from the list."
            )
        return cls(text=text)


@dataclass(frozen=True)
class Completeness:
    """How many of the files that an answer should cover are in the index."""

    files: int = 0
    missing: int = 0
    missing_finals: int = 0

    @property
    def remark(self) -> str:
        if not self.missing:
            return ""
        lacks = "people" if self.missing_finals else "earlier bests"
        done = f"{self.files - self.missing:,} of {counted(self.files, 'file')}"
        return f"⚠ The index is not complete ({done}), so some {lacks} are missing. Try again in a minute."


@dataclass(frozen=True)
class Hit:
    board: Board
    attempt: Attempt
    code_id: int
    analysis: Analysis
    line: int  # of the match, or 0 where no one line shows it
    text: str  # the author's own


@dataclass(frozen=True)
class SearchHits:
    hits: Sequence[Hit]  # one page
    count: int
    completeness: Completeness
    code_ids: Sequence[int] = ()  # of all that were counted


@dataclass(frozen=True)
class Entrant:
    place: Place
    tags: frozenset[str] | None  # None where the code is shut, unreadable or not indexed


@dataclass(frozen=True)
class Usage:
    tag: str
    top: int  # how many of the first TOP places use it
    everyone: int
    best_rank: int


@dataclass(frozen=True)
class TagTally:
    """The tags of each person's final best on one board."""

    entrants: Sequence[Entrant]  # in the ranking's order
    first_uses: Mapping[str, Attempt]  # among all personal bests
    completeness: Completeness
    code_ids: Sequence[int] = ()  # what it is made from

    @property
    def top_count(self) -> int:
        return sum(entrant.tags is not None for entrant in self.entrants[:TOP])

    @property
    def count(self) -> int:
        return sum(entrant.tags is not None for entrant in self.entrants)

    def usage(self) -> list[Usage]:
        """The tags that anyone uses, the top's favourites first."""
        found = []
        for tag in TAGS:
            if users := [index for index, entrant in enumerate(self.entrants) if tag in (entrant.tags or ())]:
                found.append(Usage(tag, sum(i < TOP for i in users), len(users), self.entrants[users[0]].place.rank))
        return sorted(found, key=lambda usage: (-usage.top, usage.best_rank, -usage.everyone))
