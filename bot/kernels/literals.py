"""A Python string, and the C++ that it may hold."""

import re
from dataclasses import dataclass

from bot.kernels.lines import Span

_CPP = re.compile(r"__global__|__device__|#include|#define |;[ \t]*(?:\n|\\n|//|\Z)|\A\s*\}\s*\Z")
_PYTHON = re.compile(r"\n *def \w+\(")
_ESCAPE = re.compile(r"\\[\\\"'nt]")
_UNESCAPED = {"\\\\": " \\", '\\"': ' "', "\\'": " '", "\\n": " \n", "\\t": "  "}
_FIELD = re.compile(r"\{\{|\}\}|\{[^{}\n]{0,200}\}")
_BLOB = re.compile(r"(?:[!-~]{60,}\s*)+")


@dataclass(frozen=True)
class Literal:
    """One string in a Python file, as it was typed."""

    start: int  # of what is between the quotes
    body: str
    prefix: str

    @property
    def span(self) -> Span:
        return self.start, self.start + len(self.body)

    @property
    def is_python(self) -> bool:
        return bool(_PYTHON.search(self.body))

    @property
    def is_cpp(self) -> bool:
        return bool(_CPP.search(self.body)) and not self.is_python

    @property
    def packed_size(self) -> int:
        """How much of it looks like base64, base85 or escaped bytes."""
        found = _BLOB.match(self.body.lstrip())
        return len(found[0]) if found else 0

    def fields(self) -> list[Span]:
        """Where an f-string holds Python."""
        found = _FIELD.finditer(self.body) if "f" in self.prefix else ()
        return [(self.start + each.start(), self.start + each.end()) for each in found if each[0] not in ("{{", "}}")]

    def as_cpp(self) -> str:
        """Close to what the compiler gets, and exactly as long as `body`."""
        code = self.body if "r" in self.prefix else _ESCAPE.sub(lambda found: _UNESCAPED[found[0]], self.body)
        return _FIELD.sub(_filled, code) if "f" in self.prefix or ") {{\n" in code else code


def _filled(field: re.Match[str]) -> str:
    """A field on a line of its own stands for code, and any other for a value."""
    if field[0] in ("{{", "}}"):
        return f"{field[0][0]} "
    is_alone = field.string[field.end() : field.end() + 1] in "\n"
    return " " * len(field[0]) if is_alone else re.sub(r"\W", "_", field[0])
