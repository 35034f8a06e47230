"""A submission in words: how it ranks, and its times shape by shape."""

from collections.abc import Sequence

from bot.core.shapes import Timing
from bot.core.submission_info import GpuResult, WhyNotCounted
from bot.core.text import counted, length, plain
from bot.render.numbers import Unit, time_text
from bot.render.reply import small
from bot.render.shapes import MOST_ROWS, shape_table
from bot.render.winners import winner_line

_REASONS = {
    WhyNotCounted.FLAGGED: "it was flagged",
    WhyNotCounted.IMPOSSIBLE: "its time is impossible (under 100 ns, or not finite)",
    WhyNotCounted.FAILED: "it failed its public run",
    WhyNotCounted.SECRET_FAILED: "it failed the secret check",
    WhyNotCounted.SECRET_MISSING: "it lacks a pass of the secret check",
    WhyNotCounted.PRACTICE: "it was a test or benchmark only",
    WhyNotCounted.RUNNING: "it is still running",
    WhyNotCounted.NEVER_FINISHED: "it never finished",
    WhyNotCounted.NOT_IN_THIS_DATA: "this data has no ranked run for it",
    WhyNotCounted.FAILED_BEFORE_RUNNING: "it failed before any run was recorded",
}


def reason_text(reason: WhyNotCounted) -> str:
    """A clause that can follow "does not count:"."""
    return _REASONS[reason]


def result_line(result: GpuResult) -> str:
    """The time on one GPU and where it ranks, or why it does not."""
    gpu = plain(result.gpu, 24)
    time = "" if result.seconds is None else time_text(result.seconds)
    place = result.place
    if place is None:
        verb = f"{time}, which does" if time else "does"
        reason = f": {reason_text(result.why_not)}" if result.why_not else ""
        return f"{gpu}: {verb} not count{reason}."

    rank = f"**#{place.rank}** of {place.ranked:,}"
    standing = f"ranks {rank}" if place.is_authors_best else f"would rank {rank}; their best is #{place.authors_rank}"
    line = f"{gpu}: **{time}** · {standing}"
    return f"{line}\n{winner_line(result.winners)}" if result.winners else line


def timing_table(timings: Sequence[Timing], room: int) -> list[str]:
    """A table of per-shape times and its small print, with as many rows as fit in `room` characters."""
    unit = Unit.fitting(min(timing.mean for timing in timings))
    specs = [timing.spec for timing in timings]
    rows = [
        (unit.number(timing.mean), "?" if timing.error is None else unit.number(timing.error, 2))
        for timing in timings[:MOST_ROWS]
    ]
    for count in range(len(rows), 0, -1):
        table, names = shape_table((unit.name, "Error"), rows[:count], specs)
        left_out = len(timings) - count
        more = f"{counted(left_out, 'more shape')} not shown" if left_out else ""
        blocks = [table, small(names.key, more)]
        if sum(map(length, blocks)) < room:
            break
    return blocks
