"""/code"""

import re
import textwrap
from collections.abc import Sequence
from datetime import UTC, datetime

from bot.core.model import NO_CODE, Code, Submission
from bot.core.requests import Explain, ShowLine, ShowSubmission
from bot.core.snapshot import Snapshot
from bot.core.text import ELLIPSIS, clip, counted, plain
from bot.features.code.submission_reply import byline, outcome
from bot.kernels import Analysis, Kernel, source_lines
from bot.render.blocks import language_of, safe_file_name, snippet
from bot.render.missing import lacks_code, over_upload_limit, source_lacks, why_withheld
from bot.render.reply import MOST_OPTIONS, Button, File, Menu, Option, Reply, room_after, small
from bot.render.tags import DETECTED, code_span, line_range, role, tag_line, without_kernel

_MOST_SUBMISSIONS, _MOST_GPUS = 2, 4
_SNIPPET_LINES, _KERNEL_LINES, _LINES_BEFORE_MATCH = 15, 24, 3
_SIGNATURE_LINES, _LONGEST_SIGNATURE = 5, 120
_MOST_CONSIDERED = 500
_OPENS_BODY = re.compile(r"[{:]\s*(//.*|#.*)?$")


def code_file(
    code: Code,
    content: bytes,
    snapshot: Snapshot,
    now: datetime,
    analysis: Analysis | None = None,
    *,
    line: int = 0,
    was_typed: bool = True,
    upload_limit: int | None = None,
) -> Reply:
    """Opens at `line`, or else at the main kernel. An id that was typed may have been meant as a submission's."""
    submissions = submissions_of(code, snapshot)[:_MOST_SUBMISSIONS]
    hint = _as_submission_id(code.id, snapshot) if was_typed and code.id not in code.submission_ids else ""
    blocks = [hint and f"**This is code id {code.id}.** {hint}.", f"### Code id {code.id} · {plain(code.file_name)}"]
    for number, submission in enumerate(submissions):
        results = snapshot.results[submission.problem.id]
        attempts = sorted(submission.attempts, key=lambda attempt: not attempt.counts)[: 1 if number else _MOST_GPUS]
        blocks += [f"{byline(submission)} · submission {submission.id}"]
        blocks += [outcome(attempt, results, now) for attempt in attempts]

    more = len(code.submission_ids) - len(submissions)
    fits = upload_limit is None or len(content) <= upload_limit
    remarks = small(
        f"Also sent in {counted(more, 'other submission')}" if more and submissions else "",
        "" if code.is_open else "This code is not open: only you, its author, can see it",
        "" if fits else over_upload_limit("file", len(content), upload_limit or 0),
        DETECTED if analysis and analysis.techniques else "",
    )
    buttons = [Button(f"Submission {each.id}", ShowSubmission(each.id), opens=True) for each in submissions]
    if not content:
        return Reply([*blocks, "The file is empty, or this data leaves it out.", remarks], [buttons])

    file = File(safe_file_name(f"code-{code.id}", code.file_name), content)
    kernel = _kernel_at(analysis, line) if analysis else None
    if analysis:
        blocks += [tag_line(analysis), _whereabouts(analysis, kernel, line)]
        buttons += [Button("Explain", Explain(each.id), opens=True) for each in submissions[:1]]
    preview = _preview(file, kernel, line, room_after([*blocks, remarks]))
    menu = Menu("Kernels", _kernel_options(code, analysis, kernel, line) if analysis else [])
    return Reply([*blocks, preview, remarks], [menu, buttons], [file] if fits else [])


def submissions_of(code: Code, snapshot: Snapshot) -> list[Submission]:
    """The fastest first."""
    return sorted(filter(None, map(snapshot.submission, code.submission_ids[:_MOST_CONSIDERED])), key=_best_first)


def no_such_code(code_id: int, snapshot: Snapshot) -> str:
    if lacks_code(snapshot.results.values()):
        return source_lacks(None)
    return f"No code has the code id {code_id}. Find a submission in `/top`, open it and press Code."


def withheld_code(code: Code, snapshot: Snapshot) -> str:
    """For an id that was typed."""
    hint = _as_submission_id(code.id, snapshot)
    return "\n".join(filter(None, (hint and f"{hint}.", why_withheld(code))))


