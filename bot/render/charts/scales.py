"""Axis ranges that one odd point cannot spoil."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

HOUR, DAY = 3600.0, 86400.0
_OUTLIER = 3  # times as slow, or as late, as the bulk
_LOG_FROM = 2.8  # ratio of the slowest time shown to the fastest
_OPENING = 0.2  # of the time from a first result to the end of the chart
_FEWEST_STEPS = 4
_LONGEST_IDLE = 30 * DAY


@dataclass(frozen=True)
class ScoreScale:
    """The ends of the vertical axis, in seconds."""

    low: float
    high: float
    is_log: bool

    @classmethod
    def around(cls, groups: Sequence[Sequence[float]], record: Sequence[float]) -> "ScoreScale":
        """A scale that shows these groups of scores.

        It leaves out each group's slowest few if they are far from its rest. The record only lowers the bottom.
        """
        ordered = [sorted(group) for group in groups if group] or [sorted(record or [1.0])]
        is_pair = sum(map(len, ordered)) <= 2
        high = max(group[-1] if is_pair else _slowest_to_show(group) for group in ordered)
        low = min([*(group[0] for group in ordered), *record])
        # No float can span more, and no reader could use it.
        high = min(high, 1e12)
        low = min(low, high)
        if high / low > _LOG_FROM:
            margin = (high / low) ** 0.09
            return cls(low / margin, high * margin, is_log=True)
        margin = max(high - low, high * 0.02) * 0.1
        return cls(low - margin, high + margin, is_log=False)

    def log_ticks(self, scale: float) -> list[float]:
        """At most seven round values, in units of 1/`scale`."""
        low, high = self.low * scale, self.high * scale
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        for steps in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
            round_values = (step * 10.0**decade for decade in decades for step in steps)
            ticks = [tick for tick in round_values if low <= tick <= high]
            if len(ticks) <= 7:
                break
        return ticks[:: math.ceil(len(ticks) / 7) or 1]


def is_within_reach(line: float, fastest: float, slowest: float, share: float) -> bool:
    """Whether an axis can go down to `line` and leave the attempts this share of its height."""
    return line >= fastest or math.log(slowest / fastest) >= share * math.log(slowest / line)


def contest_ceiling(steps: Sequence[Sequence[float]], stop: float) -> float:
    """The slowest score worth showing of a climb, whose steps are a time and a score, oldest first.

    That is the best that stood once the opening was over. The later half of the steps always shows, and so does
    all of a short climb.
    """
    if len(steps) < _FEWEST_STEPS:
        return math.inf
    start = steps[0][0]
    opening_ends = start + _OPENING * max(stop - start, 0)
    stood = min(score for time, score in steps if time <= opening_ends)
    return max(stood, steps[(len(steps) - 1) // 2][1])


def _slowest_to_show(ordered: Sequence[float]) -> float:
    bulk = ordered[max(len(ordered) - 1 - _few(ordered), 0)]
    return max(score for score in ordered if score <= bulk * _OUTLIER)


def _few(values: Sequence[float]) -> int:
    return max(len(values) // 10, 1)


def without_stragglers(moments: Sequence[float]) -> list[float]:
    """The moments in order, less the last few if they came so late that the rest would be a sliver."""
    ordered = sorted(moments)
    if len(ordered) < 4:
        return ordered
    bulk = ordered[-1 - _few(ordered)]
    return [moment for moment in ordered if moment - bulk <= _OUTLIER * max(bulk - ordered[0], DAY)]


def time_window(moments: Sequence[float], deadline: float | None, now: float | None = None) -> tuple[float, float]:
    """The ends of a time axis that shows these moments.

    It reaches the deadline, or `now` if that is sooner, unless that would squeeze the attempts into a corner.
    """
    start, end = min(moments), max(moments)
    reach = max(2 * (end - start), DAY)
    if now is not None and deadline is not None and now < deadline:
        if now - end <= max(reach, _LONGEST_IDLE):
            end = max(end, now)
    elif deadline is not None and start - reach / 2 <= deadline <= end + reach:
        start, end = min(start, deadline), max(end, deadline)
    margin = _time_margin(end - start)
    return start - margin, end + margin


def _time_margin(span: float) -> float:
    if span > HOUR:
        return span * 0.04
    return HOUR / 6 if span else 6 * HOUR
