"""The few lines of a file that /code shows in its message."""

import re
from collections.abc import Sequence

from bot.kernels import Kernel, source_lines
from bot.render.excerpt import GAP, NumberedLine, listing

_KERNEL_LINES = 14
_SIGNATURE_LINES = 5  # a longer one is abridged
_LONGEST_SIGNATURE = 120  # lines
_LONGEST_LINE = 400  # the rest of one is not looked at
_OPENS_BODY = re.compile(r"[{:]\s*(//.*|#.*)?$")


def kernel_start(content: bytes, kernel: Kernel, room: int) -> str:
    """A code block of a kernel's first lines, with a mark where it is named."""
    texts = source_lines(content)[kernel.first_line - 1 : kernel.last_line]
    lines = [NumberedLine(number, text) for number, text in enumerate(texts, kernel.first_line)]
    head = [text[:_LONGEST_LINE] for text in texts[:_LONGEST_SIGNATURE]]
    declaration = re.compile(rf"\b{re.escape(kernel.name)}\s*\(")
    name_at = next((at for at, text in enumerate(head) if declaration.search(text)), 0)
    body_at = next((at for at in range(name_at, len(head)) if _OPENS_BODY.search(head[at])), 0)
    # Real kernels take dozens of parameters, one a line, which would leave no room for the body.
    if body_at > _SIGNATURE_LINES:
        lines = [*_abridged(lines[:name_at]), *_abridged(lines[name_at:body_at]), *lines[body_at:]]
    marked = kernel.first_line + name_at
    return listing(lines, marked, kernel.fence, room, match=kernel.name, most_lines=_KERNEL_LINES)


def _abridged(lines: Sequence[NumberedLine]) -> Sequence[NumberedLine]:
    return lines if len(lines) <= 4 else [*lines[:2], GAP, lines[-1]]
