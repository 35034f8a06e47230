"""Reading the `at` and `since` options."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta

from bot.core.errors import Mistake
from bot.core.model import EPOCH, Problem
from bot.core.text import plain

EXAMPLES = "`deadline`, `yesterday`, `2025-11-20`, `2025-11-20 18:30` (UTC) or `3d ago`"

_UNITS = {
    **dict.fromkeys(("s", "sec", "second"), timedelta(seconds=1)),
    **dict.fromkeys(("m", "min", "minute"), timedelta(minutes=1)),
    **dict.fromkeys(("h", "hr", "hour"), timedelta(hours=1)),
    **dict.fromkeys(("d", "day"), timedelta(days=1)),
    **dict.fromkeys(("w", "wk", "week"), timedelta(weeks=1)),
}
_MONTHS = {**dict.fromkeys(("mo", "month"), 1), **dict.fromkeys(("y", "yr", "year"), 12)}
_DAYS_BACK = {"today": 0, "yesterday": 1}
_SPAN = re.compile(r"(?:(\d{1,6}(?:\.\d+)?) ?|(?:an?|one|last|past) )([a-z]+?)s?(?![a-z])(?:,? (?:and )?)?")
_AGO = re.compile(rf"(?:-|last |past )?((?:{_SPAN.pattern})+?)(?: ?ago)?")
_DISCORD_TIMESTAMP = re.compile(r"<t:(\d{1,11})(?::[a-z])?>")
# dateutil fills in what is missing and takes "UTC+2" for the west, so it is given only parts that are whole.
_CLOCK = re.compile(
    r"[-/., ]+(?:at )?((?:\d\d?(?::\d\d?){1,2}|(?:0?\d|1[0-2])(?::\d\d){0,2} ?[ap]m)(?: ?(?:z|gmt|[+-]\d\d:?\d\d))?)$"
)
_DAY = re.compile(r"\d{4} (\d\d?|[a-z]+) \d\d?|(\d\d? (\d\d?|[a-z]+)|[a-z]+ \d\d?) \d{4}")


def parse_moment(typed: str, problem: Problem | None, now: datetime, option: str = "at") -> datetime:
    """The past moment that `typed` names. A day alone means its end, in UTC."""
    return _parse(typed, problem, now, option, time.max)


def parse_since(typed: str, problem: Problem | None, now: datetime) -> datetime:
    """The past moment that starts a period. A day alone means its start, in UTC."""
    return _parse(typed, problem, now, "since", time.min)


def _parse(typed: str, problem: Problem | None, now: datetime, option: str, time_of_day: time) -> datetime:
    text = " ".join(typed.lower().split()).removesuffix(" utc")
    readings: set[datetime] = set()
    if text != "deadline":
        with suppress(ValueError, OverflowError, KeyError):
            readings = _readings(text, now, time_of_day)
    elif problem and problem.closes_at:
        readings = {problem.closes_at}
    else:
        cause = "This data gives no deadline for that problem." if problem else "`deadline` needs a single problem."
        raise Mistake(f"{cause} Give a date, such as `2025-11-20`.")

    if len(readings) > 1:
        first, second = sorted(readings)
        form = "%Y-%m-%d %H:%M" if _CLOCK.search(text) else "%Y-%m-%d"
        raise Mistake(
            f'"{plain(typed)}" could be {first.day} {first:%B} or {second.day} {second:%B}. '
            f"Write `{first:{form}}` or `{second:{form}}`."
        )
    moment = readings.pop() if readings else None
    if moment is None or moment < EPOCH:
        raise Mistake(f'"{plain(typed)}" is not a moment I can read. Try {EXAMPLES}.')
    if moment > now:
        advice = "Leave `at` out for the standings now" if option == "at" else f"Give `{option}` a moment in the past"
        raise Mistake(f"<t:{int(moment.timestamp())}:f> is still to come. {advice}.")
    return moment


def _readings(text: str, now: datetime, time_of_day: time) -> set[datetime]:
    stamp = _DISCORD_TIMESTAMP.fullmatch(text)
    if stamp:
        return {EPOCH + timedelta(seconds=int(stamp[1]))}
    if text in ("now", "right now"):
        return {now}
    ago = _AGO.fullmatch(text)
    if ago:
        with suppress(KeyError):  # not a unit, as in "20 nov"
            return {_before(now, ago[1])}
    if re.search(r"\d[+-]\d\d:", text) and not re.search(r"[ t]\d", text):
        return set()  # an offset with no time, which would be taken for the time
    if ":" in text:
        with suppress(ValueError):
            return {_in_utc(datetime.fromisoformat(text.upper()))}
    clock = _CLOCK.search(text)
    if clock:
        at = parser.parse(clock[1].upper()).timetz()
        return {_in_utc(datetime.combine(day, at)) for day in _days(text[: clock.start()], now)}
    # Today has no end yet.
    latest = {day: datetime.combine(day, time_of_day, UTC) for day in _days(text, now)}
    return {min(moment, now) if day == now.date() else moment for day, moment in latest.items()}


def _before(now: datetime, spans: str) -> datetime:
    """The moment that lies these spans back, such as `1d 12h`. Months and years go by the calendar."""
    moment = now
    for number, unit in _SPAN.findall(spans):
        if unit in _MONTHS:
            moment -= relativedelta(months=int(number or 1) * _MONTHS[unit])
        else:
            moment -= float(number or 1) * _UNITS[unit]
    return moment


def _days(text: str, now: datetime) -> set[date]:
    """The days that `text` could name: two where day and month could be either way round."""
    if text in _DAYS_BACK:
        return {now.date() - timedelta(days=_DAYS_BACK[text])}
    words = re.split(r"(?:(?<=\d)(?:st|nd|rd|th))?[-/., ]+", text)
    year = max((word for word in words if word.isdigit()), key=len)
    spaced = " ".join(words)
    if not _DAY.fullmatch(spaced):
        return set()
    if not all(word.isdigit() or parser.parserinfo().month(word) for word in words):
        return set()
    orders = [False] if words[0] == year else [False, True]
    days = {parser.parse(spaced, dayfirst=is_day_first).date() for is_day_first in orders}
    return {day for day in days if day.year == int(year)}


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
