"""A few numbered lines of someone's file, with a mark on the one that it was opened for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.core.text import ELLIPSIS, ZERO_WIDTH_SPACE, clip, length, printable, width
from bot.kernels import source_lines
from bot.render.blocks import COLUMNS, PLAIN_TEXT

MARK = "►"
_LINES_BEFORE = 3
_WIDEST_LINE = 80  # columns. Only the marked line has to fit a phone
_LONGEST_LINE = 400  # the rest of an unmarked one is not looked at
_MOST_FOLDS = 4  # rows' worth of the marked line
_LONGEST_MATCH = 24  # the rest of one may have been cut from its line
_REST_OF_NAME = re.compile(r"(?<=\w)\w+(?=\W)")  # which would read as another name


class NumberedLine(NamedTuple):
    """A line of a file. One numbered 0 stands for lines that were left out."""

    number: int
    text: str


GAP = NumberedLine(0, ELLIPSIS)


def excerpt(source: bytes, line: int, language: str, room: int, *, match: str = "", most_lines: int = 12) -> str:
    """A code block of at most `room` characters around `line`, or of the file's start if it has no such line.

    `match` is the text on that line that must be in view, such as what was searched for.
    """
    lines = source_lines(source)
    start = max(line - 1 - min(_LINES_BEFORE, most_lines // 3), 0) if line <= len(lines) else 0
    numbered = [NumberedLine(number, text) for number, text in enumerate(lines[start : start + 200], start + 1)]
    return listing(numbered, line, language, room, match=match, most_lines=most_lines)


def listing(
    lines: Sequence[NumberedLine], marked: int, language: str, room: int, *, match: str = "", most_lines: int = 12
) -> str:
    """The same for lines that the caller chose. Blank ones are skipped, and the marked one is the last to go."""
    kept = [line for line in lines if line.text.strip() or line.number == marked][:most_lines]
    while kept:
        block = "\n".join((f"```{language or PLAIN_TEXT}", *_rows(kept, marked, match), "```"))
        if length(block) <= room:
            return block
        kept = kept[1:] if kept[-1].number == marked else kept[:-1]
    return ""


def around(line: str, match: str, columns: int) -> str:
    """At most `columns` of a line, with the start of `match` in view, and all of it if it fits."""
    start, end = _span_of(match, line)
    if width(line[:end]) > columns * 2 // 3 and width(line) > columns:
        lead = max(columns - 2 - width(line[start:end]), 0) // 2
        while width(line[max(start - lead, 0) : start]) > lead:
            lead -= 1
        least_cut = 1 if width(line[:end]) >= columns else 5  # a few letters are not worth cutting
        if start - lead > least_cut:
            stub = _REST_OF_NAME.match(line, start - lead, start)
            line = ELLIPSIS + line[stub.end() if stub else start - lead :]
    return clip(line, columns)


def _span_of(match: str, line: str) -> tuple[int, int]:
    """Found as a search finds it, whatever its case and the width of its spaces."""
    words = match.strip(ELLIPSIS)[:_LONGEST_MATCH].split()
    found = re.search(r"\s+".join(map(re.escape, words)), line, re.IGNORECASE)
    return found.span() if found else (0, 0)


def _rows(lines: Sequence[NumberedLine], marked: int, match: str) -> list[str]:
    digits = len(str(max(line.number for line in lines)))
    texts = [_visible(line.text if line.number == marked else line.text[:_LONGEST_LINE]) for line in lines]
    indents = [_indent(text) for line, text in zip(lines, texts, strict=True) if line.number and text]
    shared_indent = min(indents, default=0)

    rows = []
    for line, text in zip(lines, texts, strict=True):
        if not line.number:
            rows.append(f" {ELLIPSIS:>{digits}}")
        elif line.number == marked:
            first, *rest = _folded(text[shared_indent:], match, COLUMNS - digits - 2)
            rows.append(f"{MARK}{line.number:>{digits}} {first}")
            rows += [f"{MARK}{'':>{digits}} {part}" for part in rest]
        else:
            rows.append(f" {line.number:>{digits}} {clip(text[shared_indent:], _WIDEST_LINE)}")
    # A backslash escapes nothing in a code block.
    return [row.rstrip().replace("`", "`" + ZERO_WIDTH_SPACE) for row in rows]


def _folded(text: str, match: str, columns: int) -> list[str]:
    """The marked line in rows that fit a phone, unless its match is in view as it stands."""
    _, end = _span_of(match, text)
    if width(text[: end or None]) <= columns:
        return [clip(text, _WIDEST_LINE)]
    rows = [""]
    # Breaks come after a word and its punctuation, so that no name is split that would fit a row.
    for piece in re.findall(r"\w*\W*", around(text.strip(), match, columns * _MOST_FOLDS)):
        if rows[-1] and width(rows[-1] + piece.rstrip()) > columns:
            rows.append("")
        for char in piece:
            if char != " " and width(rows[-1] + char) > columns:
                rows.append("")
            rows[-1] += char
    return rows


def _visible(text: str) -> str:
    # Unicode's line and paragraph separators would start a row without a number.
    return re.sub(r"\s", " ", printable(text.expandtabs(4))).rstrip()


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
