"""Searching the live code of some definitions."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, islice
from typing import Self

from bot.kernels.definitions import WORD, Definition, Role

_MOST_MATCHES = 10_000
_LONGEST_ARGUMENTS = 4000
_BRACKET = re.compile(r"[()\[\]{}]")
_PATTERN_PART = re.compile(r"(\\.|\[\^?(?:\\.|[^\]\\])*\]|.)([?*+]|\{[\d,]+\})?")
_PLAIN = re.compile(r"[\w:=<>,;#@ -]|\\\W")


class JoinedCode:
    """Some definitions' code as one text, whose offsets lead back to the file's."""

    def __init__(self, definitions: Iterable[Definition]) -> None:
        self._definitions = list(definitions)
        self._pieces = [piece for each in self._definitions for piece in each.pieces]
        self._starts = [0, *accumulate(len(text) + 1 for _, text in self._pieces)]
        self.text = "\n".join(text for _, text in self._pieces)

    @classmethod
    def of_text(cls, text: str) -> Self:
        """As if `text` were a whole file."""
        return cls([Definition("", Role.DATA, 0, len(text), pieces=[(0, text)])])

    @cached_property
    def _vocabulary(self) -> str:
        """Each of its words once, which is much less to search than the text."""
        return " ".join(set().union(*(each.mentions for each in self._definitions)))

    def in_file(self, offset: int) -> int:
        """The offset in the file of an offset in this text."""
        piece = bisect_right(self._starts, offset) - 1
        return self._pieces[piece][0] + offset - self._starts[piece]

    def find(self, pattern: str) -> Iterator[re.Match[str]]:
        """Matches that start a word. A `\\b` in front would cost `re` its fast search for a literal prefix."""
        word, needed, compiled = _compiled(pattern)
        if word not in self._vocabulary or needed not in self.text:
            return iter(())
        matches = islice(compiled.finditer(self.text), _MOST_MATCHES)
        return (found for found in matches if self.starts_word(found.start()))

    def shows(self, sign: str, around: "JoinedCode | None" = None) -> int | None:
        """Where in the file a sign of catalogue.toml is. What else it needs is sought in `around`, or else here."""
        shown, _, also_needed = sign.partition(" && ")
        found = next(self.find(shown), None)
        if not found or (also_needed and (around or self).shows(also_needed) is None):
            return None
        return self.in_file(found.start("at" if "at" in found.re.groupindex else 0))

    def starts_word(self, offset: int) -> bool:
        return not (offset and ("_" + self.text[offset - 1 : offset + 1]).isidentifier())

    def line_at(self, offset: int) -> str:
        """The line that holds `offset`, or what is near of a very long one."""
        before = self.text[max(0, offset - 300) : offset].rpartition("\n")[2]
        return before + self.text[offset : offset + 300].partition("\n")[0]

    def closing(self, opening: int) -> int:
        """Just past the bracket that closes the one at `opening`, or as far as is looked."""
        depth = 0
        for bracket in _BRACKET.finditer(self.text, opening, opening + _LONGEST_ARGUMENTS):
            depth += 1 if bracket[0] in "([{" else -1
            if depth <= 0:
                return bracket.end()
        return opening + _LONGEST_ARGUMENTS


@lru_cache(maxsize=2048)
def _compiled(pattern: str) -> tuple[str, str, re.Pattern[str]]:
    """The longest word and text that every match holds, which `in` rules out much faster; and the pattern."""
    runs = _plain_runs(pattern)
    return max(WORD.findall(" ".join(runs)), key=len, default=""), max(runs, key=len), re.compile(pattern)


def _plain_runs(pattern: str) -> list[str]:
    runs = [""]
    depth = 0
    for part, repeat in _PATTERN_PART.findall(pattern):
        if part == "|" and depth == 0:
            return [""]
        depth += {"(": 1, ")": -1}.get(part, 0)
        if depth == 0 and not repeat and _PLAIN.fullmatch(part):
            runs[-1] += part[-1]
        else:
            runs.append("")
    return runs
