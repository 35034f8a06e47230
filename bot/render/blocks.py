"""Tables, code blocks and file names that no text can break out of."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from tabulate import DataRow, TableFormat, tabulate

from bot.core.text import ELLIPSIS, ZERO_WIDTH_SPACE, clip, length, one_line, printable, width

COLUMNS = 40  # what a phone shows of a code block without wrapping
_ROOMY_COLUMNS = 36  # a table this narrow even with two spaces between columns gets them
_NARROW_COLUMNS, _NAME_LETTERS = 30, 12  # what a 360 px screen shows, and how much of a name belongs there
_SNIPPET_COLUMNS = 100
_LANGUAGES = {".py": "py", ".cu": "cpp", ".cuh": "cpp", ".cpp": "cpp", ".h": "cpp", ".hip": "cpp", ".txt": ""}


def table(heading: Sequence[str], rows: Iterable[Sequence[str]], after: int = 0) -> str:
    """Numbers to the right, one column of anyone's text, cut to fit, and then `after` more columns of numbers.

    Empty columns take no space.
    """
    return _table((tuple(heading), *map(tuple, rows)), after)


def shows_names(columns: Iterable[Sequence[str]], names: Iterable[str], gap: int = 1) -> bool:
    """Whether a narrow phone still shows enough of each name behind these columns."""
    return _span(columns, gap) + min(max(map(width, names)), _NAME_LETTERS) <= _NARROW_COLUMNS


@lru_cache(maxsize=2048)
def _table(rows: tuple[tuple[str, ...], ...], after: int) -> str:
    columns = list(zip(*rows, strict=True))
    *before, names = columns[: len(columns) - after]
    behind = columns[len(columns) - after :]
    texts = [one_line(name[:200]).replace("`", "'") for name in names]
    longest = max(map(width, texts))
    gap = 2 if _span(before + behind, 2) + longest <= _ROOMY_COLUMNS and shows_names(before, texts, 2) else 1
    room = min(max(COLUMNS - _span(before + behind, gap), 1), longest)
    cells, start = (clip(text, room) for text in texts), _span(before, gap)
    lefts, rights = (_aligned(side, gap, len(rows)) for side in (before, behind))
    lines = (
        f"{left.ljust(start)}{cell}{' ' * (room - width(cell) + gap)}{right}"
        for left, cell, right in zip(lefts, cells, rights, strict=True)
    )
    return "```\n" + "\n".join(clip(line.rstrip(), COLUMNS) for line in lines) + "\n```"


def _span(columns: Iterable[Sequence[str]], gap: int) -> int:
    return sum(max(map(len, column)) + gap for column in columns if any(column))


def _aligned(columns: Iterable[Sequence[str]], gap: int, height: int) -> list[str]:
    if not (filled := [column for column in columns if any(column)]):
        return [""] * height
    # The heading goes in as a row, or tabulate would pad it. Names stay out of it, since it would look for colour
    # codes and numbers in them.
    row = DataRow("", " " * gap, "")
    layout = TableFormat(None, None, None, None, row, row, padding=0, with_header_hide=None)
    rows = zip(*filled, strict=True)
    text = tabulate(rows, tablefmt=layout, stralign="right", disable_numparse=True, preserve_whitespace=True)
    return text.split("\n")


def snippet(source: bytes, language: str, most_lines: int, room: int) -> str:
    """The first lines of a file in a code block of at most `room` characters, or nothing."""
    lines = re.split(r"\r\n|\r|\n", source[:65536].decode(errors="replace").strip("\r\n"))
    kept: list[str] = []
    room -= len(f"```{language}\n{ELLIPSIS}\n```")
    for line in lines[:most_lines]:
        shown = clip(printable(line[: _SNIPPET_COLUMNS * 2].expandtabs(4)), _SNIPPET_COLUMNS)
        # A backslash escapes nothing in a code block.
        shown = shown.replace("`", "`" + ZERO_WIDTH_SPACE)
        if (room := room - length(shown) - 1) < 0:
            break
        kept.append(shown)
    if not "".join(kept).strip():
        return ""
    return "\n".join((f"```{language}", *kept, *([ELLIPSIS] if len(kept) < len(lines) else []), "```"))


def safe_stem(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]+", "-", text[:200])[:40].strip("-_") or "file"


def safe_file_name(prefix: str, given: str) -> str:
    """Our prefix first, so that no name can be a path, a hidden file or a SPOILER_."""
    path = PurePosixPath(given.replace("\\", "/"))
    suffix = path.suffix.lower()
    return f"{prefix}-{safe_stem(path.stem)}{suffix if suffix in _LANGUAGES else '.txt'}"


def language_of(file_name: str) -> str:
    return _LANGUAGES.get(PurePosixPath(file_name).suffix, "")
