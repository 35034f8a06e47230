"""Reading the `at` option."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from bot.core.errors import Mistake
from bot.core.model import EPOCH, Problem
from bot.core.text import plain

EXAMPLES = "`deadline`, `2025-11-20`, `2025-11-20 18:30` (UTC) or `3d ago`"

_UNITS = {
    **dict.fromkeys(("m", "min", "minute"), timedelta(minutes=1)),
    **dict.fromkeys(("h", "hr", "hour"), timedelta(hours=1)),
    **dict.fromkeys(("d", "day"), timedelta(days=1)),
    **dict.fromkeys(("w", "week"), timedelta(weeks=1)),
}
_AGO = re.compile(r"(\d{1,6}(?:\.\d+)?) ?([a-z]+?)s? ago")
_DISCORD_TIMESTAMP = re.compile(r"<t:(\d{1,11})(?::[a-z])?>")
_DATES = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_TIMES = (" %H:%M", " %H:%M:%S")
_END_OF_DAY = timedelta(days=1, microseconds=-1)


def parse_moment(typed: str, problem: Problem, now: datetime) -> datetime:
    """The past moment that `typed` names. A date alone means the end of that day, in UTC."""
    text = " ".join(typed.lower().split()).removesuffix(" utc")
    if text == "deadline":
        if problem.deadline is None:
            raise Mistake("This data gives no deadline for that problem. Give a date, such as `2025-11-20`.")
        readings = {problem.deadline}
    else:
        readings = _readings(text, now)

    if len(readings) > 1:
        first, second = sorted(readings)
        form = "%Y-%m-%d %H:%M" if ":" in text else "%Y-%m-%d"
        raise Mistake(
            f'"{plain(typed)}" could be {first.day} {first:%B} or {second.day} {second:%B}. '
            f"Write `{first:{form}}` or `{second:{form}}`."
        )
    if not readings or (moment := readings.pop()) < EPOCH:
        raise Mistake(f'"{plain(typed)}" is not a moment I can read. Try {EXAMPLES}.')
    if moment > now:
        raise Mistake(f"<t:{int(moment.timestamp())}:f> is still to come. Leave `at` out for the standings now.")
    return moment


def _readings(text: str, now: datetime) -> set[datetime]:
    if stamp := _DISCORD_TIMESTAMP.fullmatch(text):
        return {EPOCH + timedelta(seconds=int(stamp[1]))}
    if ago := _AGO.fullmatch(text):
        with suppress(KeyError, OverflowError):
            return {now - float(ago[1]) * _UNITS[ago[2]]}
        return set()
    if re.search(r"\d[+-]\d\d:", text) and not re.search(r"[ t]\d", text):
        return set()  # an offset with no time, which Python would take for the time
    if ":" in text:
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(text.upper())
            return {moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)}

    spaced = " ".join(re.split(r"[-/., ]+", text))
    readings = set()
    for date in _DATES:
        for time in ("", *_TIMES):
            with suppress(ValueError):
                moment = datetime.strptime(spaced, date + time).replace(tzinfo=UTC)
                # Today has no end yet.
                readings.add(moment if time or moment > now else min(moment + _END_OF_DAY, now))
    return readings
