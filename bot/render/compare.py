"""/compare"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.core.board import Board
from bot.core.diff import Diff
from bot.core.model import Attempt, Submission, short_key
from bot.core.requests import Compare, ShowSubmission
from bot.core.shapes import ShapePair, Timing, match_shapes
from bot.core.text import bold_name, counted, plain
from bot.render.blocks import snippet, table
from bot.render.charts.specs import Bar, SpeedUps
from bot.render.numbers import Unit, stamp, time_text, times
from bot.render.phrases import chart_credit, problem_name
from bot.render.reply import Button, File, Menu, Option, Reply, room_after, small
from bot.render.shapes import MOST_ROWS, ShapeNames
from bot.render.submission import why_not

_TABLE_ROWS, _DIFF_LINES = 12, 20


@dataclass(frozen=True)
class Side:
    submission: Submission
    attempt: Attempt | None  # on the GPU that both ran on, if there is one
    timings: Sequence[Timing] | str = ""  # or the reason there are none


def shared_gpus(first: Submission, second: Submission) -> list[tuple[Attempt, Attempt]]:
    """Their attempts on the same boards, with those that both count first."""
    same_problem = first.problem.id == second.problem.id
    pairs = [(a, b) for a in first.attempts for b in second.attempts if same_problem and a.gpu == b.gpu]
    return sorted(pairs, key=lambda pair: not (pair[0].counts and pair[1].counts))


def comparison(
    request: Compare, first: Side, second: Side, diff: Diff | str, board: Board | None, now: datetime
) -> Reply:
    """`diff` may be the reason there is none."""
    blocks = [
        f"### Submission {first.submission.id} → {second.submission.id}",
        _overall(first, second),
        *(_describe(side, now, with_problem=side.attempt is None) for side in (first, second)),
    ]
    chart = None
    if first.attempt and second.attempt:
        pairs, remark = _pair_up(first.timings, second.timings)
        names = ShapeNames.of([pair.second.spec for pair in pairs])
        if pairs:
            blocks.append(_shape_table(pairs, names))
            chart = _chart(first, second, pairs, names)
        noise = "~ noise: the difference is inside the error" if any(pair.is_noise for pair in pairs) else ""
        blocks.append(small(noise, names.key, remark))

    files = []
    if isinstance(diff, str):
        blocks.append(f"No diff. {diff}")
    elif not diff.patch:
        blocks.append("The code is identical.")
    else:
        blocks.append(f"Code: {counted(diff.added, 'line')} added, {diff.removed:,} removed")
        blocks.append(snippet(diff.patch.split(b"\n", 2)[2], "diff", _DIFF_LINES, room_after(blocks)))
        files.append(File(f"{first.submission.id}-to-{second.submission.id}.diff", diff.patch))
    return Reply(blocks, _controls(request, first, second, board), files, chart)


def _overall(first: Side, second: Side) -> str:
    if first.submission.problem.id != second.submission.problem.id:
        return "They are for different problems, so their times cannot be compared."
    if first.attempt is None or second.attempt is None:
        if not first.submission.attempts or not second.submission.attempts:
            return "One has no recorded run, so their times cannot be compared."
        return "They ran on different GPUs, so their times cannot be compared."
    where = f"on {problem_name(first.submission.problem)} · {plain(first.attempt.gpu, 24)}"
    before, after = first.attempt.score, second.attempt.score
    if not math.isfinite(before + after):
        return f"No overall speed-up {where}: one has no ranked time."
    if before == after:
        return f"**The same time** {where}"
    change = f"{times(before / after)} faster" if after < before else f"{times(after / before)} slower"
    return f"**{change}** {where}"


def _describe(side: Side, now: datetime, *, with_problem: bool) -> str:
    submission, attempt = side.submission, side.attempt
    parts = [
        f"`{submission.id}` {bold_name(submission.person)}",
        problem_name(submission.problem) if with_problem else "",
        plain(", ".join(each.gpu for each in submission.attempts)) if with_problem else "",
        time_text(attempt.score) if attempt and math.isfinite(attempt.score) else "",
        stamp(submission.time, "d"),
        f"does not count: {why_not(attempt, now)}" if attempt and not attempt.counts else "",
    ]
    return " · ".join(filter(None, parts))


def _pair_up(first: Sequence[Timing] | str, second: Sequence[Timing] | str) -> tuple[list[ShapePair], str]:
    if isinstance(first, str):
        return [], first
    if isinstance(second, str):
        return [], second
    pairs = match_shapes(first, second)
    unmatched = len(first) + len(second) - 2 * len(pairs)
    remarks = (
        f"{counted(unmatched, 'shape')} ran in only one of them" if unmatched else "",
        f"the table has the first {_TABLE_ROWS} of {len(pairs)} shapes" if pairs[_TABLE_ROWS:] else "",
    )
    return pairs, " · ".join(filter(None, remarks))


def _shape_table(pairs: Sequence[ShapePair], names: ShapeNames) -> str:
    unit = Unit.fitting(min(min(pair.first.mean, pair.second.mean) for pair in pairs))
    rows = (
        (unit.number(pair.first.mean), unit.number(pair.second.mean), "~" * pair.is_noise + _ratio(pair), name)
        for pair, name in zip(pairs[:_TABLE_ROWS], names.cells, strict=False)
    )
    return table((unit.name, f"→ {unit.name}", "Speed", names.heading), rows)


def _ratio(pair: ShapePair) -> str:
    return f"{pair.speed_up:.2f}×" if 0.1 <= pair.speed_up < 10 else times(pair.speed_up)


def _chart(first: Side, second: Side, pairs: Sequence[ShapePair], names: ShapeNames) -> SpeedUps:
    bars = tuple(
        Bar(name, pair.speed_up, _ratio(pair), pair.is_noise)
        for pair, name in zip(pairs[:MOST_ROWS], names.cells, strict=False)
    )
    title = f"Speed-up by shape · {first.submission.id} → {second.submission.id}"
    faster = sum(bar.ratio > 1 and not bar.is_noise for bar in bars)
    noise = sum(bar.is_noise for bar in bars)
    return SpeedUps(
        title=title,
        alt=f"Bar chart. {title}: {faster} faster, {len(bars) - faster - noise} slower, {noise} within noise.",
        credit=chart_credit(first.submission.problem),
        heading=names.heading,
        bars=bars,
    )


def _controls(request: Compare, first: Side, second: Side, board: Board | None) -> list[Menu | Sequence[Button]]:
    ids = first.submission.id, second.submission.id
    gpu = short_key(first.attempt.gpu) if first.attempt else ""
    gpus = [
        Option(a.gpu, Compare(*ids, short_key(a.gpu)), selected=a == first.attempt)
        for a, _ in shared_gpus(first.submission, second.submission)
    ]
    return [
        _steps(board, second.submission) if request.climb and board else [],
        [Button(f"Submission {id_}", ShowSubmission(id_, gpu), opens=True) for id_ in ids],
        Menu("GPU", gpus if gpus[1:] else []),
    ]


def _steps(board: Board, shown: Submission) -> list[Button]:
    """Buttons to the neighbouring steps of the author's climb."""
    bests = [best.submission_id for best in board.bests_of(shown.person)]
    if shown.id not in bests[1:]:
        return []
    step, last = bests.index(shown.id), len(bests) - 1
    targets = (("‹ Earlier", max(step - 1, 1)), (f"Step {step}/{last}", step), ("Later ›", min(step + 1, last)))
    return [
        Button(text, Compare(bests[to - 1], bests[to], board.key, climb=True), disabled=to == step)
        for text, to in targets
    ]
