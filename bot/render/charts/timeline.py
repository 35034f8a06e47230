"""Draws scores over time, for /progress and /records."""

from collections.abc import Sequence
from datetime import UTC, datetime

from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from bot.core.text import width
from bot.render.charts import style
from bot.render.charts.scales import DAY, ScoreScale, time_window, without_stragglers
from bot.render.charts.specs import Points, Series, Timeline
from bot.render.numbers import Unit

_HEIGHT = 5.4
_LEGEND_COLUMNS, _LEGEND_CHARACTERS, _LEGEND_ROW = 3, 64, 0.32


def draw(chart: Timeline) -> bytes:
    moments = [time for each in chart.series for time in (*(time for time, _ in each.dots), *each.failures)]
    groups = [[score for _, score in each.dots] for each in chart.series]
    scores = [score for group in groups for score in group]
    deadline = chart.deadline.timestamp() if chart.deadline else None
    if chart.until:
        groups, spanned = [scores], [*moments, max(*moments, chart.until.timestamp())]
    else:
        spanned = without_stragglers(moments)
    start, end = time_window(spanned, deadline)
    record = _within(chart.record, start, end)
    scale = ScoreScale.around(groups, [score for _, score in record])
    unit = Unit.fitting(min(scores, default=scale.high))
    factor = 10.0**unit.exponent

    figure = style.card(chart, _HEIGHT)
    axes = figure.add_axes((0, 0, 1, 1))
    _time_axis(axes, start, end)
    _score_axis(axes, scale, unit)
    _deadline(axes, deadline, start, end)
    _leads(axes, chart.leads, end)

    is_alone = len(chart.series) == 1 and not chart.leads
    legend = [
        entry
        for index, series in enumerate(chart.series)
        for entry in _series(axes, series, index, end, scale, factor, is_alone=is_alone)
    ]
    is_backdrop = chart.until is None
    record_line = _steps(axes, record, end, factor, color=style.TEXT, lw=1.6, ls="--" if is_backdrop else "-", zorder=2)
    if record and is_backdrop:
        legend.append((record_line, "record"))
    if any(each.failures for each in chart.series):
        legend.append((_symbol("x", style.VERMILION if is_alone else style.MUTED), "failed"))
    if slowest := max((score for score in scores if score > scale.high), default=None):
        its_unit = Unit.fitting(slowest)
        legend.append((_symbol("^", style.MUTED), f"up to {its_unit.number(slowest, 3)} {its_unit.name}"))
    if max(moments) > end:
        legend.append((_symbol(">", style.MUTED), f"until {datetime.fromtimestamp(max(moments), UTC):%Y-%m-%d}"))
    _lay_out(axes, legend)
    return style.png(figure)


def _symbol(marker: str, colour: str) -> Line2D:
    return Line2D([], [], ls="", marker=marker, mew=2, ms=8, color=colour)


def _series(
    axes: Axes, series: Series, index: int, end: float, scale: ScoreScale, factor: float, *, is_alone: bool
) -> list[tuple[Line2D, str]]:
    """Returns its entries for the legend."""
    colour, marker = style.COLOURS[index], style.MARKERS[index]
    shown = [(time, score * factor) for time, score in series.dots if score <= scale.high]
    size, alpha = (9, 1.0) if not series.steps else (8, 0.7) if len(shown) < 60 else (5, 0.45)
    (dots,) = axes.plot([x for x, _ in shown], [y for _, y in shown], ls="", marker=marker, ms=size, mew=0,
                        color=colour, alpha=alpha, zorder=4)  # fmt: skip
    line = _steps(axes, series.steps, end, factor, color=colour, lw=2.6, zorder=3)

    # Along the edges: too late to show on the right, too slow at the top, failed at the bottom.
    if later := [score for time, score in shown if time > end]:
        axes.plot([end] * len(later), later, ls="", marker=">", ms=9, mew=0, color=colour, clip_on=False, zorder=5)
    slow = [time for time, score in series.dots if score > scale.high]
    for times, height, edge_marker in ((slow, 0.975, "^"), (list(series.failures), 0.025, "x")):
        if times:
            edge_colour = style.VERMILION if is_alone and edge_marker == "x" else colour
            visible = [min(time, end) for time in times]
            axes.plot(visible, [height] * len(times), ls="", marker=edge_marker, ms=7, mew=1.8, color=edge_colour,
                      transform=axes.get_xaxis_transform(), zorder=5)  # fmt: skip

    name = style.drawable(series.name, 16, series.fallback_name)
    if is_alone:
        return [(dots, name), (line, "personal best")] if series.steps else [(dots, name)]
    return [(Line2D([], [], color=colour, lw=2.6 * bool(series.steps), marker=marker, ms=9, mew=0), name)]


def _steps(axes: Axes, points: Points, end: float, factor: float, **look: object) -> Line2D:
    carried = [*((min(time, end), score) for time, score in points), *((end, score) for _, score in points[-1:])]
    line = Line2D([time for time, _ in carried], [score * factor for _, score in carried], drawstyle="steps-post")
    line.update(dict(look))
    return axes.add_line(line)


