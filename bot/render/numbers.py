"""Times, ratios, durations and dates as text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction

_MINUTE = timedelta(minutes=1)
_HOUR = timedelta(hours=1)
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Unit:
    """A unit of time, of which a second has 10 to the power of `exponent`."""

    name: str
    exponent: int

    @classmethod
    def fitting(cls, seconds: float) -> "Unit":
        """The largest unit in which this time, once rounded, is at least 1."""
        rounded = Decimal(f"{seconds:.4e}")
        return next((unit for unit in _UNITS if rounded.scaleb(unit.exponent) >= 1), _UNITS[-1])

    def number(self, seconds: float, digits: int = 5) -> str:
        """A time in this unit, without its name. Five digits tell 18.550 from 18.553."""
        value = Decimal(f"{seconds:.{digits - 1}e}").scaleb(self.exponent)
        if not value:
            return "0"
        return f"{value:f}" if -4 <= value.adjusted() < 7 else f"{value:e}".replace("+", "")

    def text(self, seconds: float) -> str:
        """A time in this unit, with its name."""
        return f"{self.number(seconds)} {self.name}"


_UNITS = (Unit("s", 0), Unit("ms", 3), Unit("µs", 6), Unit("ns", 9))


def time_text(seconds: float) -> str:
    """A time in the unit that suits it, such as `18.553 µs`."""
    return Unit.fitting(seconds).text(seconds)


def percent(fraction: float) -> str:
    """A fraction as `1.23%`, `12.3%` or `123%`."""
    value = fraction * 100
    if value < 9.995:
        return f"{value:.2f}%"
    if value < 99.95:
        return f"{value:.1f}%"
    return f"{value:.0f}%"


def times(ratio: float) -> str:
    """A ratio, with enough digits to tell it from 1."""
    if not 1e-3 <= ratio < 99_999.5:
        return f"{ratio:.0e}×".replace("e+0", "e").replace("e+", "e")
    decimals = max(2 - math.floor(math.log10(ratio)), 0)
    if ratio != 1 and ratio < 2:
        while 0 < decimals < 6 and abs(ratio - 1) < 10 ** (1 - decimals):
            decimals += 1
    return f"{ratio:.{decimals}f}×"


def needed_speed_up(score: float, target: float) -> str:
    """What takes `score` to `target`. It is rounded up, since one that is rounded down falls short."""
    text = times(score / target)
    shown = Decimal(text.removesuffix("×"))
    if shown.is_finite() and Fraction(shown) * Fraction(target) < Fraction(score):
        shown += Decimal(1).scaleb(int(shown.as_tuple().exponent))
        text = f"{shown:f}×" if shown < 100_000 else times(float(shown))
    return text


def gap(score: float, best: float) -> str:
    """How far `score` is behind `best`."""
    behind = score / best - 1
    if behind == 0:
        return "–"
    if behind < 0.00005:
        return "<0.01%"
    return f"+{percent(behind)}" if behind < 0.9995 else times(score / best)


def gain(before: float, after: float) -> str:
    """How much of the earlier time was cut."""
    cut = 1 - after / before
    if cut < 0.00005:
        return "<0.01%"
    if cut >= 0.9995:
        return ">99.9%"
    return percent(cut)


def short_duration(duration: timedelta) -> str:
    """A duration in one unit, rounded down, such as `36h` or `3d`."""
    for unit, letter, least in ((_DAY, "d", 2), (_HOUR, "h", 1), (_MINUTE, "m", 1)):
        if duration >= least * unit:
            return f"{duration // unit}{letter}"
    return "<1m"


def long_duration(duration: timedelta) -> str:
    """A duration in up to two units, rounded down, such as `3d 4h`."""
    hours, minutes = divmod(duration.seconds // 60, 60)
    if duration.days:
        return f"{duration.days}d {hours}h"
    if hours:
        return f"{hours}h {minutes}m"
    return f"{minutes}m"


def stamp(moment: datetime, style: str = "f") -> str:
    """A moment that Discord shows in the reader's own time zone, though not in a code block."""
    return f"<t:{math.floor(moment.timestamp())}:{style}>"


def day_cells(moments: Sequence[datetime]) -> list[str]:
    """Days for a table, in UTC. They have a year only where the same day could mean two."""
    pattern = "%b %d" if max(moments) - min(moments) < 365 * _DAY else "%Y-%m-%d"
    return [f"{moment:{pattern}}" for moment in moments]
