"""Tables, code blocks and file names that no text can break out of."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from tabulate import DataRow, TableFormat, tabulate

from bot.core.text import ELLIPSIS, ZERO_WIDTH_SPACE, clip, length, one_line, printable, width

COLUMNS = 32  # what a 390 px phone shows of a code block without wrapping
_NARROW_COLUMNS, _NAME_LETTERS = 30, 12  # what a 360 px screen shows, and how much of a name belongs there
PLAIN_TEXT = "txt"  # an excerpt always names a language, and a table never does
_SNIPPET_COLUMNS = 100
_NAMESAKE = re.compile(r"(.+)( \(\w{1,4}\))")  # as `distinct_names` writes one
_LANGUAGES = {".py": "py", ".cu": "cpp", ".cuh": "cpp", ".cpp": "cpp", ".h": "cpp", ".hip": "cpp", ".txt": ""}


def table(
    heading: Sequence[str],
    rows: Iterable[Sequence[str]],
    after: int = 0,
    *,
    gap: int | None = None,
    widest_name: int = COLUMNS,
) -> str:
    """A code block with columns of numbers, one of anyone's text, and then `after` more of numbers.

    The text is cut to fit a phone, and to `widest_name`. Empty columns take no space.
    `gap` is the space between columns: by default two where there is room, and else one.
    """
    return _table((tuple(heading), *map(tuple, rows)), after, gap, widest_name)


def room_for_names(columns: Iterable[Sequence[str]], gap: int = 1) -> int:
    """How wide a table's text can be beside these columns of numbers."""
    return COLUMNS - _span(columns, gap)


def _shows_names(columns: Iterable[Sequence[str]], names: Iterable[str], gap: int) -> bool:
    """Whether a narrow phone still shows enough of each name behind these columns."""
    enough = min(max(map(width, names)), _NAME_LETTERS)
    return _span(columns, gap) + enough <= _NARROW_COLUMNS


@lru_cache(maxsize=2048)
def _table(rows: tuple[tuple[str, ...], ...], after: int, gap: int | None, widest_name: int) -> str:
    columns = list(zip(*rows, strict=True))
    name_index = len(columns) - after - 1
    before = columns[:name_index]
    behind = columns[name_index + 1 :]
    names = [one_line(name[:200]).replace("`", "'") for name in columns[name_index]]
    if gap is None:
        is_roomy = _span(before + behind, 2) + max(map(width, names)) <= COLUMNS
        gap = 2 if is_roomy and _shows_names(before, names, 2) else 1

    room = max(min(room_for_names(before + behind, gap), widest_name), 1)
    names = [_clip_name(name, room) for name in names]
    name_start = _span(before, gap)
    name_span = max(map(width, names)) + gap
    lefts = _aligned(before, gap, len(rows))
    rights = _aligned(behind, gap, len(rows))
    lines = ["```"]
    for left, name, right in zip(lefts, names, rights, strict=True):
        padding = " " * (name_span - width(name))
        line = f"{left.ljust(name_start)}{name}{padding}{right}".rstrip()
        lines.append(clip(line, COLUMNS) if width(line) > COLUMNS else line)
    return "\n".join((*lines, "```"))


def _clip_name(name: str, room: int) -> str:
    """Cuts a name short, but not the end that tells it from a namesake."""
    namesake = _NAMESAKE.fullmatch(name)
    if namesake and room > width(namesake[2]) + 1:
        return clip(namesake[1], room - width(namesake[2])) + namesake[2]
    return clip(name, room)


def _span(columns: Iterable[Sequence[str]], gap: int) -> int:
    """The width of these columns, each with the gap beside it."""
    return sum(max(map(len, column)) + gap for column in columns if any(column))


def _aligned(columns: Iterable[Sequence[str]], gap: int, height: int) -> list[str]:
    """The lines of these columns, with each cell to the right."""
    filled = [column for column in columns if any(column)]
    if not filled:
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
    language = language or PLAIN_TEXT
    room -= len(f"```{language}\n{ELLIPSIS}\n```")
    for line in lines[:most_lines]:
        shown = clip(printable(line[: _SNIPPET_COLUMNS * 2].expandtabs(4)), _SNIPPET_COLUMNS)
        # A backslash escapes nothing in a code block.
        shown = shown.replace("`", "`" + ZERO_WIDTH_SPACE)
        room -= length(shown) + 1
        if room < 0:
            break
        kept.append(shown)
    if not "".join(kept).strip():
        return ""
    if len(kept) < len(lines):
        kept.append(ELLIPSIS)
    return "\n".join((f"```{language}", *kept, "```"))


def safe_stem(text: str) -> str:
    """Anyone's text as part of a file name: short, never empty, and only letters, digits, `_` and `-`."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", text[:200])[:40].strip("-_") or "file"


def safe_file_name(prefix: str, given: str) -> str:
    """A name for an attachment. Our prefix comes first, so that it is no path, hidden file or SPOILER_."""
    path = PurePosixPath(given.replace("\\", "/"))
    suffix = path.suffix.lower()
    return f"{prefix}-{safe_stem(path.stem)}{suffix if suffix in _LANGUAGES else '.txt'}"


def language_of(file_name: str) -> str:
    """How Discord is to colour this file in a code block. Empty for plain text."""
    return _LANGUAGES.get(PurePosixPath(file_name).suffix, "")
