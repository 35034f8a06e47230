"""Under what conditions a line of host code runs. It goes by indentation, which serves both languages."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from enum import IntEnum

_LINE = re.compile(r"^([ \t]*)(?:\} *)?([^\s){#].*)", re.MULTILINE)
KEYWORDS = ("if", "elif", "else", "case", "switch", "default", "except", "catch")
_BRANCH = re.compile(rf"(?:{'|'.join(KEYWORDS)})\b")
_LAST_RESORT = re.compile(r"else *[:{]|else *$|default *:")
# Such a condition fills a cache or checks that a module was built, and chooses no path.
_SET_UP = re.compile(r"if\b.*(?: is (?:not )?None| not in |nullptr)")
_SIZE = r"(?i:[nm]|size|numel|length|total|(?:n|num)_?(?:el|block)\w*|[\w.]+\.numel\(\))"
_FOR_SMALL = re.compile(rf"if ?\(?(?:{_SIZE} ?<=? ?[\dA-Z]\w*|\w*(?i:blocks) ?== ?1)\)? *(?:[:{{]|$)")


class Path(IntEnum):
    """How sure code is to run. The higher, the less."""

    ALWAYS = 0
    SOMETIMES = 1
    OTHERWISE = 2  # when no earlier branch was taken
    ON_ERROR = 3


@dataclass(frozen=True)
class _Line:
    start: int
    path: Path
    branch_start: int  # of the innermost branch that holds it, or -1
    is_for_small: bool = False  # under a test like `if n < 1024`


class Branches:
    """The branches of one function."""

    def __init__(self, code: str) -> None:
        self._lines = [_Line(0, Path.ALWAYS, -1)]
        self.early_returns: list[tuple[int, int]] = []  # from a branch's start to the end of its `return` line
        open_branches: list[tuple[int, _Line]] = []
        for line in _LINE.finditer(code):
            indent, text = len(line[1]), line[2]
            while open_branches and open_branches[-1][0] >= indent:
                open_branches.pop()
            outer = open_branches[-1][1] if open_branches else self._lines[0]
            own = outer
            if _BRANCH.match(text):
                is_for_small = outer.is_for_small or bool(_FOR_SMALL.match(text))
                own = _Line(line.start(), max(outer.path, _path_of(text)), line.start(), is_for_small)
                open_branches.append((indent, own))
            if own.branch_start != self._lines[-1].branch_start:
                self._lines.append(_Line(line.start(), own.path, own.branch_start, own.is_for_small))
            if own.branch_start >= 0 and "return" in text:
                self.early_returns.append((own.branch_start, line.end()))

    def path_at(self, offset: int) -> Path:
        return self._line_at(offset).path

    def is_for_small(self, offset: int) -> bool:
        """Whether only inputs under some size get there."""
        return self._line_at(offset).is_for_small

    def _line_at(self, offset: int) -> _Line:
        return self._lines[bisect_right(self._lines, offset, key=lambda line: line.start) - 1]


def _path_of(header: str) -> Path:
    if header.startswith(("except", "catch")):
        return Path.ON_ERROR
    if _LAST_RESORT.match(header):
        return Path.OTHERWISE
    return Path.ALWAYS if _SET_UP.match(header) else Path.SOMETIMES
