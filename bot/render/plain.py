"""A reply for a channel where the bot may not attach files or embed."""

from collections.abc import Iterator
from dataclasses import replace

from bot.core.text import length
from bot.render.reply import ROOM, Reply

_FENCE = "```"
_PIECE = ROOM // 3  # in characters, each of which may count as two


def without_files(reply: Reply, reason: str) -> Reply:
    """The reply without its files and chart, and with a label that says why."""
    if not reply.files and reply.chart is None:
        return reply
    return replace(reply, files=(), chart=None).labelled(f"No attachment: {reason}")


def unboxed(reply: Reply) -> list[Reply]:
    """The text of an embed as messages, which hold less. The first has the controls, files and labels."""
    first, *rest = _pages(reply.embed)
    return [replace(reply, blocks=[first], boxed=False), *(Reply([page]) for page in rest)]


def _pages(text: str) -> Iterator[str]:
    """A code block that runs over the end of a page is closed there, and opened again on the next."""
    page = ""
    in_code = False
    for line in text.splitlines(keepends=True):
        for start in range(0, len(line), _PIECE):
            piece = line[start : start + _PIECE]
            if length(page + piece) > ROOM:
                page = page.rstrip("\n")
                if in_code:
                    yield f"{page}\n{_FENCE}"
                    page = f"{_FENCE}\n"
                else:
                    yield page
                    page = ""
            page += piece
        if line.startswith(_FENCE):
            in_code = not in_code
    yield page
