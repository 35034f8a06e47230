"""A file as numbered lines, and as text with parts blanked out so that every offset still holds."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from bot.core.text import ELLIPSIS

COLUMNS = 90

Span = tuple[int, int]


def source_text(source: bytes) -> str:
    """A file's bytes as text, with every line ending as Python reads it."""
    text = source.decode("utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def source_lines(source: bytes) -> list[str]:
    """A file's lines. Line n of an analysis is item n − 1."""
    text = source_text(source)
    return text.removesuffix("\n").split("\n") if text else []


def count_lines(source: bytes) -> int:
    """How many lines a file has, without decoding it."""
    endings = source.count(b"\n")
    if b"\r" in source:
        endings += source.count(b"\r") - source.count(b"\r\n")
    if source and not source.endswith((b"\r", b"\n")):
        return endings + 1
    return endings


def clip_around(line: str, column: int, columns: int = COLUMNS) -> str:
    """At most `columns` characters of `line`, with what starts at `column` in view."""
    if len(line) > columns and column > columns * 2 // 3:
        line = ELLIPSIS + line[column - columns // 3 :]
    return line if len(line) <= columns else line[: columns - 1] + ELLIPSIS


def blanked(text: str, spans: Iterable[Span]) -> str:
    """Spaces in place of the spans, which may overlap. Line breaks stay."""
    parts = []
    done = 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            spaces = [" " * len(line) for line in text[start:end].split("\n")]
            parts += [text[done:start], "\n".join(spaces)]
            done = end
    return "".join([*parts, text[done:]])


class Lines:
    """Converts between offsets in a text and its line numbers, which count from 1."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = [0, *accumulate([len(line) + 1 for line in text.split("\n")])]

    def start(self, number: int) -> int:
        return self._starts[number - 1]

    def number_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def quote(self, offset: int) -> str:
        """The line that holds `offset`, without its indent and clipped around that place."""
        number = self.number_at(offset)
        line = self._text[self.start(number) : self.start(number + 1) - 1]
        indent = len(line) - len(line.lstrip())
        return clip_around(line.strip(), offset - self.start(number) - indent)
