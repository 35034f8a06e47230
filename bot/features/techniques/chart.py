"""The charts of /techniques: the top of a board against its tags, and how one tag spread."""

from collections import Counter
from dataclasses import dataclass
from typing import ClassVar

from bot.core.text import counted, distinct_names
from bot.features.techniques.value import BoardTechniques, TagSpread
from bot.kernels import TOOLCHAINS
from bot.render.charts.specs import Chart, fallback_name
from bot.render.phrases import board_caption, chart_credit

MOST_COLUMNS = 18


@dataclass(frozen=True)
class TagGridRow:
    """One person."""

    rank: int
    name: str
    fallback_name: str
    uses: tuple[bool, ...] | None  # one for each column; None where there is no code to read


@dataclass(frozen=True)
class TechniqueGrid(Chart):
    """People down the side, and tags along the top."""

    columns: tuple[str, ...]
    toolchain_count: int  # the first columns
    rows: tuple[TagGridRow, ...]

    drawn_by: ClassVar[str] = "bot.features.techniques.drawing:draw"


def technique_grid(techniques: BoardTechniques) -> TechniqueGrid | None:
    """The chart of the top's tags, if they use any. Those that set it apart come first."""
    users = Counter(tag for each in techniques.top for tag in each.tags or ())
    used = [each.tag for each in techniques.separation.contrasts if users[each.tag]][:MOST_COLUMNS]
    if not used:
        return None
    toolchains = [tag for tag in used if tag in TOOLCHAINS]
    columns = (*toolchains, *(tag for tag in used if tag not in TOOLCHAINS))

    names = distinct_names([each.entry.person for each in techniques.top])
    rows = []
    for each in techniques.top:
        person = each.entry.person
        uses = None if each.tags is None else tuple(tag in each.tags for tag in columns)
        rows.append(TagGridRow(each.entry.rank, names[person], fallback_name(person), uses))

    title = f"What the top {len(rows)} use · {board_caption(techniques.board)}"
    counts = ", ".join(f"{tag} {users[tag]}" for tag in used)
    return TechniqueGrid(
        title=title,
        alt=f"Grid of people against techniques. {title}: {counts}.",
        credit=chart_credit(techniques.board.problem),
        columns=columns,
        toolchain_count=len(toolchains),
        rows=tuple(rows),
    )


@dataclass(frozen=True)
class SpreadChart(Chart):
    """How many people have used a tag, over time."""

    moments: tuple[float, ...]  # of each person's first use, in seconds since 1970
    start: float
    end: float

    drawn_by: ClassVar[str] = "bot.features.techniques.drawing:draw_spread"


def spread_chart(spread: TagSpread) -> SpreadChart | None:
    """The count of a tag's users from the board's first entry to its last, unless there is no line to draw."""
    uses = spread.first_uses
    if len(uses) < 2 or spread.start == spread.end:
        return None
    title = f"People who have used {spread.tag}"
    days = f"{uses[0].sent_at:%b %d} to {uses[-1].sent_at:%b %d}"
    return SpreadChart(
        title=title,
        alt=f"{title} on {board_caption(spread.board)}: {counted(len(uses), 'person', 'people')} began from {days}.",
        credit=chart_credit(spread.board.problem),
        moments=tuple(use.sent_at.timestamp() for use in uses),
        start=spread.start.timestamp(),
        end=spread.end.timestamp(),
    )
