"""Unified diffs in bounded time and memory. difflib alone can take minutes on two 1 MB files."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from io import BytesIO
from itertools import pairwise
from typing import Any

from rapidfuzz.distance import Indel, Levenshtein, Postfix, Prefix

from bot.core.errors import Mistake

MOST_BYTES, MOST_LINES = 2_000_000, 100_000  # of each file

# Limits on (differing lines of one file) × (those of the other).
_SHORTEST_DIFF_LIMIT = 10_000**2  # the shortest diff takes a bit of memory for each pair
_ALIGNMENT_LIMIT = 30_000**2  # past this, only a diff of few edits is looked for
_FEW_EDITS = 2_000

Opcode = tuple[str, int, int, int, int]
_Block = tuple[int, int, int]  # where a run of equal lines starts in each file, and its length


@dataclass(frozen=True)
class Diff:
    """A patch, and how many lines it adds and removes."""

    patch: bytes
    added: int
    removed: int
    line_endings: str = ""  # such as "LF → CRLF", if the files differ so. The patch leaves that out


def check_diff_size(*files: bytes) -> None:
    """Raises a Mistake for a file that is too large to compare.

    It is cheap, so that a file can be refused before it is sent to the worker.
    """
    if any(map(_is_too_large, files)):
        raise Mistake(
            f"Files are compared up to {MOST_BYTES // 10**6} MB and {MOST_LINES:,} lines, "
            "and one of these is larger. Get each with `/code`."
        )


def _is_too_large(file: bytes) -> bool:
    return len(file) > MOST_BYTES or max(file.count(b"\n"), file.count(b"\r")) > MOST_LINES


def unified_diff(old: bytes, new: bytes, old_name: str, new_name: str) -> Diff:
    """A patch that turns `old` into `new`, byte for byte, but for keeping the old line endings."""
    check_diff_size(old, new)
    before, after = BytesIO(old).readlines(), BytesIO(new).readlines()
    before_in_lf = [line.replace(b"\r\n", b"\n") for line in before]
    after_in_lf = [line.replace(b"\r\n", b"\n") for line in after]
    old_style, new_style = _line_endings(old), _line_endings(new)
    if old_style != new_style:
        if old_style == "LF":
            after = after_in_lf
        elif old_style == "CRLF":
            after = [line.replace(b"\n", b"\r\n") for line in after_in_lf]

    lines: list[bytes] = []
    for hunk in grouped_changes(before_in_lf, after_in_lf, context=3):
        lines += _hunk_lines(hunk, before, after)
    header = f"--- {old_name}\n+++ {new_name}\n".encode() if lines else b""

    only_endings_differ = old != new and not lines
    is_restyled = old_style and new_style and (old_style != new_style or only_endings_differ)
    return Diff(
        patch=header + b"".join(lines),
        added=sum(line.startswith(b"+") for line in lines),
        removed=sum(line.startswith(b"-") for line in lines),
        line_endings=f"{old_style} → {new_style}" if is_restyled else "",
    )


def _hunk_lines(hunk: list[Opcode], before: list[bytes], after: list[bytes]) -> Iterator[bytes]:
    _, old_start, _, new_start, _ = hunk[0]
    _, _, old_end, _, new_end = hunk[-1]
    yield f"@@ -{_range(old_start, old_end)} +{_range(new_start, new_end)} @@\n".encode()
    for tag, old_start, old_end, new_start, new_end in hunk:
        if tag == "equal":
            yield from _marked(b" ", before[old_start:old_end])
        else:
            yield from _marked(b"-", before[old_start:old_end])
            yield from _marked(b"+", after[new_start:new_end])


def grouped_changes(before: Sequence[Hashable], after: Sequence[Hashable], context: int) -> Iterator[list[Opcode]]:
    """The edits from one sequence to another, in hunks, as difflib's `get_grouped_opcodes`."""
    for group in _Matcher(before, after).get_grouped_opcodes(context):
        yield list(group)


