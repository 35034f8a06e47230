"""Unified diffs in bounded time and memory. difflib alone can take minutes on two 1 MB files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from io import BytesIO
from typing import Any

from rapidfuzz.distance import Indel, Levenshtein, Postfix, Prefix

# Limits on (differing lines of one file) × (those of the other).
_SHORTEST_DIFF_LIMIT = 10_000**2  # the shortest diff takes a bit of memory for each pair
_ALIGNMENT_LIMIT = 50_000**2  # past this, the differing middle is replaced as one block


@dataclass(frozen=True)
class Diff:
    patch: bytes
    added: int
    removed: int


def unified_diff(old: bytes, new: bytes, old_name: str, new_name: str) -> Diff:
    """A patch that turns `old` into `new`, byte for byte."""
    before, after = BytesIO(old).readlines(), BytesIO(new).readlines()
    lines: list[bytes] = []
    for hunk in _Matcher(None, before, after, autojunk=False).get_grouped_opcodes():
        old_range, new_range = _range(hunk[0][1], hunk[-1][2]), _range(hunk[0][3], hunk[-1][4])
        lines.append(f"@@ -{old_range} +{new_range} @@\n".encode())
        for tag, old_start, old_end, new_start, new_end in hunk:
            lines += _marked(b" " if tag == "equal" else b"-", before[old_start:old_end])
            if tag != "equal":
                lines += _marked(b"+", after[new_start:new_end])
    header = f"--- {old_name}\n+++ {new_name}\n".encode() if lines else b""
    added, removed = (sum(line.startswith(sign) for line in lines) for sign in (b"+", b"-"))
    return Diff(header + b"".join(lines), added, removed)


class _Matcher(SequenceMatcher[bytes]):
    """difflib's grouping into hunks, over rapidfuzz's alignment."""

    a: Sequence[bytes]
    b: Sequence[bytes]

    def get_matching_blocks(self) -> list[Any]:
        numbers: dict[bytes, int] = {}
        old, new = ([numbers.setdefault(line, len(numbers)) for line in lines] for lines in (self.a, self.b))
        head = Prefix.similarity(old, new)
        tail = Postfix.similarity(old[head:], new[head:])
        pairs = (len(old) - head - tail) * (len(new) - head - tail)
        if pairs > _ALIGNMENT_LIMIT:
            return [(0, 0, head), (len(old) - tail, len(new) - tail, tail), (len(old), len(new), 0)]
        align = Indel.editops if pairs <= _SHORTEST_DIFF_LIMIT else Levenshtein.editops
        return [(block.a, block.b, block.size) for block in align(old, new).as_matching_blocks()]


def _range(start: int, end: int) -> str:
    return f"{start + 1 if end > start else start},{end - start}"


def _marked(sign: bytes, lines: Sequence[bytes]) -> Iterator[bytes]:
    for line in lines:
        yield sign + (line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n")
