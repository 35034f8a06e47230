"""The grid of the top of a board against the tags that they use."""

from dataclasses import dataclass
from typing import ClassVar

from bot.core.text import distinct_names
from bot.features.techniques.value import BoardTechniques
from bot.kernels import TOOLCHAINS
from bot.render.charts.specs import Chart, fallback_name
from bot.render.phrases import board_caption, chart_credit

MOST_COLUMNS = 18


@dataclass(frozen=True)
class GridRow:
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
    rows: tuple[GridRow, ...]

    drawn_by: ClassVar[str] = "bot.features.techniques.drawing:draw"


def technique_grid(techniques: BoardTechniques) -> TechniqueGrid | None:
    """The chart of the top's most used tags, if they use any."""
    used = [usage for usage in techniques.usage if usage.top_users][:MOST_COLUMNS]
    if not used:
        return None
    toolchains = [usage.tag for usage in used if usage.tag in TOOLCHAINS]
    columns = (*toolchains, *(usage.tag for usage in used if usage.tag not in TOOLCHAINS))

    names = distinct_names([each.entry.person for each in techniques.top])
    rows = []
    for each in techniques.top:
        person = each.entry.person
        uses = None if each.tags is None else tuple(tag in each.tags for tag in columns)
        rows.append(GridRow(each.entry.rank, names[person], fallback_name(person), uses))

    title = f"What the top {len(rows)} use · {board_caption(techniques.board)}"
    counts = ", ".join(f"{usage.tag} {usage.top_users}" for usage in used)
    return TechniqueGrid(
        title=title,
        alt=f"Grid of people against techniques. {title}: {counts}.",
        credit=chart_credit(techniques.board.problem),
        columns=columns,
        toolchain_count=len(toolchains),
        rows=tuple(rows),
    )
