"""Markdown for files, which differs from Discord's: it has tables, and may hold HTML."""

import re
from collections.abc import Iterable, Sequence

from bot.core.text import one_line

# Only what could be read as markup, a link or an emoji is escaped, since people edit these files.
_MARKUP = re.compile(r"[\\`*_{}\[\]<>#!|~&$@]|:(?=\S)|^[-+]|(?<=www)\.")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def markdown_text(text: str) -> str:
    """Anyone's text as one line that shows exactly as typed."""
    line = _MARKUP.sub(r"\\\g<0>", one_line(text))
    return _LIST_NUMBER.sub(r"\1\\\2", line)


def markdown_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are markdown already."""
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
