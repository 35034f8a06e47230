"""Wording for what the analyser found in a file."""

from collections.abc import Iterable, Sequence

from bot.core.text import clip, counted, length, one_line, some_of
from bot.kernels import TOOLCHAINS, Analysis

DETECTED = "Tags are detected, and can be wrong"
_LONGEST_NAME = 32


def code_span(text: str, limit: int = _LONGEST_NAME) -> str:
    """An author's text as inline code, which only a backtick could end."""
    clipped = clip(one_line(text[: limit * 8]), limit)
    without_backticks = clipped.replace("`", "'")
    return f"`{without_backticks or '?'}`"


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


def languages(toolchains: Iterable[str]) -> str:
    """The titles of these toolchains, joined with plus signs."""
    return " + ".join(TOOLCHAINS[name].title for name in toolchains)


def tag_line(analysis: Analysis) -> str:
    """A file in one line: its languages, its length and its techniques."""
    parts = (languages(analysis.toolchains), counted(analysis.line_count, "line"), tag_list(analysis.techniques))
    return " · ".join(filter(None, parts))