class _Matcher(SequenceMatcher[int]):
    """difflib's grouping into hunks, over rapidfuzz's alignment."""

    def __init__(self, before: Sequence[Hashable], after: Sequence[Hashable]) -> None:
        super().__init__(a=(), b=())
        numbers: dict[Hashable, int] = {}
        self._old = [numbers.setdefault(line, len(numbers)) for line in before]
        self._new = [numbers.setdefault(line, len(numbers)) for line in after]

    def get_matching_blocks(self) -> list[Any]:
        blocks: list[_Block] = []
        for old_start, new_start, size in _matches(self._old, self._new):
            if blocks:
                last_old, last_new, last_size = blocks[-1]
                if (last_old + last_size, last_new + last_size) == (old_start, new_start):
                    blocks[-1] = (last_old, last_new, last_size + size)
                    continue
            if size:
                blocks.append((old_start, new_start, size))
        return [*blocks, (len(self._old), len(self._new), 0)]


def _matches(old: list[int], new: list[int]) -> Iterator[_Block]:
    """The runs of equal lines.

    Long files that differ much are first cut at lines that each has once, which leaves short pieces
    to align.
    """
    is_easy = len(old) * len(new) <= _SHORTEST_DIFF_LIMIT or _are_close(old, new)
    anchors = [] if is_easy else _anchors(old, new)
    cuts = [(-1, -1), *anchors, (len(old), len(new))]
    for (old_before, new_before), (old_end, new_end) in pairwise(cuts):
        old_start, new_start = old_before + 1, new_before + 1
        if old_start < old_end and new_start < new_end:
            for old_at, new_at, size in _aligned(old[old_start:old_end], new[new_start:new_end]):
                yield old_start + old_at, new_start + new_at, size
        yield old_end, new_end, int(old_end < len(old))


def _anchors(old: list[int], new: list[int]) -> list[tuple[int, int]]:
    """The longest series of lines that stand once in each file, in the same order (patience sorting)."""
    old_uses, new_uses = Counter(old), Counter(new)
    new_places = {line: at for at, line in enumerate(new) if old_uses[line] == new_uses[line] == 1}
    pile_tops: list[int] = []
    placed = []
    for old_at, line in enumerate(old):
        if line in new_places:
            pile = bisect_left(pile_tops, new_places[line])
            pile_tops[pile : pile + 1] = [new_places[line]]
            placed.append((pile, old_at, new_places[line]))
    series: list[tuple[int, int]] = []
    for pile, old_at, new_at in reversed(placed):
        if pile == len(pile_tops) - len(series) - 1:
            series.append((old_at, new_at))
    return series[::-1]


def _aligned(old: list[int], new: list[int]) -> list[_Block]:
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    pairs = (len(old) - head - tail) * (len(new) - head - tail)
    if pairs <= _SHORTEST_DIFF_LIMIT:
        edits = Indel.editops(old, new)
    elif pairs <= _ALIGNMENT_LIMIT or _are_close(old, new):
        edits = Levenshtein.editops(old, new, score_hint=_FEW_EDITS)
    else:
        return [(0, 0, head), (len(old) - tail, len(new) - tail, tail)]
    return [(block.a, block.b, block.size) for block in edits.as_matching_blocks()]


def _are_close(old: list[int], new: list[int]) -> bool:
    return Levenshtein.distance(old, new, score_cutoff=_FEW_EDITS) <= _FEW_EDITS


def _line_endings(file: bytes) -> str:
    endings = file.count(b"\n")
    if not endings:
        return ""
    from_windows = file.count(b"\r\n")
    if not from_windows:
        return "LF"
    return "CRLF" if from_windows == endings else "mixed"


def _range(start: int, end: int) -> str:
    return f"{start + 1 if end > start else start},{end - start}"


def _marked(sign: bytes, lines: Sequence[bytes]) -> Iterator[bytes]:
    for line in lines:
        yield sign + (line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n")
