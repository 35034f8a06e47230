"""The reply to /code."""

from bot.core.requests import Explain, ShowLine, ShowSubmission
from bot.core.text import clip, counted, plain
from bot.features.code.outline import by_weight, line_range, role, without_kernel
from bot.features.code.preview import preview
from bot.features.code.refusals import namesake_hint
from bot.features.code.submission_reply import MOST_GPUS
from bot.features.code.value import CodeFile
from bot.kernels import Analysis, Kernel
from bot.render.blocks import safe_file_name
from bot.render.missing import over_upload_limit
from bot.render.reply import LABEL_LIMIT, MOST_OPTIONS, Button, File, Menu, Option, Reply, room_after, small
from bot.render.submission_info import byline, result_line
from bot.render.tags import DETECTED, code_span, tag_line


def code_reply(code: CodeFile) -> Reply:
    """Who sent the file and a few of its lines, with the whole of it attached."""
    blocks = _heading(code)
    too_large = over_upload_limit("file", len(code.content), code.upload_limit)
    remarks = _remarks(code, too_large)
    labels = _labels(code)
    buttons = [Button(f"Submission {each.id}", ShowSubmission(each.id), opens=True) for each in code.submissions]
    if not code.content:
        return Reply([*blocks, "The file is empty, or this data leaves it out.", remarks], [buttons], labels=labels)

    kernel = None
    options = []
    if code.analysis:
        kernel = _kernel_at(code.analysis, code.line)
        options = _kernel_options(code, code.analysis, kernel)
        blocks += [tag_line(code.analysis), _whereabouts(code.analysis, kernel, code.line)]
        if code.submissions:
            buttons.append(Button("Explain", Explain(code.submissions[0].id), opens=True))
    file = File(safe_file_name(f"code-{code.code_id}", code.file_name), code.content)
    blocks.append(preview(file, kernel, code.line, room_after([*blocks, remarks])))
    files = [] if too_large else [file]
    return Reply([*blocks, remarks], [Menu("Kernels", options), buttons], files, labels=labels)


def _heading(code: CodeFile) -> list[str]:
    blocks = [
        f"**This is code id {code.code_id}.** {namesake_hint(code.namesake)}" if code.namesake else "",
        f"### Code id {code.code_id} · {plain(code.file_name)}",
    ]
    for position, submission in enumerate(code.submissions):
        counting_first = sorted(submission.results, key=lambda result: not result.counts)
        most = MOST_GPUS if position == 0 else 1
        blocks.append(f"{byline(submission)} · submission {submission.id}")
        blocks += map(result_line, counting_first[:most])
    return blocks


def _remarks(code: CodeFile, too_large: str) -> str:
    has_more = code.submissions and code.more_submissions
    return small(
        f"Also sent in {counted(code.more_submissions, 'other submission')}" if has_more else "",
        "" if code.is_open else "This code is not open: only you, its author, can see it",
        too_large,
        DETECTED if code.analysis and code.analysis.techniques else "",
    )


def _labels(code: CodeFile) -> list[str]:
    number = code.typed_submission_id
    if number is None:
        return []
    return [f"No code has the code id {number}, so this is the code of submission {number}"]


def _kernel_at(analysis: Analysis, line: int) -> Kernel | None:
    """The innermost kernel around a line, or the main one if no line is given."""
    if not line:
        return analysis.main_kernel
    around = [kernel for kernel in analysis.kernels if kernel.first_line <= line <= kernel.last_line]
    return max(around, key=lambda kernel: kernel.first_line, default=None)


def _whereabouts(analysis: Analysis, kernel: Kernel | None, line: int) -> str:
    if kernel is None:
        return f"Around line {line}:" if line else without_kernel(analysis)
    part = role(kernel, analysis)
    opening = f"Around line {line}, in {part}" if line > kernel.first_line else part.capitalize()
    where = f"{opening} {code_span(kernel.name, 60)} · {kernel.language} · {line_range(kernel)}"
    return f"{analysis.remark}\n{where}".lstrip()


def _kernel_options(code: CodeFile, analysis: Analysis, shown: Kernel | None) -> list[Option]:
    """The menu of kernels. Past Discord's limit, the unreached and the smallest are left out."""
    # Kernels that start on one line would have the same request.
    by_line = {kernel.first_line: kernel for kernel in reversed(by_weight(analysis)[:MOST_OPTIONS])}
    options = [
        Option(
            clip(kernel.name, LABEL_LIMIT),
            ShowLine(code.code_id, first_line),
            f"{role(kernel, analysis).capitalize()} · {kernel.language} · {line_range(kernel)}",
            selected=kernel == shown and code.line <= first_line,
        )
        for first_line, kernel in sorted(by_line.items())
    ]
    has_nowhere_to_go = all(option.selected for option in options)
    return [] if has_nowhere_to_go else options
