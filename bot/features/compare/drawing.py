"""Draws per-shape speed-ups, for /compare. Bars are logarithmic, so twice and half as fast look alike."""

import math

from bot.render.charts import style
from bot.render.charts.specs import SpeedUps

_ROW, _ABOVE, _BELOW = 0.42, 1.05, 0.45  # inches
_CHARACTER = 0.125


def draw(chart: SpeedUps) -> bytes:
    names = [style.drawable(bar.name, 24) for bar in chart.bars]
    heading = style.drawable(chart.heading, 24)
    rows = max(len(names), 2)
    height = _ABOVE + rows * _ROW + _BELOW
    left = style.MARGIN + _CHARACTER * max(map(len, (*names, heading))) + 0.2
    width = style.WIDTH - left - style.MARGIN
    figure = style.card(chart, height)
    axes = figure.add_axes((left / style.WIDTH, _BELOW / height, width / style.WIDTH, rows * _ROW / height))
    axes.set_axis_off()

    lengths = [math.log2(bar.ratio) for bar in chart.bars]
    low, high = min(0, *lengths), max(0, *lengths)
    span = max(high - low, 0.15)
    # The numbers stand to the right of the axis or the bar, so only that side needs room.
    axes.set_xlim(low - span * 0.03, low + span * width / (width - 1.6))
    axes.set_ylim(rows - 0.5, -0.5)
    colours = [style.MUTED if bar.is_noise else style.SKY if bar.ratio > 1 else style.ORANGE for bar in chart.bars]
    axes.barh(range(len(lengths)), lengths, height=0.62, color=colours)
    axes.axvline(0, color=style.TEXT, lw=1.2)

    beside = axes.get_yaxis_transform()
    margin = (style.MARGIN - left) / width
    axes.text(margin, -1, heading, transform=beside, va="center", size=13, color=style.MUTED)
    axes.text(
        1, -1, "right of the line is faster", transform=beside, va="center", ha="right", size=13, color=style.MUTED
    )
    for row, (bar, name, length) in enumerate(zip(chart.bars, names, lengths, strict=True)):
        axes.text(margin, row, name, transform=beside, va="center", size=14)
        text, colour = (f"{bar.text} noise", style.MUTED) if bar.is_noise else (bar.text, style.TEXT)
        axes.text(max(length, 0) + span * 0.025, row, text, va="center", color=colour)
    return style.png(figure)
