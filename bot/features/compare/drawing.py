"""Draws per-shape speed-ups, for /compare. Bars are logarithmic, so twice and half as fast look alike."""

import math

from bot.features.compare.chart import Bar, SpeedUps
from bot.render.charts import style

# In inches.
_ROW = 0.42
_ABOVE = 1.05
_BELOW = 0.45
_CHARACTER = 0.125
_NUMBERS = 1.6

_LONGEST_NAME = 24
_LEGEND = "right of the line is faster"


def draw(chart: SpeedUps) -> bytes:
    """The chart as a PNG."""
    names = [style.drawable(bar.name, _LONGEST_NAME) for bar in chart.bars]
    heading = style.drawable(chart.heading, _LONGEST_NAME)
    rows = max(len(names), 2)
    height = _ABOVE + rows * _ROW + _BELOW
    left = style.MARGIN + _CHARACTER * max(map(len, (*names, heading))) + 0.2
    width = style.WIDTH - left - style.MARGIN
    figure = style.card(chart, height)
    axes = figure.add_axes((left / style.WIDTH, _BELOW / height, width / style.WIDTH, rows * _ROW / height))
    axes.set_axis_off()

    lengths = [math.log2(bar.ratio) for bar in chart.bars]
    low = min(0, *lengths)
    span = max(max(0, *lengths) - low, 0.15)
    # The numbers stand to the right of the axis or the bar, so only that side needs room.
    axes.set_xlim(low - span * 0.03, low + span * width / (width - _NUMBERS))
    axes.set_ylim(rows - 0.5, -0.5)
    axes.barh(range(len(lengths)), lengths, height=0.62, color=[_colour(bar) for bar in chart.bars])
    axes.axvline(0, color=style.TEXT, lw=1.2)

    beside = axes.get_yaxis_transform()
    margin = (style.MARGIN - left) / width
    axes.text(margin, -1, heading, transform=beside, va="center", size=13, color=style.MUTED)
    axes.text(1, -1, _LEGEND, transform=beside, va="center", ha="right", size=13, color=style.MUTED)
    for row, (bar, name, length) in enumerate(zip(chart.bars, names, lengths, strict=True)):
        axes.text(margin, row, name, transform=beside, va="center", size=14)
        text = f"{bar.text} noise" if bar.is_noise else bar.text
        colour = style.MUTED if bar.is_noise else style.TEXT
        axes.text(max(length, 0) + span * 0.025, row, text, va="center", color=colour)
    return style.png(figure)


def _colour(bar: Bar) -> str:
    if bar.is_noise:
        return style.MUTED
    return style.SKY if bar.ratio > 1 else style.ORANGE