def _within(record: Points, start: float, end: float) -> Points:
    standing = [(start, score) for time, score in record if time < start][-1:]
    return (*standing, *((time, score) for time, score in record if start <= time <= end))


def _leads(axes: Axes, leads: Sequence[tuple[float, int]], end: float) -> None:
    """A band under the plot, in the colour of whoever led."""
    if not (leads := [lead for lead in leads if lead[0] < end]):
        return
    ends = [*(time for time, _ in leads[1:]), end]
    spans = [(time, until - time) for (time, _), until in zip(leads, ends, strict=True)]
    colours = [style.COLOURS[index] for _, index in leads]
    axes.broken_barh(spans, (-0.05, 0.035), facecolors=colours, transform=axes.get_xaxis_transform(), clip_on=False)
    axes.text(-0.012, -0.035, "lead", transform=axes.transAxes, ha="right", va="center", size=12, color=style.MUTED)
    axes.tick_params("x", pad=18)


def _deadline(axes: Axes, deadline: float | None, start: float, end: float) -> None:
    if deadline is None:
        return
    text = f"deadline {datetime.fromtimestamp(deadline, UTC):%Y-%m-%d}"
    position = 1.0
    if start <= deadline <= end:
        axes.axvline(deadline, ymax=1.03, color=style.MUTED, ls=":", lw=2, clip_on=False)
        # The label stays clear of the caption, which is on the left.
        text, position = ("deadline", (deadline - start) / (end - start) + 0.04)
        if position < 0.6:
            text, position = "dotted line: deadline", 1.0
    _above(axes, min(position, 1), text, "right")


def _time_axis(axes: Axes, start: float, end: float) -> None:
    first, last = (datetime.fromtimestamp(max(time, 0), UTC) for time in (start, end))
    last_tick = end - (end - start) * 0.05  # a label any nearer the edge would be cut off
    locator = AutoDateLocator(tz=UTC, minticks=2, maxticks=6, interval_multiples=False)
    ticks = [round(days * DAY) for days in locator.tick_values(first, last) if start <= days * DAY <= last_tick]
    ticks = ticks[:: -(-len(ticks) // 5) or 1]
    spacing = ticks[1] - ticks[0] if ticks[1:] else end - start
    pattern = "%H:%M" if spacing < DAY else "%b %d" if spacing < 28 * DAY else "%b %Y"
    axes.set_xticks(ticks, [f"{datetime.fromtimestamp(tick, UTC):{pattern}}" for tick in ticks])
    axes.set_xlim(start, end)
    period = f"{first:%Y-%m-%d}" if spacing < DAY else f"{first:%Y}"
    axes.figure.text(style.MARGIN / style.WIDTH, 0.12 / _HEIGHT, f"UTC, from {period}", size=11, color=style.MUTED)


def _score_axis(axes: Axes, scale: ScoreScale, unit: Unit) -> None:
    factor = 10.0**unit.exponent
    low, high = scale.low * factor, scale.high * factor
    if scale.is_log:
        axes.set_yscale("log")
        axes.minorticks_off()
    ticks = scale.log_ticks(factor) if scale.is_log else MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high)
    ticks = [tick for tick in ticks if low <= tick <= high]
    axes.set_yticks(ticks, [f"{tick:.6g}" for tick in ticks])
    axes.set_ylim(low, high)
    axes.grid(axis="y")
    _above(axes, 0, f"{unit.name}{', log scale' * scale.is_log} · lower is better", "left")


def _above(axes: Axes, position: float, text: str, side: str) -> None:
    axes.text(position, 1.035, text, transform=axes.transAxes, ha=side, size=13, color=style.MUTED)


def _lay_out(axes: Axes, legend: Sequence[tuple[Line2D, str]]) -> None:
    """By arithmetic: matplotlib's automatic layout would draw everything twice."""
    fits_one_row = sum(width(name) + 6 for _, name in legend) <= _LEGEND_CHARACTERS
    rows = 1 if fits_one_row else -(-len(legend) // _LEGEND_COLUMNS)
    left, bottom, top = 0.95, 0.9, 1.05 + rows * _LEGEND_ROW
    across, up = style.WIDTH - left - style.MARGIN, _HEIGHT - bottom - top
    axes.set_position((left / style.WIDTH, bottom / _HEIGHT, across / style.WIDTH, up / _HEIGHT))
    box = axes.figure.legend(
        [handle for handle, _ in legend],
        ["-"] * len(legend),
        loc="upper left",
        bbox_to_anchor=(style.MARGIN / style.WIDTH, 1 - 0.62 / _HEIGHT),
        ncols=-(-len(legend) // rows),
        fontsize=14,
        frameon=False,
        borderpad=0,
        borderaxespad=0,
        handlelength=1.4,
        handletextpad=0.5,
        columnspacing=1.2,
    )
    # Set afterwards, since some versions of matplotlib drop a label that starts with an underscore.
    for text, (_, name) in zip(box.get_texts(), legend, strict=True):
        text.set_text(name)
