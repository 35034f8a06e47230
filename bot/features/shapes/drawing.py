"""Draws each shape's limit, fastest time and one person's time on a line. Equal ratios look equally long."""

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from bot.features.shapes.chart import ShapeGaps
from bot.render.charts import style
from bot.render.charts.scales import ScoreScale

_ROW, _ABOVE, _BELOW = 0.72, 1.55, 1.1  # inches
_LINE_LETTERS = 36  # for a shape and who is fastest on it, beside the gap


def draw(chart: ShapeGaps) -> bytes:
    """The chart as a PNG, which grows taller with each shape. A shape's words stand above its dots."""
    rows_height = len(chart.rows) * _ROW
    height = _ABOVE + rows_height + _BELOW
    margin = style.MARGIN / style.WIDTH
    figure = style.card(chart, height)
    axes = figure.add_axes((margin, _BELOW / height, 1 - 2 * margin, rows_height / height))

    _draw_lines(axes, chart)
    _draw_dots(axes, chart)
    corner = (0.02 / style.WIDTH, 1 - 0.58 / height)
    spacing = {"handletextpad": 0, "columnspacing": 0.5}
    figure.legend(loc="upper left", bbox_to_anchor=corner, ncols=3, frameon=False, fontsize=14, **spacing)

    def write(left: str, right: str, down: float, size: int, colour: str) -> None:
        across = axes.get_yaxis_transform()
        axes.text(0, down, left, transform=across, va="center", size=size, color=colour)
        axes.text(1, down, right, transform=across, va="center", ha="right", size=size, color=colour)

    write(style.drawable(chart.heading, 20), chart.column, -0.95, 14, style.MUTED)
    for number, row in enumerate(chart.rows):
        name = style.drawable(row.name, _LINE_LETTERS)
        if row.holder:
            name = style.drawable(f"{name} · fastest: {row.holder}", _LINE_LETTERS + 4)
        write(name, row.text, number - 0.42, 15, style.TEXT)
    return style.png(figure)


def _draw_lines(axes: Axes, chart: ShapeGaps) -> None:
    """The scale, and a line for each shape from its first dot to its last."""
    dots = [[each for each in (row.limit, row.fastest, row.own) if each] for row in chart.rows]
    starts = [min(row) for row in dots]
    ends = [max(row) for row in dots]
    margin = max((max(ends) / min(starts)) ** 0.07, 1.003)
    low = min(starts) / margin
    high = max(ends) * margin
    axes.set(xscale="log", xlim=(low, high), ylim=(len(dots) - 0.7, -0.7), yticks=[])
    ticks = _ticks(low, high)
    axes.set_xticks(ticks, [f"{tick:g}×" for tick in ticks], size=14)
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel(chart.axis, size=14, color=style.MUTED)
    axes.grid(axis="x")
    axes.hlines(range(len(dots)), starts, ends, color=style.MUTED, lw=1.5, alpha=0.5, zorder=1)


def _draw_dots(axes: Axes, chart: ShapeGaps) -> None:
    # The square is the larger, so that it still shows behind the dot of someone who is the fastest.
    own_name = style.drawable(chart.own_name, 13, chart.own_fallback)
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
