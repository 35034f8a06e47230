"""A file's Python syntax tree, and where its nodes, strings and comments are in the text.

Python's own parser has the last word: tree-sitter-python rejects some valid files and accepts some broken ones.
"""

import ast
import io
import re
import tokenize
import warnings
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from bot.kernels.definitions import Unreadable
from bot.kernels.lines import Lines, Span
from bot.kernels.literals import Literal
from bot.kernels.newer_syntax import in_older_syntax

_RUNNERS_PYTHON = (3, 13)
_OPENING = re.compile(r"(\w*)('''|\"\"\"|'|\")")
_COMMENT = re.compile("#.*")


class Syntax:
    """A parsed file, which gives places as offsets in its text."""

    def __init__(self, text: str) -> None:
        """Parses `text`. Raises Unreadable, or RecursionError."""
        self.text = text
        # `ast` counts columns in bytes. In ASCII those are characters.
        self._parsed = text if text.isascii() else re.sub(r"[^\0-\x7f]", "_", text)
        try:
            self.module = self._parse()
        except SyntaxError as error:
            raise Unreadable(f"It is not valid Python{self._place_of(error)}.") from None
        except MemoryError:  # how the parser reports its own depth limit
            raise RecursionError from None

    def start(self, node: ast.stmt | ast.expr) -> int:
        """Where a node starts, past any decorators."""
        return self._lines.start(node.lineno) + node.col_offset

    def span(self, node: ast.stmt | ast.expr) -> Span:
        """Where a node starts and ends, with any decorators."""
        start = self._lines.start(_first_line(node)) + node.col_offset
        return start, self._lines.start(node.end_lineno or node.lineno) + (node.end_col_offset or 0)

    @cached_property
    def literals(self) -> list[Literal]:
        """Every string that is not inside another, in order."""
        runs = sorted(self.span(node) for node in self._string_nodes())
        return [self._literal(*span) for run in runs for span in self._strings_in(*run)]

    def comments(self) -> list[Span]:
        """Where the comments are. A `#` in a string starts none."""
        edges = [0, *(edge for literal in self.literals for edge in literal.span), len(self.text)]
        between_strings = zip(edges[::2], edges[1::2], strict=True)
        return [found.span() for gap in between_strings for found in _COMMENT.finditer(self.text, *gap)]

    def _parse(self) -> ast.Module:
        with warnings.catch_warnings(action="ignore"):
            with suppress(SyntaxError):
                return ast.parse(self._parsed, feature_version=_RUNNERS_PYTHON)
            with suppress(TimeoutError):
                self._parsed = in_older_syntax(self._parsed)
            return ast.parse(self._parsed, feature_version=_RUNNERS_PYTHON)

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self._parsed)

    def _place_of(self, error: SyntaxError) -> str:
        if not error.lineno:
            return ""
        breaks_lost = self.text[: self._lines.start(error.lineno)].count("\n") - (error.lineno - 1)
        return f", at line {error.lineno + breaks_lost:,}"

    def _string_nodes(self) -> Iterator[ast.expr]:
        """The string nodes. Quicker than `ast.walk`, as it skips those whose lines hold no quote."""
        lines = self._parsed.split("\n")
        quoted = [number for number, line in enumerate(lines, 1) if '"' in line or "'" in line]
        stack: list[ast.AST] = [self.module]
        while stack:
            node = stack.pop()
            if isinstance(node, ast.stmt | ast.expr):
                index = bisect_left(quoted, _first_line(node))
                if index == len(quoted) or quoted[index] > (node.end_lineno or node.lineno):
                    continue
            match node:
                case ast.JoinedStr() | ast.Constant(value=str() | bytes()):
                    yield node
                case ast.Name() | ast.Constant():
                    pass
                case _:
                    stack += ast.iter_child_nodes(node)

    def _strings_in(self, start: int, end: int) -> list[Span]:
        """The strings of one node: `ast` joins those that stand side by side."""
        body_start, quote = self._opening(start)
        if self._parsed.find(quote, body_start) == end - len(quote):
            return [(start, end)]
        with warnings.catch_warnings(action="ignore"):
            spans = list(_string_tokens(f"({self._parsed[start:end]})"))
        return [(start + first - 1, start + last - 1) for first, last in spans]

    def _literal(self, start: int, end: int) -> Literal:
        body_start, quote = self._opening(start)
        prefix = self.text[start : body_start - len(quote)]
        return Literal(body_start, self.text[body_start : end - len(quote)], prefix.lower())

    def _opening(self, start: int) -> tuple[int, str]:
        """Where the body of the string at `start` begins, and its quote."""
        found = _OPENING.match(self._parsed, start)
        assert found
        return found.end(), found[2]


def _first_line(node: ast.stmt | ast.expr) -> int:
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    return decorators[0].lineno if decorators else node.lineno


def _string_tokens(code: str) -> Iterator[Span]:
    """The outermost strings. From Python 3.12 an f-string is many tokens, and may hold others."""
    lines = Lines(code)
    start = depth = 0
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        kind = tokenize.tok_name[token.type]
        if depth == 0:
            start = lines.start(token.start[0]) + token.start[1]
        depth += {"FSTRING_START": 1, "FSTRING_END": -1}.get(kind, 0)
        if depth == 0 and kind in ("STRING", "FSTRING_END"):
            yield start, lines.start(token.end[0]) + token.end[1]
