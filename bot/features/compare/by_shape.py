"""The part of /compare that goes shape by shape: its table and its chart."""

from collections.abc import Sequence

from bot.core.shapes import ShapePair, match_shapes
from bot.core.text import counted, length
from bot.features.compare.chart import Bar, SpeedUps
from bot.features.compare.value import ComparedSide
from bot.render.numbers import Unit, times
from bot.render.phrases import chart_credit
from bot.render.reply import small
from bot.render.shapes import MOST_ROWS, ShapeNames, shape_table
from bot.render.submission_info import timing_table

_FEWEST_ROWS = 4
_TABLE_ROWS = 12


def shape_by_shape(first: ComparedSide, second: ComparedSide, room: int) -> tuple[list[str], SpeedUps | None]:
    """A table that aims to fit in `room` characters, and a chart if any shape ran in both."""
    before = first.shapes.timings
    after = second.shapes.timings
    if not before or not after:
        return _one_side_at_most(first, second, room), None

    pairs = match_shapes(before, after)
    unmatched = len(before) + len(after) - 2 * len(pairs)
    apart = f"{counted(unmatched, 'shape')} ran in only one of them" if unmatched else ""
    if not pairs:
        return [small(apart)], None

    unit = Unit.fitting(min(min(pair.first.mean, pair.second.mean) for pair in pairs))
    heading = ("From", "To", "Speed")
    rows = [_row(pair, unit) for pair in pairs[:_TABLE_ROWS]]
    specs = [pair.second.spec for pair in pairs]
    for count in range(len(rows), 0, -1):
        table, names = shape_table(heading, rows[:count], specs)
        cut = f"the table has the first {count} of {len(pairs)} shapes" if count < len(pairs) else ""
        blocks = [table, small(f"Times in {unit.name}", names.key, apart, cut)]
        if sum(map(length, blocks)) < room or count <= _FEWEST_ROWS:
            break
    return blocks, _chart(first, second, pairs, names)


def _one_side_at_most(first: ComparedSide, second: ComparedSide, room: int) -> list[str]:
    """While a problem runs, an author still sees their own side."""
    known, missing = (first, second) if first.shapes.timings else (second, first)
    reason = small(missing.shapes.why_missing)
    if not known.shapes.timings:
        return [reason]
    title = f"Submission {known.submission.id} alone, shape by shape:"
    return [title, *timing_table(known.shapes.timings, room - len(title + reason)), reason]


def _row(pair: ShapePair, unit: Unit) -> tuple[str, str, str]:
    speed = "noise" if pair.is_noise else _ratio(pair)
    return unit.number(pair.first.mean), unit.number(pair.second.mean), speed


def _ratio(pair: ShapePair) -> str:
    return f"{pair.speed_up:.2f}×" if 0.1 <= pair.speed_up < 10 else times(pair.speed_up)


def _chart(first: ComparedSide, second: ComparedSide, pairs: Sequence[ShapePair], names: ShapeNames) -> SpeedUps:
    bars = tuple(
        Bar(name, pair.speed_up, _ratio(pair), pair.is_noise)
        for pair, name in zip(pairs[:MOST_ROWS], names.cells, strict=False)
    )
    title = f"Speed-up by shape · {first.submission.id} → {second.submission.id}"
    faster = sum(bar.ratio > 1 and not bar.is_noise for bar in bars)
    noise = sum(bar.is_noise for bar in bars)
    slower = len(bars) - faster - noise
    return SpeedUps(
        title=title,
        alt=f"Bar chart. {title}: {faster} faster, {slower} slower, {noise} within noise.",
        credit=chart_credit(first.submission.problem),
        heading=names.heading,
        bars=bars,
    )
