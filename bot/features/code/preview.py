"""The few lines of a file that /code shows in its message."""

import re
import textwrap
from collections.abc import Sequence

from bot.core.text import ELLIPSIS
from bot.kernels import Kernel, source_lines
from bot.render.blocks import language_of, snippet
from bot.render.reply import File

_SNIPPET_LINES = 15
_KERNEL_LINES = 24
_LINES_BEFORE_MATCH = 3
_SIGNATURE_LINES = 5  # a longer one is abridged
_LONGEST_SIGNATURE = 120  # lines
_LONGEST_LINE = 400  # the rest of one is not looked at
_OPENS_BODY = re.compile(r"[{:]\s*(//.*|#.*)?$")


def preview(file: File, kernel: Kernel | None, line: int, room: int) -> str:
    """A code block of the kernel's start, or else of what is around `line`, or else of the file's start."""
    language = kernel.fence if kernel else language_of(file.name)
    if kernel and line <= kernel.first_line:
        return snippet(_dedented(_kernel_lines(file.data, kernel)), language, _KERNEL_LINES, room)
    if line:
        return snippet(_dedented(_lines_around(file.data, line)), language, _SNIPPET_LINES, room)
    return snippet(file.data, language, _SNIPPET_LINES, room)


def _kernel_lines(content: bytes, kernel: Kernel) -> list[str]:
    lines = source_lines(content)[kernel.first_line - 1 : kernel.last_line]
    # Blank lines would spend a small window on nothing.
    return [line for line in _with_short_signature(lines, kernel.name) if line.strip()]


def _lines_around(content: bytes, line: int) -> list[str]:
    start = max(line - 1 - _LINES_BEFORE_MATCH, 0)
    lines = source_lines(content)[start : start + _SNIPPET_LINES + 1]
    match = line - 1 - start
    if match < len(lines):
        # What was matched may lie past the width of a snippet.
        wrapped = textwrap.wrap(lines[match][:800], 96, subsequent_indent="    ")
        lines[match : match + 1] = wrapped or [""]
    return lines


def _with_short_signature(lines: Sequence[str], name: str) -> Sequence[str]:
    """Real kernels take dozens of parameters, one a line, which would leave no room for the body."""
    head = [line[:_LONGEST_LINE] for line in lines[:_LONGEST_SIGNATURE]]
    declaration = re.compile(rf"\b{re.escape(name)}\s*\(")
    name_at = next((number for number, line in enumerate(head) if declaration.search(line)), 0)
    body_at = next((number for number in range(name_at, len(head)) if _OPENS_BODY.search(head[number])), 0)
    if body_at <= _SIGNATURE_LINES:
        return lines
    return [*_abridged(lines[:name_at]), *_abridged(lines[name_at:body_at]), *lines[body_at:]]


def _abridged(lines: Sequence[str]) -> Sequence[str]:
    if len(lines) <= 4:
        return lines
    indent = lines[2].removesuffix(lines[2].lstrip())
    return [*lines[:2], indent + ELLIPSIS, lines[-1]]


def _dedented(lines: Sequence[str]) -> bytes:
    text = "\n".join(line[:_LONGEST_LINE] for line in lines[: _KERNEL_LINES + 1])
    return textwrap.dedent(text).encode()
