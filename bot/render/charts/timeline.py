"""Draws scores over time, for /progress and /records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from math import ceil, inf, sqrt

import numpy as np
from matplotlib.dates import AutoDateLocator
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from bot.render.charts import style
from bot.render.charts.scales import DAY, ScoreScale, contest_ceiling, is_within_reach, time_window, without_stragglers
from bot.render.charts.sheet import CENTRE, RIGHT, Look, Plot, Sheet
from bot.render.charts.specs import LEGEND_NAME_LIMIT, Floats, Points, Series, Timeline, unpacked
from bot.render.numbers import Unit, time_text

_HEIGHT = 6.2  # inches
_LEFT, _BOTTOM = 0.9, 0.9  # where the plot starts on the card
_SHARE, _SHARE_IN_A_CONTEST = 0.5, 0.6  # of the height, which attempts keep when a faster line is taken in
_LIGHT: Look = {"color": style.VERMILION, "lw": 2, "ls": "-."}


@dataclass(frozen=True)
class _Track:
    """A series as arrays. Points are rows of time and score."""

    name: str
    colour: str
    marker: str
    dots: Floats
    steps: Floats
    failures: Floats

    @classmethod
    def of(cls, series: Series, index: int, since: float) -> "_Track":
        name = style.drawable_name(series.name, LEGEND_NAME_LIMIT, series.fallback_name)
        dots = unpacked(series.dots).reshape(-1, 2)
        failures = unpacked(series.failures)
        return cls(
            name=name,
            colour=style.COLOURS[index],
            marker=style.MARKERS[index],
            dots=dots[dots[:, 0] >= since],
            steps=_steps_from(series.steps, since),
            failures=failures[failures >= since],
        )

    def dot_look(self) -> Look:
        """Dots are fainter beside a line of bests, and smaller in a crowd."""
        if not len(self.steps):
            size, alpha = 9, 1.0
        elif len(self.dots) < 60:
            size, alpha = 8, 0.7
        else:
            size, alpha = 5, 0.45
        return {"ls": "", "marker": self.marker, "ms": size, "mew": 0, "color": self.colour, "alpha": alpha}

    def contest_scores(self, stop: float) -> list[float]:
        """What a whole chart must show: the attempts, but for those as slow as the opening's."""
        ceiling = contest_ceiling(self.steps.tolist(), stop)
        return [score for score in self.dots[:, 1].tolist() if score <= ceiling]

    def close_scores(self) -> list[float]:
        """What a zoomed chart must show: the bests, and the faster half of the other attempts."""
        return [*self.steps[:, 1].tolist(), *sorted(self.dots[:, 1].tolist())[: len(self.dots) // 2]]


def draw(chart: Timeline) -> bytes:
    """The chart as a PNG."""
    since = chart.since.timestamp() if chart.since else -inf
    tracks = [_Track.of(series, index, since) for index, series in enumerate(chart.series)]
    moments = np.concatenate([times for track in tracks for times in (track.dots[:, 0], track.failures)])
    start, end, stop = _window(chart, moments.tolist())
    record = _steps_from(chart.record, start)
    record = record[record[:, 0] <= stop]
    scale = _scale(chart, tracks, record, stop)

    sheet = Sheet(style.card(chart, _HEIGHT))
    is_alone = len(tracks) == 1 and not chart.leads
    record_look = {"color": style.TEXT, "lw": 1.6, "ls": "-" if chart.until else "--"}
    legend = [*_people_legend(tracks, is_alone=is_alone), *_edge_legend(tracks, scale, end, is_alone=is_alone)]
    if len(record) and not chart.until:
        fastest = record[-1, 1]
        legend.append((record_look, "record" if fastest >= scale.low else f"record ↓ {time_text(fastest)}"))
    if chart.speed_of_light:
        arrow = "↓ " if chart.speed_of_light < scale.low else ""
        legend.append((_LIGHT, f"speed of light {arrow}{_rough(chart.speed_of_light, 4)}"))
    top = sheet.legend(legend, _HEIGHT - 0.6) - 0.48
    plot = Plot(Bbox.from_extents(_LEFT, _BOTTOM, style.WIDTH - style.MARGIN, top), start, end, scale)

    _score_axis(sheet, plot)
    _time_axis(sheet, plot, stop, below=0.42 if chart.leads else 0.26)
    _deadline(sheet, plot, chart.deadline, stop)
    _leads(sheet, plot, chart.leads, stop)
    if chart.speed_of_light:
        sheet.line(plot.box.intervalx, plot.y(chart.speed_of_light), plot.box, **_LIGHT)
    _steps(sheet, plot, record, stop, record_look)
    for track in tracks:
        _steps(sheet, plot, track.steps, stop, {"color": track.colour, "lw": 2.6})
    for track in tracks:
        _attempts(sheet, plot, track, style.VERMILION if is_alone else track.colour)
    return sheet.png()


def _steps_from(points: Points, start: float) -> Floats:
    """The steps since `start`, after the one that stood then."""
    steps = unpacked(points).reshape(-1, 2)
    steps = steps[max(steps[:, 0].searchsorted(start) - 1, 0) :]
    return np.column_stack((np.maximum(steps[:, 0], start), steps[:, 1]))


def _window(chart: Timeline, moments: list[float]) -> tuple[float, float, float]:
    """The ends of the axis, and where the lines stop."""
    deadline = chart.deadline.timestamp() if chart.deadline else None
    now = chart.now.timestamp() if chart.now else None
    if chart.since:
        start = chart.since.timestamp()
        spanned = [start, *moments]
        if now and (deadline is None or now < deadline):
            spanned.append(now)
        end = time_window(spanned, deadline, now)[1]
    elif chart.until:
        spanned = [*moments, max(*moments, chart.until.timestamp())]
        start, end = time_window(spanned, deadline, now)
    else:
        spanned = without_stragglers(moments)
        start, end = time_window(spanned, deadline, now)
    stop = min(end, max(now, *spanned)) if now else end
    # Room for the markers at the very end, but none that could be taken for the future.
    return start, min(end, stop + max(stop - start, 60) * 0.015), stop


def _scale(chart: Timeline, tracks: Sequence[_Track], record_steps: Floats, stop: float) -> ScoreScale:
    """The vertical axis. It leaves out a slow opening, and the speed of light if that would flatten the attempts."""
    record = record_steps[:, 1].tolist()
    share = _SHARE_IN_A_CONTEST if chart.since or chart.leads else _SHARE
    if chart.until:  # the records are one climb, whoever set them
        ceiling = inf if chart.since else contest_ceiling(record_steps.tolist(), stop)
        groups = [[score for score in record if score <= ceiling]]
    elif chart.since:
        close = [score for track in tracks for score in track.close_scores()]
        groups = [[min(close)], [max(close)]] if close else []
    else:
        groups = [track.contest_scores(stop) for track in tracks]
    shown = [score for group in groups for score in group]
    if shown and len(tracks) > 1:  # with no rival, the record is the one thing to compare with
        record = [score for score in record if is_within_reach(score, min(shown), max(shown), share)]
    scale = ScoreScale.around(groups, record)
    if chart.speed_of_light and is_within_reach(chart.speed_of_light, scale.low, scale.high, share):
        return ScoreScale.around(groups, [*record, chart.speed_of_light])
    return scale


def _people_legend(tracks: Sequence[_Track], *, is_alone: bool) -> Iterator[tuple[Look, str]]:
    for track in tracks:
        line = {"color": track.colour, "lw": 2.6 if len(track.steps) else 0}
        if is_alone:
            yield track.dot_look(), track.name
            if len(track.steps):
                yield line, "personal best"
        else:
            yield line | {"marker": track.marker, "ms": 9, "mew": 0}, track.name


def _edge_legend(
    tracks: Sequence[_Track], scale: ScoreScale, end: float, *, is_alone: bool
) -> Iterator[tuple[Look, str]]:
    """Explains the marks along the edges, for attempts that have no place inside the plot."""
    latest, slowest = np.concatenate([track.dots for track in tracks]).max(axis=0, initial=0)
    failures = np.concatenate([track.failures for track in tracks])
    if len(failures):
        yield _edge_look("x", style.VERMILION if is_alone else style.MUTED), "failed"
    if slowest > scale.high:
        yield _edge_look("^", style.MUTED), f"slower, to {_rough(slowest, 3)}"
    latest = failures.max(initial=latest)
    if latest > end:
        yield _edge_look(">", style.MUTED), f"later, to {datetime.fromtimestamp(latest, UTC):%Y-%m-%d}"


def _rough(seconds: float, digits: int) -> str:
    unit = Unit.fitting(seconds)
    return f"{unit.number(seconds, digits)} {unit.name}"


def _edge_look(marker: str, colour: str) -> Look:
    return {"ls": "", "marker": marker, "ms": 7, "mew": 1.8, "color": colour}


def _attempts(sheet: Sheet, plot: Plot, track: _Track, failure_colour: str) -> None:
    times, scores = track.dots.T
    slow = scores > plot.scale.high
    late = times > plot.end
    inside = ~slow & ~late
    sheet.line(plot.x(times[inside]), plot.y(scores[inside]), **track.dot_look())
    # Along the edges: too late to show on the right, too slow at the top, failed at the bottom.
    sheet.line(plot.box.x1, plot.y(scores[late & ~slow]), **_edge_look(">", track.colour))
    sheet.line(plot.x(times[slow]), plot.box.y1 - 0.07, **_edge_look("^", track.colour))
    sheet.line(plot.x(track.failures), plot.box.y0 + 0.07, **_edge_look("x", failure_colour))


def _steps(sheet: Sheet, plot: Plot, steps: Floats, stop: float, look: Look) -> None:
    if len(steps):
        times, scores = np.vstack((steps, (max(stop, steps[-1, 0]), steps[-1, 1]))).T
        sheet.line(plot.x(times), plot.y(scores), plot.box, drawstyle="steps-post", **look)


def _leads(sheet: Sheet, plot: Plot, leads: Sequence[tuple[float, int]], stop: float) -> None:
    """A band under the plot, in the colour of whoever led."""
    leads = [(time, leader) for time, leader in leads if time < stop]
    if not leads:
        return
    edges = plot.x([*(time for time, _ in leads), stop])
    y = plot.box.y0 - 0.1
    for index in {index for _, index in leads}:
        spans = [(edges[n], edges[n + 1], np.nan) for n, (_, leader) in enumerate(leads) if leader == index]
        sheet.line(np.ravel(spans), y, color=style.COLOURS[index], lw=7, solid_capstyle="butt")
    sheet.text(plot.box.x0 - 0.08, y - 0.06, "lead", align=RIGHT, size=13)


def _deadline(sheet: Sheet, plot: Plot, deadline: datetime | None, stop: float) -> None:
    if deadline is None:
        return
    text = f"deadline {deadline:%b} {deadline.day}"
    right = plot.box.x1
    if plot.start <= deadline.timestamp() <= stop:
        x = float(plot.x(deadline.timestamp()))
        sheet.line(x, (plot.box.y0, plot.box.y1 + 0.08), color=style.MUTED, ls=":", lw=2)
        # The label stays clear of the caption, which is on the left.
        if x > 4.4:
            text = "deadline"
            right = min(x + 0.3, right)
        else:
            text = "dotted: deadline"
    sheet.text(right, plot.box.y1 + 0.11, text, align=RIGHT, size=13)


def _time_axis(sheet: Sheet, plot: Plot, stop: float, below: float) -> None:
    start, end = plot.start, plot.end
    first, last = (datetime.fromtimestamp(max(time, 0), UTC) for time in (start, end))
    last_tick = min(end - (end - start) * 0.05, stop)  # a label any nearer the edge would be cut off
    locator = AutoDateLocator(tz=UTC, minticks=2, maxticks=6, interval_multiples=end - start < 2 * DAY)
    ticks = [round(days * DAY) for days in locator.tick_values(first, last) if start <= days * DAY <= last_tick]
    ticks = ticks[:: ceil(len(ticks) / 4) or 1]
    spacing = ticks[1] - ticks[0] if len(ticks) > 1 else end - start
    pattern = _tick_pattern(spacing)
    for tick, x in zip(ticks, plot.x(ticks), strict=True):
        sheet.text(x, plot.box.y0 - below, f"{datetime.fromtimestamp(tick, UTC):{pattern}}", align=CENTRE)
    period = f"{first:%Y-%m-%d}" if spacing < DAY else f"{first:%Y}"
    sheet.text(style.MARGIN, 0.12, f"{period}, UTC", size=12)


def _tick_pattern(spacing: float) -> str:
    if spacing < DAY:
        return "%H:%M"
    return "%b %d" if spacing < 28 * DAY else "%b %Y"


def _score_axis(sheet: Sheet, plot: Plot) -> None:
    scale = plot.scale
    box = plot.box
    unit = Unit.fitting(sqrt(scale.low * scale.high))
    factor = 10.0**unit.exponent
    low, high = scale.low * factor, scale.high * factor
    ticks = scale.log_ticks(factor) if scale.is_log else MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high)
    # One on the very bottom would run into the label of the band below.
    ticks = [tick for tick in ticks if low <= tick <= high and plot.y(tick / factor) > box.y0 + 0.07]
    heights = plot.y(np.divide(ticks, factor))
    sheet.line(np.tile((box.x0, box.x1, np.nan), len(ticks)), heights.repeat(3), color=style.GRID, lw=0.8)
    for tick, y in zip(ticks, heights, strict=True):
        sheet.text(box.x0 - 0.1, y - 0.075, f"{tick:.6g}", align=RIGHT)
    caption = f"{unit.name}, log scale" if scale.is_log else unit.name
    sheet.text(box.x0, box.y1 + 0.11, f"{caption} · lower is better", size=13)
