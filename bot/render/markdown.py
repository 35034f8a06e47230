"""Markdown for files, which differs from Discord's: it has tables, and may hold HTML."""

import re
from collections.abc import Iterable, Sequence

from bot.core.text import one_line


def markdown_text(text: str) -> str:
    """Anyone's text as one line that shows exactly as typed."""
    return re.sub(r"[\\`*_{}\[\]<>()#+!|~&$@:]|^-|(?<=^\d)\.|(?<=www)\.", r"\\\g<0>", one_line(text))


def markdown_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are markdown already."""
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
