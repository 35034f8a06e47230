"""What the author wrote about a file at its top."""

import re
from collections.abc import Iterator
from textwrap import dedent

from bot.core.text import ELLIPSIS
from bot.kernels.model import Notes

MOST_CHARACTERS = 1200
MOST_LINES = 24
_FEWEST_WORDS = 5  # fewer are a title, or a label on the imports
_HEADER_SIZE = 20_000

_PART = re.compile(
    r"""(?P<comment>(?:[ \t]*(?:\#(?!include|define|pragma)|//).*(?:\n|\Z))+)
      | [rRuU]?(?P<quote>\"\"\"|''')(?P<quoted>[\s\S]*?)(?P=quote)
      | /\*(?P<starred>[\s\S]*?)\*/
      | (?P<imports>(?:from\ [\w.]+\ import\ \([^)]*\)|import\ |from\ |\#include|os\.environ).*)
      | [ \t]*\n""",
    re.VERBOSE,
)
_MARKER = re.compile(r"^[ \t]*(?:#+|//+|\*(?= |$))", re.MULTILINE)
_DIRECTIVE = re.compile(r"\s*(?:!|-\*-|(?:coding|type|ruff|fmt|pylint|mypy|flake8|pyright|isort):|noqa|POPCORN\b)")
_LICENCE = re.compile(
    r"(?i)copyright|SPDX-|licen[sc]ed? (?:under|at|for)|the licen[sc]e|redistribution|permission is hereby"
    r"|permission notice|software is provided|neither the name|apache\.org/licenses|MIT licen[sc]e"
)
_TEMPLATE = re.compile(
    r"(?i)this is a submission template|popcorn.cli|you can automatically route|tutorial on submitting"
    r"|this script (?:is|provides) a template|^\W*do not change this"
    r"|this file (?:was|is) auto-?generated|^\W*(?:kernel )?configuration parameters"
)
_CODE = re.compile(r"\s*(?:import \w|from [\w.]+ import|def \w+\(|@\w+\.|[\w.\[\]\"']+ = \S+$|__global__)")
_RULE = re.compile(r"[=\-*#~_─━═]{4,}")


def notes_of(text: str) -> Notes | None:
    """The comments and docstring before the first code but for imports, less what is not the author's own prose."""
    paragraphs = [each for each in _paragraphs(text) if _is_prose(each[1])]
    lines = "\n\n".join(paragraph for _, paragraph in paragraphs).split("\n")
    if len(re.findall(r"\w+", " ".join(lines))) < _FEWEST_WORDS:
        return None
    shown = "\n".join(lines[:MOST_LINES]).rstrip()
    if len(shown) > MOST_CHARACTERS or len(lines) > MOST_LINES:
        shown = shown[: MOST_CHARACTERS - 1] + ELLIPSIS
    return Notes(shown, line=paragraphs[0][0])


def _paragraphs(text: str) -> Iterator[tuple[int, str]]:
    """The header's paragraphs, each with its first line's number."""
    for offset, block in _blocks(text):
        first = text.count("\n", 0, offset) + 1
        lines = ("" if _DIRECTIVE.match(line) else _RULE.sub("", line).rstrip() for line in block.split("\n"))
        cleaned = "\n".join(lines)
        for paragraph in re.finditer(r".+(?:\n.+)*", cleaned):
            yield first + cleaned.count("\n", 0, paragraph.start()), dedent(paragraph[0])


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    is_past_imports = False
    part = _PART.match(text, 0, _HEADER_SIZE)
    while part:
        is_past_imports = is_past_imports or bool(part["imports"])
        if part["quoted"]:
            yield part.start(), part["quoted"]
        elif part["comment"] or part["starred"]:
            block = _MARKER.sub("", part["comment"] or part["starred"])
            # After the imports, a short comment is about the next statement.
            if not is_past_imports or len(_RULE.sub("", block).split()) >= 25:
                yield part.start(), block
        part = _PART.match(text, part.end(), _HEADER_SIZE)


def _is_prose(paragraph: str) -> bool:
    lines = paragraph.split("\n")
    is_code = sum(bool(_CODE.match(line)) for line in lines) * 2 >= len(lines)
    return not (is_code or _LICENCE.search(paragraph) or _TEMPLATE.search(paragraph))
