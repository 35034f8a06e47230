"""Draws each shape's limit, fastest time and one person's time on a line. Equal ratios look equally long."""

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from bot.features.shapes.chart import ShapeGaps
from bot.render.charts import style
from bot.render.charts.scales import ScoreScale

_ROW, _ABOVE, _BELOW, _RIGHT = 0.46, 1.55, 1.05, 1.45  # inches
_CHARACTER = 0.125  # inches too


def draw(chart: ShapeGaps) -> bytes:
    """The chart as a PNG, which grows taller with each shape."""
    names = [style.drawable(row.name, 40) for row in chart.rows]
    heading = style.drawable(chart.heading, 40)
    rows_height = len(names) * _ROW
    height = _ABOVE + rows_height + _BELOW
    left = style.MARGIN + min(_CHARACTER * max(map(len, (*names, heading))), 3.6) + 0.2
    width = style.WIDTH - left - _RIGHT
    figure = style.card(chart, height)
    axes = figure.add_axes((left / style.WIDTH, _BELOW / height, width / style.WIDTH, rows_height / height))

    _draw_lines(axes, chart)
    _draw_dots(axes, chart)
    corner = (0.1 / style.WIDTH, 1 - 0.62 / height)
    figure.legend(loc="upper left", bbox_to_anchor=corner, ncols=3, frameon=False, fontsize=14, handletextpad=0)

    # The names and the gaps stand at the card's margins, measured in widths of the axes.
    beside = axes.get_yaxis_transform()
    start = (style.MARGIN - left) / width
    end = 1 + (_RIGHT - style.MARGIN) / width
    axes.text(start, -0.9, heading, transform=beside, va="center", size=13, color=style.MUTED)
    axes.text(end, -0.9, chart.column, transform=beside, va="center", ha="right", size=13, color=style.MUTED)
    for number, (row, name) in enumerate(zip(chart.rows, names, strict=True)):
        axes.text(start, number, name, transform=beside, va="center", size=14)
        axes.text(end, number, row.text, transform=beside, va="center", ha="right")
    return style.png(figure)


def _draw_lines(axes: Axes, chart: ShapeGaps) -> None:
    """The scale, and a line for each shape from its first dot to its last."""
    dots = [[each for each in (row.limit, row.fastest, row.own) if each] for row in chart.rows]
    starts = [min(row) for row in dots]
    ends = [max(row) for row in dots]
    margin = max((max(ends) / min(starts)) ** 0.07, 1.003)
    low = min(starts) / margin
    high = max(ends) * margin
    axes.set(xscale="log", xlim=(low, high), ylim=(len(dots) - 0.5, -0.5), yticks=[])
    ticks = _ticks(low, high)
    axes.set_xticks(ticks, [f"{tick:g}×" for tick in ticks], size=13)
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel(chart.axis, size=13, color=style.MUTED)
    axes.grid(axis="x")
    axes.hlines(range(len(dots)), starts, ends, color=style.MUTED, lw=1.5, alpha=0.5, zorder=1)


def _draw_dots(axes: Axes, chart: ShapeGaps) -> None:
    # The square is the larger, so that it still shows behind the dot of someone who is the fastest.
    own_name = style.drawable(chart.own_name, 16, chart.own_fallback)
    for name, values, marker, size, colour in (
        (own_name, [row.own for row in chart.rows], "s", 190, style.ORANGE),
        ("fastest", [row.fastest for row in chart.rows], "o", 95, style.SKY),
        ("speed of light", [row.limit for row in chart.rows], "D", 80, style.GREEN),
    ):
        points = [(value, number) for number, value in enumerate(values) if value]
        if points:
            across, down = zip(*points, strict=True)
            # A label that starts with an underscore would be left out of the legend.
            axes.scatter(across, down, s=size, c=colour, marker=marker, label=f" {name}")


def _ticks(low: float, high: float) -> list[float]:
    if high / low > 2.5:
        return ScoreScale(low, high, is_log=True).log_ticks(1)
    return [float(tick) for tick in MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(low, high) if low <= tick <= high]
