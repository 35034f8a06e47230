"""/techniques"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from bot.core.board import Board
from bot.core.requests import Search, Techniques
from bot.core.text import clip, counted, display_name, distinct_names
from bot.kernels import TOOLCHAINS
from bot.render.blocks import COLUMNS, table
from bot.render.charts.specs import Chart, fallback_name
from bot.render.phrases import board_caption, board_name, chart_credit
from bot.render.reply import Menu, Option, Reply, gpu_menu, room_after, small
from bot.render.tags import DETECTED, tag_list
from bot.services.findings import TAGS, TOP, TagTally, Usage

_MOST_COLUMNS = 24
_TAG_COLUMNS = 13


@dataclass(frozen=True)
class GridRow:
    rank: int
    name: str
    fallback_name: str
    uses: tuple[bool, ...] | None  # one for each column; None where there is no code to read


@dataclass(frozen=True)
class TechniqueGrid(Chart):
    columns: tuple[str, ...]
    toolchain_count: int  # the first columns
    rows: tuple[GridRow, ...]

    drawn_by: ClassVar[str] = "bot.features.techniques.drawing:draw"


def techniques(board: Board, boards: Sequence[Board], census: TagTally) -> Reply:
    title, usage = f"### Techniques · {board_name(board)}", census.usage()
    gpus = gpu_menu(boards, board, lambda other: Techniques(other.problem.id, other.key))
    labels = [census.completeness.remark] if census.completeness.missing else []
    if not usage:
        return Reply([title, "No entry on this board has open code that could be read."], [gpus], labels=labels)

    ranked, top = len(census.entrants), min(TOP, len(census.entrants))
    unread = ranked - census.count
    key = small(
        f"Top: % of the top {top}" + f" ({census.top_count} read)" * (census.top_count < top),
        f"All: % of {counted(census.count, 'final best')}",
        "Best: the best rank with it",
        "First: who used it first",
        f"the chart has the {_MOST_COLUMNS} most used" if any(each.top for each in usage[_MOST_COLUMNS:]) else "",
        f"{counted(unread, 'entry', 'entries')} left out: no code that could be read" if unread else "",
        DETECTED,
    )
    count = (room_after([title, key, *labels]) - 140) // (COLUMNS + 1) - 1
    rows = [
        (
            clip(each.tag, _TAG_COLUMNS),
            _share(each.top, census.top_count),
            _share(each.everyone, census.count),
            f"#{each.best_rank}",
            display_name(census.first_uses[each.tag].person),
        )
        for each in usage[:count]
    ]
    rest = f"Also used: {tag_list((each.tag for each in usage[count:]), 120)}" if usage[count:] else ""
    options = [
        Option(each.tag, Search(each.tag, board.problem.id, board.key), TAGS[each.tag].meaning) for each in usage
    ]
    blocks = [title, table(("Tag", "Top", "All", "Best", "First"), rows), rest, key]
    return Reply(
        blocks, [Menu("Who uses…", options, opens=True), gpus], [], _chart(board, census, usage), labels=labels
    )


def _share(users: int, among: int) -> str:
    """Never 0 for some, nor 100 for not all."""
    if not among:
        return "–"
    percent = 100 * users / among
    return "<1" if 0 < percent < 1 else f"{min(percent, 99 if users < among else 100):.0f}"


def _chart(board: Board, census: TagTally, usage: Sequence[Usage]) -> TechniqueGrid | None:
    used = [each for each in usage if each.top][:_MOST_COLUMNS]
    if not used:
        return None
    columns = sorted((each.tag for each in used), key=lambda tag: tag not in TOOLCHAINS)
    entrants = census.entrants[:TOP]
    names = distinct_names([entrant.place.attempt.person for entrant in entrants])
    rows = (
        GridRow(
            e.place.rank,
            names[who],
            fallback_name(who),
            None if e.tags is None else tuple(t in e.tags for t in columns),
        )
        for e in entrants
        for who in [e.place.attempt.person]
    )
    title = f"What the top {len(entrants)} use · {board_caption(board)}"
    counts = ", ".join(f"{each.tag} {each.top}" for each in used)
    return TechniqueGrid(
        title=title,
        alt=f"Grid of people against techniques. {title}: {counts}.",
        credit=chart_credit(board.problem),
        columns=tuple(columns),
        toolchain_count=sum(tag in TOOLCHAINS for tag in columns),
        rows=tuple(rows),
    )
