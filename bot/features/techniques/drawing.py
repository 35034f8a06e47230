"""Draws the charts of /techniques."""

from datetime import UTC, datetime

from matplotlib.ticker import MaxNLocator

from bot.features.techniques.chart import SpreadChart, TechniqueGrid
from bot.render.charts import style

_ROW, _BELOW, _NAMES, _WIDEST_COLUMN = 0.31, 0.45, 2.55, 0.5  # inches
_CHARACTER = 0.095


def draw(chart: TechniqueGrid) -> bytes:
    """The grid as a PNG."""
    rows = len(chart.rows)
    columns = len(chart.columns)
    above = 0.85 + _CHARACTER * max(map(len, chart.columns))
    height = above + rows * _ROW + _BELOW
    width = style.WIDTH - 2 * style.MARGIN
    step = min((width - _NAMES) / columns, _WIDEST_COLUMN)
    figure = style.card(chart, height)
    axes = figure.add_axes((style.MARGIN / style.WIDTH, _BELOW / height, width / style.WIDTH, rows * _ROW / height))
    axes.set_axis_off()
    axes.set_xlim(0, width)
    axes.set_ylim(rows - 0.5, -0.5)

    places = [_NAMES + (column + 0.5) * step for column in range(columns)]
    for column, (x, tag) in enumerate(zip(places, chart.columns, strict=True)):
        is_toolchain = column < chart.toolchain_count
        colour = style.ORANGE if is_toolchain else style.SKY
        axes.axvline(x, color=style.GRID, lw=1, zorder=1)
        axes.text(x, -0.75, tag, rotation=90, ha="center", va="bottom", size=13, color=colour)
        users = [number for number, row in enumerate(chart.rows) if row.uses and row.uses[column]]
        axes.scatter([x] * len(users), users, s=130, color=colour, marker="s" if is_toolchain else "o", zorder=3)

    for number, row in enumerate(chart.rows):
        if number % 2 == 0:
            axes.axhspan(number - 0.5, number + 0.5, color=style.GRID, alpha=0.45, lw=0, zorder=0)
        axes.text(0.35, number, str(row.rank), ha="right", va="center", size=13, color=style.MUTED)
        axes.text(0.48, number, style.drawable_name(row.name, 16, row.fallback_name), va="center", size=14)
        if row.uses is None:
            axes.text(_NAMES + 0.1, number, "no code to read", va="center", size=12, color=style.MUTED)
    return style.png(figure)


def draw_spread(chart: SpreadChart) -> bytes:
    """The count of users as a rising line, as a PNG."""
    figure = style.card(chart, 3.8)
    axes = figure.add_axes((0.1, 0.2, 0.82, 0.6))
    counts = range(1, len(chart.moments) + 1)
    line = ([chart.start, *chart.moments, chart.end], [0, *counts, counts[-1]])
    axes.step(*line, where="post", color=style.SKY, lw=3)
    axes.fill_between(*line, step="post", color=style.SKY, alpha=0.15, lw=0)
    axes.set_ylim(0, counts[-1] * 1.08)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.grid(axis="y")
    span = chart.end - chart.start
    ticks = [chart.start + span * step / 3 for step in range(4)]
    pattern = "%b %d" if span > 3 * 86_400 else "%b %d\n%H:%M"
    axes.set_xticks(ticks, [f"{datetime.fromtimestamp(tick, UTC):{pattern}}" for tick in ticks])
    return style.png(figure)
