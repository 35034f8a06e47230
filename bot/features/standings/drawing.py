"""Draws everyone's place on each board as a grid, with the podium in colour."""

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from bot.features.standings.chart import PlaceGrid, PlaceGridRow
from bot.render.charts import style

_ROW, _TITLE, _BELOW, _NAMES, _CHARACTER = 0.36, 0.8, 0.45, 2.55, 0.115  # inches
_PODIUM = {1: style.YELLOW, 2: style.SKY, 3: style.ORANGE}
_MOST_LINES = 4  # of a heading that is not turned on its side


def draw(chart: PlaceGrid) -> bytes:
    """The chart as a PNG. Everything is placed in inches from the top left."""
    column = (style.WIDTH - _NAMES - style.MARGIN) / len(chart.boards)
    labels = [style.drawable(label, 36) for label in chart.boards]
    words = [label.replace("_", " ").replace("-", " ").split() or [label] for label in labels]
    is_level = all(len(each) <= _MOST_LINES and max(map(len, each)) * _CHARACTER <= column for each in words)
    top = _TITLE + (0.23 * max(map(len, words)) if is_level else _CHARACTER * max(map(len, labels)))
    height = top + len(chart.rows) * _ROW + _BELOW
    figure = style.card(chart, height)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, style.WIDTH), ylim=(height, 0))
    axes.set_axis_off()

    for index, (label, lines) in enumerate(zip(labels, words, strict=True)):
        text, rotation = ("\n".join(lines), 0) if is_level else (label, 90)
        middle = _NAMES + (index + 0.5) * column
        axes.text(middle, top - 0.05, text, rotation=rotation, ha="center", va="bottom", size=14, color=style.MUTED)
    for number, row in enumerate(chart.rows):
        if number % 2 == 0:
            axes.add_patch(Rectangle((0, top + number * _ROW), style.WIDTH, _ROW, color=style.GRID, alpha=0.5, lw=0))
        _draw_row(axes, row, top + (number + 0.54) * _ROW, column)
    return style.png(figure)


def _draw_row(axes: Axes, row: PlaceGridRow, down: float, column: float) -> None:
    name = style.drawable_name(row.name, 14, row.fallback_name)
    axes.text(0.55, down, str(row.rank), ha="right", va="center", size=14, color=style.MUTED)
    axes.text(0.68, down, name, va="center", size=15, weight="bold" if row.is_marked else "normal")
    for index, place in enumerate(row.places):
        text = str(place or "–")
        colour = _PODIUM.get(place, style.TEXT) if place else style.MUTED
        weight = "bold" if place in _PODIUM else "normal"
        size = min(16, 105 * column / len(text))
        middle = _NAMES + (index + 0.5) * column
        axes.text(middle, down, text, ha="center", va="center", size=size, color=colour, weight=weight)
