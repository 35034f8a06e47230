"""Wording for what the analyser found in a file."""

import re
from collections.abc import Iterable, Sequence

from bot.core.text import clip, counted, length, one_line, some_of
from bot.kernels import TECHNIQUES, TOOLCHAINS, Analysis, Evidence
from bot.render.excerpt import around

DETECTED = "Ideas are detected, and can be wrong"
_LONGEST_NAME = 32


def unread_remark(count: int) -> str:
    """For a reply whose counts of entries leave some out."""
    return f"{counted(count, 'entry', 'entries')} left out: no code that could be read"


def code_span(text: str, limit: int = _LONGEST_NAME) -> str:
    """An author's text as inline code, which only a backtick could end."""
    clipped = clip(one_line(text[: limit * 8]), limit)
    without_backticks = clipped.replace("`", "'")
    return f"`{without_backticks or '?'}`"


def sign_in(evidence: Evidence) -> str:
    """The part of an idea's line that shows it, or nothing if no one part does."""
    signs = TECHNIQUES[evidence.technique].evidence
    patterns = (*signs.cpp, *signs.dsl, *signs.python, *signs.above_one, *signs.switched_on)
    matches = (re.search(pattern.partition(" && ")[0], evidence.text, re.IGNORECASE) for pattern in patterns)
    return next((found[0] for found in matches if found), "")


def evidence_span(evidence: Evidence, columns: int) -> str:
    """An idea's line as inline code, cut around what shows it."""
    return code_span(around(one_line(evidence.text), sign_in(evidence), columns), columns)


def as_many_as_fit(items: Sequence[str], room: int, separator: str = ", ") -> str:
    """A list of at most `room` characters, which says how many more there are."""
    for count in range(min(len(items), room), 0, -1):
        text = some_of(items, count, separator=separator, before_last=separator)
        if length(text) <= room:
            return text
    return f"{len(items):,} in all" if items else ""


def tag_list(names: Iterable[str], room: int = 260) -> str:
    """Tags as inline code, which is how `/search` takes them."""
    return as_many_as_fit([f"`{name}`" for name in names], room, " ")


def tag_title(name: str) -> str:
    """An idea or a toolchain as people call it. `/search` takes that too."""
    return TECHNIQUES[name].title if name in TECHNIQUES else TOOLCHAINS[name].title


def languages(toolchains: Iterable[str]) -> str:
    """The titles of these toolchains, joined with plus signs."""
    return " + ".join(TOOLCHAINS[name].title for name in toolchains)


def tag_line(analysis: Analysis) -> str:
    """A file in one line: its languages, its length and its ideas."""
    ideas = as_many_as_fit(list(map(tag_title, analysis.techniques)), 160)
    parts = (languages(analysis.toolchains), counted(analysis.line_count, "line"), ideas)
    return " · ".join(filter(None, parts))
