"""An organiser's description as Discord markdown.

Code spans, fences, tables, bullets and bold words are kept. Anything else, such as a mention or a masked link, is text.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from textwrap import dedent

from tabulate import tabulate

from bot.core.text import ELLIPSIS, ZERO_WIDTH_SPACE, escaped, length, printable

_FENCE = re.compile(r"^ *```[^`\n]*\n(.*?)(?:^ *```+$|\Z)", re.DOTALL | re.MULTILINE)
_INLINE = re.compile(r"(?<!`)(`{1,3})(?P<code>[^`]+)\1(?!`)|(?<!\S)\*\*(?P<bold>\w[\w ]*\w:?)\*\*(?![\w*])")
_BULLET = re.compile(r"( *)[-*+] +(?=\S)")
# Columns set apart by several spaces, which two after a full stop are not, or a row of numbers.
_ALIGNED = re.compile(r".*[^\s.!?:>] {2,}\S|.*: {3,}\S| *(?:[\d.]+ +){2,}[\d.]+$")
_PIPE_RULE = re.compile(r"[|: ]*-[-|: ]*")
_LEAST_CUT = 40  # less of a line than this is not worth showing


@dataclass(frozen=True)
class _Block:
    lines: Sequence[str]
    is_code: bool

    def markdown(self) -> str:
        if not self.is_code:
            return "\n".join(map(_line, self.lines))
        # A backslash escapes nothing in a code block.
        code = dedent("\n".join(self.lines)).strip("\n").replace("`", "`" + ZERO_WIDTH_SPACE)
        return f"```\n{code}\n```" if code else ""

    def start(self, room: int) -> str:
        """As many whole lines as fit, or else the start of the first."""
        first = self.lines[0]
        by_lines = (self.lines[:count] for count in range(1, len(self.lines)))
        by_characters = ([first[:count]] for count in range(_LEAST_CUT, len(first), _LEAST_CUT))
        longest = ""
        for lines in (*by_characters, *by_lines):
            text = _Block(lines, self.is_code).markdown()
            if length(text) > room:
                break
            longest = text
        return longest


def prose(text: str, room: int) -> tuple[str, bool]:
    """Markdown of at most `room` characters, and whether that is all of the text."""
    kept: list[str] = []
    read = text[: room * 2]
    room -= len(f"\n{ELLIPSIS}")
    is_whole = read == text
    for block in _blocks(read):
        markdown = block.markdown()
        if length(markdown) > room:
            kept.append(block.start(room))
            is_whole = False
            break
        kept.append(markdown)
        room -= length(markdown) + 1
    markdown = "\n".join(kept).strip("\n")
    if not is_whole:
        markdown += f"\n{ELLIPSIS}"
    return markdown, is_whole


def _blocks(text: str) -> Iterator[_Block]:
    lines = (printable(line.expandtabs(4)).rstrip() for line in text.splitlines())
    parts = _FENCE.split(re.sub(r"\n{3,}", "\n\n", "\n".join(lines)))
    for index, part in enumerate(parts):
        if index % 2:
            yield _Block(part.split("\n"), is_code=True)
        elif part.strip("\n"):
            yield from _unfenced(part.strip("\n").split("\n"))


def _unfenced(lines: Sequence[str]) -> Iterator[_Block]:
    for is_piped, group in groupby(lines, key=lambda line: line.lstrip().startswith("|")):
        run = list(group)
        if is_piped and len(run) > 1:
            yield _Block(_pipe_table(run), is_code=True)
            continue
        for is_aligned, pairs in groupby(zip(_in_columns(run), run, strict=True), key=lambda pair: pair[0]):
            alike = [line for _, line in pairs]
            if is_aligned and len(alike) > 1:
                yield _Block(alike, is_code=True)
            else:
                yield from (_Block([line], is_code=False) for line in alike)


def _in_columns(lines: Sequence[str]) -> Iterator[bool]:
    """For each line, whether it is a row of a table that is laid out with spaces.

    The widest row has no run of spaces, and is known by being indented like the row above.
    """
    above = ""
    for line in lines:
        is_aligned = bool(_ALIGNED.match(line)) or (bool(above) and _indent(line) == above)
        above = _indent(line) if is_aligned else ""
        yield is_aligned


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" "))]


def _pipe_table(lines: Sequence[str]) -> list[str]:
    rows = [line.strip().strip("|").split("|") for line in lines if not _PIPE_RULE.fullmatch(line)]
    return tabulate(rows, tablefmt="plain", stralign="right", disable_numparse=True).split("\n")


def _line(line: str) -> str:
    bullet = _BULLET.match(line)
    if bullet is None:
        # Markdown drops ordinary spaces at the start of a line, except to nest a list.
        return "\u00a0" * len(_indent(line)) + _inline(line.lstrip())
    is_nested = len(bullet[1]) > 1
    marker = "  - " if is_nested else "- "
    return marker + _inline(line[bullet.end() :].lstrip())


def _inline(line: str) -> str:
    """Keeps code spans and bold words, and escapes the rest."""
    parts = []
    done = 0
    for markup in _INLINE.finditer(line):
        parts.append(escaped(line[done : markup.start()]))
        parts.append(f"`{markup['code']}`" if markup["code"] else f"**{escaped(markup['bold'])}**")
        done = markup.end()
    return "".join((*parts, escaped(line[done:])))
