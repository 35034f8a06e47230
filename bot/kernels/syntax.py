"""A file's Python syntax tree, and where its nodes, strings and comments are in the text.

Python's own parser has the last word: tree-sitter-python rejects some valid files and accepts some broken ones.
"""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

from bot.kernels.definitions import Unreadable
from bot.kernels.lines import Lines, Span
from bot.kernels.literals import Literal
from bot.kernels.newer_syntax import in_older_syntax
from bot.kernels.reuse import reused

_RUNNERS_PYTHON = (3, 13)
_STRING_OR_COMMENT = re.compile(
    r"""\#.*
      | \"\"\" [^"\\]* (?:(?:\\[\s\S]|"(?!"")) [^"\\]*)* \"\"\"
      | \'\'\' [^'\\]* (?:(?:\\[\s\S]|'(?!\'\')) [^'\\]*)* \'\'\'
      | " [^"\\\n]* (?:\\[\s\S] [^"\\\n]*)* "?
      | ' [^'\\\n]* (?:\\[\s\S] [^'\\\n]*)* '?""",
    re.VERBOSE,
)
_PREFIX = re.compile(r"\b[rRbBfFuU]{1,2}\Z")
_DEFINITION = re.compile(r"\n(@|def |class )")


class ParsedSection:
    """Some top-level statements that were parsed by themselves. It gives their places as offsets in the file."""

    def __init__(self, text: str, offset: int) -> None:
        """Raises SyntaxError."""
        self.body, self._lines = _parse(text)
        self._offset = offset

    def start(self, node: ast.stmt | ast.expr) -> int:
        """Where a node starts, past any decorators."""
        return self._at(node.lineno, node.col_offset)

    def span(self, node: ast.stmt | ast.expr) -> Span:
        """Where a node starts and ends, with any decorators."""
        start = self._at(_first_line(node), node.col_offset)
        return start, self._at(node.end_lineno or node.lineno, node.end_col_offset or 0)

    def _at(self, line: int, column: int) -> int:
        return self._offset + self._lines.start(line) + column


class Syntax:
    """A parsed file: its statements, strings and comments."""

    def __init__(self, text: str) -> None:
        """Parses `text`. Raises Unreadable, or RecursionError."""
        self.text = text
        # `ast` counts columns in bytes. In ASCII those are characters.
        self._parsed = text if text.isascii() else re.sub(r"[^\0-\x7f]", "_", text)
        try:
            self.sections = self._sections()
        except SyntaxError as error:
            raise Unreadable(f"It is not valid Python{self._place_of(error)}.") from None
        except MemoryError:  # how the parser reports its own depth limit
            raise RecursionError from None

    @cached_property
    def literals(self) -> list[Literal]:
        """Every string that is not inside another, in order."""
        return [self._literal(token) for token in self._tokens if token[0][0] != "#"]

    def comments(self) -> list[Span]:
        """Where the comments are. A `#` in a string starts none."""
        return [token.span() for token in self._tokens if token[0][0] == "#"]

    def _sections(self) -> list[ParsedSection]:
        """One for each definition, so that an edit leaves the others as they were.

        A cut in the wrong place, as in a string, leaves a section that is not valid. The file is then parsed whole.
        """
        edges = [0, *_definition_starts(self._parsed), len(self._parsed)]
        with warnings.catch_warnings(action="ignore"):
            with suppress(SyntaxError):
                return [ParsedSection(self._parsed[start:end], start) for start, end in pairwise(edges)]
            with suppress(SyntaxError):
                return [ParsedSection(self._parsed, 0)]
            with suppress(TimeoutError):
                self._parsed = in_older_syntax(self._parsed)
            return [ParsedSection(self._parsed, 0)]

    def _place_of(self, error: SyntaxError) -> str:
        if not error.lineno:
            return ""
        breaks_lost = self.text[: Lines(self._parsed).start(error.lineno)].count("\n") - (error.lineno - 1)
        return f", at line {error.lineno + breaks_lost:,}"

    @cached_property
    def _tokens(self) -> list[re.Match[str]]:
        """The strings and comments. The file is known to be valid, so a pattern finds them, and faster than a walk."""
        tokens = list(_STRING_OR_COMMENT.finditer(self._parsed))
        if any(self._ends_inside_field(token) for token in tokens if token[0][0] != "#"):
            with suppress(TimeoutError):
                return list(_STRING_OR_COMMENT.finditer(in_older_syntax(self._parsed)))
        return tokens

    def _ends_inside_field(self, token: re.Match[str]) -> bool:
        """From Python 3.12, an f-string's field may hold the string's own quote, or a line break."""
        if "f" not in self._prefix(token):
            return False
        fields = token[0].replace("{{", "")
        return fields.rfind("{") > fields.rfind("}") or fields.count("{") > fields.count("}")

    def _literal(self, token: re.Match[str]) -> Literal:
        quotes = 3 if token[0].startswith(('"""', "'''")) else 1
        start, end = token.start() + quotes, token.end() - quotes
        return Literal(start, self.text[start:end], self._prefix(token))

    def _prefix(self, token: re.Match[str]) -> str:
        found = _PREFIX.search(self._parsed, max(0, token.start() - 2), token.start())
        return found[0].lower() if found else ""


@reused
def _parse(text: str) -> tuple[list[ast.stmt], Lines]:
    return ast.parse(text, feature_version=_RUNNERS_PYTHON).body, Lines(text)


def _definition_starts(text: str) -> Iterator[int]:
    """Where top-level functions and classes seem to start, with their decorators."""
    is_decorated = text.startswith("@")
    for found in _DEFINITION.finditer(text):
        if not is_decorated:
            yield found.start(1)
        is_decorated = found[1] == "@"


def _first_line(node: ast.stmt | ast.expr) -> int:
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    return decorators[0].lineno if decorators else node.lineno
