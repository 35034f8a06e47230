"""The reply to /compare."""

from collections.abc import Sequence

from bot.core.model import short_key
from bot.core.requests import Compare, ShowSubmission
from bot.core.submission_info import SubmissionInfo
from bot.core.text import bold_names, counted, length, plain
from bot.features.compare.by_shape import shape_by_shape
from bot.features.compare.changes import change_lines, names_techniques
from bot.features.compare.value import ClimbStep, CodeChange, Comparison
from bot.render.blocks import snippet
from bot.render.missing import NO_SHAPES, over_upload_limit, source_lacks
from bot.render.numbers import time_text, times
from bot.render.phrases import problem_name, problem_on_gpu
from bot.render.reply import Button, File, Menu, Option, Reply, room_after, small
from bot.render.submission_info import reason_text
from bot.render.tags import DETECTED, tag_line

_DIFF_LINES = 12  # the whole diff is attached
# What a long table must leave.
_SUMMARY_ROOM = 420
_EXCERPT_ROOM = 380


def compare_reply(comparison: Comparison) -> Reply:
    """The speed-up overall and by shape, and what changed in the code, with the diff attached."""
    first, second = comparison.first, comparison.second
    code = comparison.code
    patch = code.diff.patch if code.diff else b""
    too_large = over_upload_limit("diff", len(patch), comparison.upload_limit)
    without_code = [side for side in (first, second) if not side.submission.has_code]
    lacks_shapes = any(side.shapes.why_missing == NO_SHAPES for side in without_code)

    head = _head(comparison)
    size = _diff_size(code)
    remarks = small(
        source_lacks(without_code[0].submission.problem, shapes=lacks_shapes) if without_code else "",
        too_large,
        DETECTED if names_techniques(code.changes) or (code.own and code.own.techniques) else "",
    )
    room = room_after([*head, size, remarks]) - (_EXCERPT_ROOM if patch else 0)
    shapes, chart = ([], None) if lacks_shapes else shape_by_shape(first, second, room)
    excerpt = _excerpt(code, room_after([*head, *shapes, size, remarks]))

    files = []
    if patch and not too_large:
        files.append(File(f"{first.submission.id}-to-{second.submission.id}.diff", patch))
    return Reply([*head, *shapes, size, excerpt, remarks], _controls(comparison), files, chart)


def _head(comparison: Comparison) -> list[str]:
    first, second = comparison.first.submission, comparison.second.submission
    code = comparison.code
    names = bold_names([first.person, second.person])
    return [
        _overall(first, second, comparison.gpu),
        f"From {names[first.person]} · {_side_line(first, comparison.gpu)}",
        f"To {names[second.person]} · {_side_line(second, comparison.gpu)}",
        *(change_lines(code.changes, _SUMMARY_ROOM) if code.changes else ()),
        f"Your code: {tag_line(code.own)}" if code.own else "",
    ]


def _overall(first: SubmissionInfo, second: SubmissionInfo, gpu: str | None) -> str:
    if first.problem.id != second.problem.id:
        return "They are for different problems, so their times cannot be compared."
    if not first.results or not second.results:
        return "One has no recorded run, so their times cannot be compared."
    before, after = first.result_on(gpu), second.result_on(gpu)
    if before is None or after is None:
        return "They ran on different GPUs, so their times cannot be compared."

    where = f"on {problem_on_gpu(first.problem, before.gpu)}"
    if before.seconds is None or after.seconds is None:
        return f"No overall speed-up {where}: one has no ranked time."
    if after.seconds == before.seconds:
        return f"**The same time** {where}"
    if after.seconds < before.seconds:
        return f"**{times(before.seconds / after.seconds)} faster** {where}"
    return f"**{times(after.seconds / before.seconds)} slower** {where}"


def _side_line(submission: SubmissionInfo, gpu: str | None) -> str:
    result = submission.result_on(gpu)
    parts = []
    if result is None:
        gpus = ", ".join(each.gpu for each in submission.results)
        parts += [problem_name(submission.problem), plain(gpus)]
    elif result.seconds is not None:
        parts.append(time_text(result.seconds))
    day = f"{submission.sent_at:%b %d}"
    parts.append(f"{day}, late" if submission.is_late else day)
    if result and result.why_not:
        parts.append(f"does not count: {reason_text(result.why_not)}")
    return " · ".join(filter(None, parts))


def _diff_size(code: CodeChange) -> str:
    diff = code.diff
    if diff is None:
        return f"No diff. {code.why_missing}" if code.why_missing else ""
    parts = []
    if diff.patch:
        parts.append(f"Code: {counted(diff.added, 'line')} added, {diff.removed:,} removed")
    if diff.line_endings:
        parts.append(f"Line endings: {diff.line_endings}")
    if not parts and not code.changes:
        return "The code is identical."
    return " · ".join(parts)


def _excerpt(code: CodeChange, room: int) -> str:
    if code.changes and code.changes.hunks:
        # Fewer lines, shared among the hunks, rather than a cut through the first.
        for lines in range(_DIFF_LINES, 3, -1):
            text = code.changes.excerpt(lines)
            if length(text) + 20 <= room:
                break
        return snippet(text.encode(), "diff", _DIFF_LINES, room)
    if code.diff and code.diff.patch:
        _old_name, _new_name, hunks = code.diff.patch.split(b"\n", 2)
        return snippet(hunks, "diff", _DIFF_LINES, room)
    return ""


def _controls(comparison: Comparison) -> list[Menu | Sequence[Button]]:
    ids = (comparison.first.submission.id, comparison.second.submission.id)
    gpu_key = "" if comparison.gpu is None else short_key(comparison.gpu)
    gpus = [
        Option(gpu, Compare(*ids, short_key(gpu)), selected=gpu == comparison.gpu) for gpu in comparison.shared_gpus
    ]
    return [
        _step_buttons(comparison.step, gpu_key) if comparison.step else [],
        [Button(f"Submission {id_}", ShowSubmission(id_, gpu_key), opens=True) for id_ in ids],
        Menu("GPU", gpus if len(gpus) > 1 else []),
    ]


def _step_buttons(step: ClimbStep, gpu_key: str) -> list[Button]:
    """Buttons to the neighbouring steps of the author's climb."""
    last = len(step.best_ids) - 1

    def button(text: str, number: int) -> Button:
        request = Compare(step.best_ids[number - 1], step.best_ids[number], gpu_key, climb=True)
        return Button(text, request, disabled=number == step.number)

    return [
        button("‹ Earlier", max(step.number - 1, 1)),
        button(f"Step {step.number}/{last}", step.number),
        button("Later ›", min(step.number + 1, last)),
    ]