def _as_submission_id(number: int, snapshot: Snapshot) -> str:
    submission = snapshot.submission(number)
    if submission is None or submission.code_id == number:
        return ""
    is_hidden = submission.code_id == NO_CODE or submission.problem.keeps_code_shut(datetime.now(UTC))
    its_code = "" if is_hidden else f" or `/code {submission.code_id}`"
    return f"If you meant submission id {number}, use `/submission {number}`{its_code}"


def _best_first(submission: Submission) -> tuple[bool, float, int]:
    scores = [attempt.score for attempt in submission.attempts if attempt.counts]
    return (not scores, min(scores, default=0), submission.id)


def _kernel_at(analysis: Analysis, line: int) -> Kernel | None:
    if not line:
        return analysis.main_kernel
    around = [kernel for kernel in analysis.kernels if kernel.first_line <= line <= kernel.last_line]
    return max(around, key=lambda kernel: kernel.first_line, default=None)


def _whereabouts(analysis: Analysis, kernel: Kernel | None, line: int) -> str:
    if kernel is None:
        return f"Around line {line}:" if line else without_kernel(analysis)
    name = f"{role(kernel, analysis)} {code_span(kernel.name, 60)} · {kernel.language} · {line_range(kernel)}"
    where = f"Around line {line}, in {name}" if line > kernel.first_line else name[0].upper() + name[1:]
    return f"{analysis.remark}\n{where}".lstrip()


def _preview(file: File, kernel: Kernel | None, line: int, room: int) -> str:
    language = kernel.fence if kernel else language_of(file.name)
    if kernel and line <= kernel.first_line:
        lines = _with_short_signature(source_lines(file.data)[kernel.first_line - 1 : kernel.last_line], kernel.name)
        # Blank lines would spend a small window on nothing.
        return snippet(_dedented([each for each in lines if each.strip()]), language, _KERNEL_LINES, room)
    if line:
        start = max(line - 1 - _LINES_BEFORE_MATCH, 0)
        lines = source_lines(file.data)[start : start + _SNIPPET_LINES + 1]
        # The match may lie past the width of a snippet.
        lines[line - 1 - start : line - start] = _wrapped(lines[line - 1 - start : line - start])
        return snippet(_dedented(lines), language, _SNIPPET_LINES, room)
    return snippet(file.data, language, _SNIPPET_LINES, room)


def _wrapped(lines: Sequence[str]) -> list[str]:
    return [part for line in lines for part in textwrap.wrap(line[:800], 96, subsequent_indent="    ") or [""]]


def _with_short_signature(lines: Sequence[str], name: str) -> Sequence[str]:
    """Real kernels take dozens of parameters, one a line, which would leave no room for the body."""
    head = [line[:400] for line in lines[:_LONGEST_SIGNATURE]]
    declaration = re.compile(rf"\b{re.escape(name)}\s*\(")
    named = next((number for number, line in enumerate(head) if declaration.search(line)), 0)
    end = next((number for number, line in enumerate(head) if number >= named and _OPENS_BODY.search(line)), 0)
    if end <= _SIGNATURE_LINES:
        return lines
    return [*_abridged(lines[:named]), *_abridged(lines[named:end]), *lines[end:]]


def _abridged(lines: Sequence[str]) -> Sequence[str]:
    return [*lines[:2], lines[2].removesuffix(lines[2].lstrip()) + ELLIPSIS, lines[-1]] if lines[4:] else lines


def _dedented(lines: Sequence[str]) -> bytes:
    return textwrap.dedent("\n".join(line[:400] for line in lines[: _KERNEL_LINES + 1])).encode()


def _kernel_options(code: Code, analysis: Analysis, shown: Kernel | None, line: int) -> list[Option]:
    """Past Discord's limit, the unreached and the smallest are left out."""
    by_weight = sorted(analysis.kernels, key=lambda k: (k != analysis.main_kernel, not k.is_reached, -k.line_count))
    # Kernels that start on one line would have the same request.
    kernels = {kernel.first_line: kernel for kernel in reversed(by_weight[:MOST_OPTIONS])}
    options = [
        Option(
            clip(kernel.name, 100),
            ShowLine(code.id, first_line),
            f"{role(kernel, analysis).capitalize()} · {kernel.language} · {line_range(kernel)}",
            selected=kernel == shown and line <= first_line,
        )
        for first_line, kernel in sorted(kernels.items())
    ]
    return [] if all(option.selected for option in options) else options
