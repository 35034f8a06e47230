"""/compare"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from bot.core.board import Board
from bot.core.diff import Diff
from bot.core.model import NO_CODE, Attempt, Submission, short_key
from bot.core.requests import Compare, ShowSubmission
from bot.core.shapes import ShapePair, Timing, match_shapes
from bot.core.text import bold_name, counted, length, plain
from bot.features.code.submission_reply import timing_table, why_not
from bot.kernels import Analysis, Changes
from bot.render.blocks import snippet
from bot.render.charts.specs import Bar, SpeedUps
from bot.render.missing import NO_SHAPES, ShapeTimes, over_upload_limit, source_lacks
from bot.render.numbers import Unit, stamp, time_text, times
from bot.render.phrases import chart_credit, problem_name
from bot.render.reply import Button, File, Menu, Option, Reply, room_after, small
from bot.render.shapes import MOST_ROWS, ShapeNames, shape_table
from bot.render.tags import DETECTED, change_lines, has_tags, tag_line

_FEWEST_ROWS, _TABLE_ROWS, _DIFF_LINES = 4, 12, 20
_SUMMARY_ROOM, _EXCERPT_ROOM = 420, 380  # what a long table must leave


@dataclass(frozen=True)
class Compared:
    submission: Submission
    attempt: Attempt | None = None  # on the GPU that both ran on, if there is one
    shapes: ShapeTimes = field(default_factory=ShapeTimes)
    why_not: str = ""  # if the attempt does not count


@dataclass(frozen=True)
class CodeChange:
    diff: Diff | None = None
    changes: Changes | None = None
    why_missing: str = ""
    own: Analysis | None = None  # of the reader's side, where only the other is withheld


@dataclass(frozen=True)
class Side:
    """`Compared`, in the form that `comparison` takes."""

    submission: Submission
    attempt: Attempt | None
    timings: Sequence[Timing] | str = ""  # or the reason there are none


def shared_gpus(first: Submission, second: Submission) -> list[tuple[Attempt, Attempt]]:
    """Their attempts on the same boards, with those that both count first."""
    same_problem = first.problem.id == second.problem.id
    pairs = [(a, b) for a in first.attempts for b in second.attempts if same_problem and a.gpu == b.gpu]
    return sorted(pairs, key=lambda pair: not (pair[0].counts and pair[1].counts))


def compare_reply(
    request: Compare,
    first: Compared,
    second: Compared,
    code: CodeChange,
    board: Board | None,
    upload_limit: int | None = None,
) -> Reply:
    head = [
        f"### Submission {first.submission.id} → {second.submission.id}",
        _overall(first, second),
        *(_describe(side) for side in (first, second)),
        *(change_lines(code.changes, _SUMMARY_ROOM) if code.changes else ()),
        f"Your code: {tag_line(code.own)}" if code.own else "",
    ]
    without_code = [side for side in (first, second) if side.submission.code_id == NO_CODE]
    lacks_shapes = any(side.shapes.why_missing == NO_SHAPES for side in without_code)
    patch = code.diff.patch if code.diff else b""
    fits = upload_limit is None or len(patch) <= upload_limit
    remarks = small(
        source_lacks(without_code[0].submission.problem, shapes=lacks_shapes) if without_code else "",
        "" if fits else over_upload_limit("diff", len(patch), upload_limit or 0),
        DETECTED if (code.changes and has_tags(code.changes)) or (code.own and code.own.techniques) else "",
    )
    size = _size(code)
    room = room_after([*head, size, remarks]) - (_EXCERPT_ROOM if patch else 0)
    shapes, chart = ([], None) if lacks_shapes else _shapes(first, second, room)
    excerpt = _excerpt(code, room_after([*head, *shapes, size, remarks]))
    files = [File(f"{first.submission.id}-to-{second.submission.id}.diff", patch)] if patch and fits else []
    return Reply([*head, *shapes, size, excerpt, remarks], _controls(request, first, second, board), files, chart)


def comparison(
    request: Compare, first: Side, second: Side, diff: Diff | str, board: Board | None, now: datetime
) -> Reply:
    """`compare_reply` without the analysis. `diff` may be the reason there is none."""
    before, after = (
        Compared(s.submission, s.attempt, ShapeTimes.of(s.timings), why_not(s.attempt, now) if s.attempt else "")
        for s in (first, second)
    )
    code = CodeChange(why_missing=diff) if isinstance(diff, str) else CodeChange(diff)
    return compare_reply(request, before, after, code, board)


def _size(code: CodeChange) -> str:
    if code.diff is None:
        return code.why_missing and f"No diff. {code.why_missing}"
    diff = code.diff
    endings = diff.line_endings and f"Line endings: {diff.line_endings}"
    lines = f"Code: {counted(diff.added, 'line')} added, {diff.removed:,} removed" if diff.patch else ""
    return " · ".join(filter(None, (lines, endings))) or ("" if code.changes else "The code is identical.")


def _excerpt(code: CodeChange, room: int) -> str:
    if code.changes and code.changes.hunks:
        # Fewer lines, shared among the hunks, rather than a cut through the first.
        sizes = range(_DIFF_LINES, 3, -1)
        texts = [code.changes.excerpt(lines) for lines in sizes]
        text = next((text for text in texts if length(text) + 20 <= room), texts[-1])
        return snippet(text.encode(), "diff", _DIFF_LINES, room)
    if code.diff and code.diff.patch:
        return snippet(code.diff.patch.split(b"\n", 2)[2], "diff", _DIFF_LINES, room)
    return ""


def _shapes(first: Compared, second: Compared, room: int) -> tuple[list[str], SpeedUps | None]:
    before, after = first.shapes.timings, second.shapes.timings
    if not before or not after:
        reason = small((second if before else first).shapes.why_missing)
        # While a problem runs, an author still sees their own side.
        if (known := first if before else second if after else None) is None:
            return [reason], None
        title = f"`{known.submission.id}` alone, shape by shape:"
        return [title, *timing_table(known.shapes.timings, "", room - len(title + reason)), reason], None

    pairs = match_shapes(before, after)
    unmatched = len(before) + len(after) - 2 * len(pairs)
    apart = f"{counted(unmatched, 'shape')} ran in only one of them" if unmatched else ""
    if not pairs:
        return [small(apart)], None
    unit = Unit.fitting(min(min(pair.first.mean, pair.second.mean) for pair in pairs))
    rows = [
        (unit.number(pair.first.mean), unit.number(pair.second.mean), "~" * pair.is_noise + _ratio(pair))
        for pair in pairs[:_TABLE_ROWS]
    ]
    noise = "~ noise: the difference is inside the error" if any(pair.is_noise for pair in pairs) else ""
    for count in range(len(rows), 0, -1):
        text, names = shape_table((unit.name, f"→ {unit.name}", "Speed"), rows[:count], [p.second.spec for p in pairs])
        cut = f"the table has the first {count} of {len(pairs)} shapes" if pairs[count:] else ""
        blocks = [text, small(noise, names.key, apart, cut)]
        if sum(map(length, blocks)) < room or count <= _FEWEST_ROWS:
            break
    return blocks, _chart(first, second, pairs, names)


def _overall(first: Compared, second: Compared) -> str:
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


def _describe(side: Compared) -> str:
    submission, attempt, with_problem = side.submission, side.attempt, side.attempt is None
    parts = [
        f"`{submission.id}` {bold_name(submission.person)}",
        problem_name(submission.problem) if with_problem else "",
        plain(", ".join(each.gpu for each in submission.attempts)) if with_problem else "",
        time_text(attempt.score) if attempt and math.isfinite(attempt.score) else "",
        stamp(submission.time, "d"),
        f"does not count: {side.why_not}" if attempt and not attempt.counts else "",
    ]
    return " · ".join(filter(None, parts))


def _ratio(pair: ShapePair) -> str:
    return f"{pair.speed_up:.2f}×" if 0.1 <= pair.speed_up < 10 else times(pair.speed_up)


def _chart(first: Compared, second: Compared, pairs: Sequence[ShapePair], names: ShapeNames) -> SpeedUps:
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


def _controls(
    request: Compare, first: Compared, second: Compared, board: Board | None
) -> list[Menu | Sequence[Button]]:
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
