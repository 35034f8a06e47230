"""Tables, code blocks and file names that no text can break out of."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from tabulate import DataRow, TableFormat, tabulate

from bot.core.text import ELLIPSIS, ZERO_WIDTH_SPACE, clip, length, one_line, plain, printable, width

COLUMNS = 40  # what a phone shows of a code block without wrapping
_ROOMY_COLUMNS = 36  # a table this narrow even with two spaces between columns gets them
_SNIPPET_COLUMNS = 100
_LANGUAGES = {".py": "py", ".cu": "cpp", ".cuh": "cpp", ".cpp": "cpp", ".h": "cpp", ".hip": "cpp", ".txt": ""}


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Numbers to the right, then one column of anyone's text, cut to fit. Empty columns take no space."""
    return _table((tuple(heading), *map(tuple, rows)))


@lru_cache(maxsize=2048)
def _table(rows: tuple[tuple[str, ...], ...]) -> str:
    *columns, names = zip(*rows, strict=True)
    columns = [column for column in columns if any(column)]
    texts = [one_line(name[:200]).replace("`", "'") for name in names]
    used = sum(max(map(len, column)) for column in columns)
    gap = "  " if used + 2 * len(columns) + max(map(width, texts)) <= _ROOMY_COLUMNS else " "
    used += len(gap) * len(columns)
    # The heading goes in as a row, or tabulate would pad it. The last column needs no aligning, and
    # tabulate would look for colour codes and numbers in it.
    row = DataRow("", gap, "")
    layout = TableFormat(None, None, None, None, row, row, padding=0, with_header_hide=None)
    numbers = tabulate(zip(*columns, strict=True), tablefmt=layout, stralign="right", disable_numparse=True)
    lines = (
        clip(f"{line.ljust(used)}{clip(text, max(COLUMNS - used, 1))}".rstrip(), COLUMNS)
        for line, text in zip(numbers.split("\n"), texts, strict=True)
    )
    return "```\n" + "\n".join(lines) + "\n```"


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


def prose(text: str, room: int) -> tuple[str, bool]:
    """Text that shows as typed, in at most `room` characters, and whether that is all of it."""
    text = re.sub(r"\n\s*\n", "\n\n", text.strip())
    escaped = "\n".join(_indented(line, room * 3) for line in text[: room + 1].expandtabs(4).split("\n"))
    if len(text) <= room and length(escaped) <= room:
        return escaped, True
    while length(escaped) >= room:
        escaped = escaped[:-1]
    return escaped.rstrip("\\") + ELLIPSIS, False


def _indented(line: str, limit: int) -> str:
    """Descriptions hold code, and markdown drops ordinary spaces at the start of a line."""
    return "\u00a0" * (len(line) - len(line.lstrip(" "))) + plain(line, limit)


def safe_stem(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]+", "-", text[:200])[:40].strip("-_") or "file"


def safe_file_name(prefix: str, given: str) -> str:
    """Our prefix first, so that no name can be a path, a hidden file or a SPOILER_."""
    path = PurePosixPath(given.replace("\\", "/"))
    suffix = path.suffix.lower()
    return f"{prefix}-{safe_stem(path.stem)}{suffix if suffix in _LANGUAGES else '.txt'}"


def language_of(file_name: str) -> str:
    return _LANGUAGES.get(PurePosixPath(file_name).suffix, "")
