"""Which ideas to name, and which entries to read. Pure functions of open final bests."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from bot.core.shown import BoardInfo
from bot.features.next.value import Idea, Mine
from bot.kernels import TECHNIQUES, runs_on
from bot.services.findings import TAGS, OpenBest
from bot.services.ideas import Sample, separation, top_size

MOST_IDEAS, MOST_STOPS = 3, 4
_SAME_TOOLCHAIN_WEIGHT = 3
_SLOWER_WEIGHT = 0.5
_WORTH_READING = 1.05  # times as fast
_SPARE_LINES = 200

# Whoever has one of these has no use for the idea: it is another way, or an older one, to do the same.
_REPLACED_BY = {
    "mma-sync": {"tcgen05", "wgmma", "tile-dot"},
    "tile-dot": {"tcgen05", "wgmma", "mma-sync", "mfma"},
    "cp-async": {"tma"},
    "tf32": {"lower-precision"},
}
# In these toolchains the compiler chooses such things, so their authors neither lack them nor can add them.
_TILE_LANGUAGES = {"triton", "helion", "cutile"}
_LEFT_TO_COMPILER = {
    *("tcgen05", "wgmma", "mma-sync", "mfma", "cp-async", "vector-loads"),
    *("shared-memory", "smem-swizzle", "warp-shuffle", "packed-math"),
}
# And these have no tiles to multiply.
_THREAD_LANGUAGES = {"cuda", "hip", "cute-dsl"}


@dataclass(frozen=True)
class Field:
    """The entries that a file is set against. Each part is board by board, in order of rank."""

    faster: Sequence[OpenBest]
    slower: Sequence[OpenBest]


def field_around(bests: Sequence[OpenBest], seconds: float | None) -> Field:
    """Splits entries at a time or, where there is none to go by, behind the top of each board."""
    if seconds is not None:
        faster = [each for each in bests if each.entry.seconds < seconds]
        return Field(faster, [each for each in bests if each.entry.seconds > seconds])
    faster, slower = [], []
    for _, group in groupby(bests, key=lambda each: each.board):
        ranked = list(group)
        top = top_size(len(ranked))
        faster += ranked[:top]
        slower += ranked[top:]
    return Field(faster, slower)


def can_do(gpu: str, tag: str) -> bool:
    """A GPU that is not in the catalogue is only trusted with what needs no particular hardware."""
    return not TAGS[tag].needs or runs_on(tag, gpu)


def ideas_for(mine: Mine, field: Field, fits: Callable[[str], bool]) -> list[Idea]:
    """The ideas that the file lacks, by their share of the faster entries less half their share of the slower.

    An entry counts for more the higher it stands, and if it is in the same toolchain. What /techniques says sets
    a top apart comes before all else.
    """
    weights = [_weight(each, mine) for each in field.faster]
    scored = []
    for tag in filter(fits, lacking(mine)):
        users = [each for each in field.faster if tag in each.tags]
        slower_users = sum(tag in each.tags for each in field.slower)
        slower_share = slower_users / max(len(field.slower), 1)
        if not users or len(users) / len(field.faster) < slower_share:
            continue
        share = sum(weight for each, weight in zip(field.faster, weights, strict=True) if tag in each.tags)
        example = min(users, key=lambda each: (not _same_toolchain(each, mine), each.entry.rank))
        idea = Idea(tag, len(users), slower_users, example, _same_toolchain(example, mine))
        scored.append((share / sum(weights) - _SLOWER_WEIGHT * slower_share, idea))
    telling = _setting_top_apart(field)
    scored.sort(key=lambda pair: (pair[1].tag not in telling, -pair[0]))
    return [idea for _, idea in scored[:MOST_IDEAS]]


def lacking(mine: Mine) -> list[str]:
    """The ideas that this file does not have, and could take up."""
    out_of_reach: set[str] = set()
    if mine.toolchain in _TILE_LANGUAGES:
        out_of_reach = _LEFT_TO_COMPILER
    elif mine.toolchain in _THREAD_LANGUAGES:
        out_of_reach = {"tile-dot"}
    return [
        tag
        for tag, technique in TECHNIQUES.items()
        if technique.is_advisable
        and tag not in mine.tags
        and tag not in out_of_reach
        and mine.tags.isdisjoint(_REPLACED_BY.get(tag, ()))
    ]


def read_first(mine: Mine, faster: Sequence[OpenBest], seconds: float | None) -> OpenBest | None:
    """Prefers, in this order: not much longer, the same toolchain, clearly faster, and many tags in common."""

    def is_likely_mine(each: OpenBest) -> bool:
        """The same tags in as many lines is most likely the very file, unless it is known to be clearly faster."""
        is_alike = (each.tags, each.line_count) == (mine.tags, mine.line_count)
        return is_alike and (seconds is None or seconds / each.entry.seconds < _WORTH_READING)

    def merit(each: OpenBest) -> tuple[bool, bool, bool, float]:
        is_clearly_faster = seconds is None or seconds / each.entry.seconds >= _WORTH_READING
        likeness = len(mine.tags & each.tags) / max(len(mine.tags | each.tags), 1)
        if is_much_longer(each, mine):
            likeness *= mine.line_count / each.line_count
        closeness = likeness + 0.25 / math.sqrt(each.entry.rank)
        return not is_much_longer(each, mine), _same_toolchain(each, mine), is_clearly_faster, closeness

    return max((each for each in faster if not is_likely_mine(each)), key=merit, default=None)


def is_much_longer(entry: OpenBest, mine: Mine) -> bool:
    """Over twice as long, and by more than a few screens."""
    return entry.line_count > max(2 * mine.line_count, mine.line_count + _SPARE_LINES)


def reading_path(bests: Sequence[OpenBest]) -> list[OpenBest]:
    """From one board's shortest entry to its fastest, through some that no shorter one beats."""
    front: list[OpenBest] = []
    for each in sorted(bests, key=lambda each: (each.line_count, each.entry.seconds)):
        if not front or each.entry.seconds < front[-1].entry.seconds:
            front.append(each)
    if len(front) <= MOST_STOPS:
        return front
    return [front[round(stop * (len(front) - 1) / (MOST_STOPS - 1))] for stop in range(MOST_STOPS)]


def _setting_top_apart(field: Field) -> set[str]:
    by_board: dict[BoardInfo, list[Sample]] = {}
    for each in (*field.faster, *field.slower):
        by_board.setdefault(each.board, []).append(Sample(each.entry.seconds, each.tags))
    return {contrast.tag for samples in by_board.values() for contrast in separation(samples).faster}


def _weight(entry: OpenBest, mine: Mine) -> float:
    weight = 1 / math.sqrt(entry.entry.rank)
    return weight * _SAME_TOOLCHAIN_WEIGHT if _same_toolchain(entry, mine) else weight


def _same_toolchain(entry: OpenBest, mine: Mine) -> bool:
    return entry.toolchains[:1] == (mine.toolchain,)
