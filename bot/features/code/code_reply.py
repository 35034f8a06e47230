"""The card's view of the file, which /code opens."""

from bot.core.model import short_key
from bot.core.requests import ShowCodeOf, ShowLine
from bot.core.text import clip, counted, plain
from bot.features.code.card import View, header, view_buttons
from bot.features.code.outline import by_weight, line_range, role, what_does_the_work
from bot.features.code.preview import kernel_start
from bot.features.code.value import CodeFile
from bot.kernels import TECHNIQUES, Analysis, Evidence, Kernel
from bot.render.blocks import language_of, safe_file_name
from bot.render.excerpt import excerpt
from bot.render.missing import over_upload_limit
from bot.render.reply import LABEL_LIMIT, MOST_OPTIONS, Button, File, Menu, Option, Reply, room_after, small
from bot.render.tags import code_span, sign_in


def code_reply(code: CodeFile) -> Reply:
    """A few numbered lines of the file, with the whole of it attached."""
    blocks = [_which_id(code), _header(code)]
    too_large = over_upload_limit("file", len(code.content), code.upload_limit)
    remarks = _remarks(code, too_large)
    buttons = _buttons(code)
    if not code.content:
        return Reply([*blocks, "The file is empty, or this data leaves it out.", remarks], buttons)

    file = File(safe_file_name(f"code-{code.code_id}", code.file_name), code.content)
    kernel = _kernel_at(code.analysis, code.line) if code.analysis else None
    blocks.append(_caption(code, kernel))
    blocks.append(_lines(code, kernel, language_of(file.name), room_after([*blocks, remarks])))
    return Reply([*blocks, remarks], [*buttons, _kernel_menu(code, kernel)], [] if too_large else [file])


def _which_id(code: CodeFile) -> str:
    if code.namesake is None:
        return ""
    return f"This is code id {code.code_id}. For submission {code.namesake.submission_id}, press its button below."


def _header(code: CodeFile) -> str:
    return header(code.submission, code.gpu) if code.submission else f"### Code id {code.code_id}"


def _remarks(code: CodeFile, too_large: str) -> str:
    return small(
        f"{plain(code.file_name)} · code id {code.code_id}",
        counted(code.analysis.line_count, "line") if code.analysis else "",
        f"also sent in {counted(code.more_submissions, 'other submission')}" if code.more_submissions else "",
        "" if code.is_open else "This code is not open: only you, its author, can see it",
        too_large,
    )


def _buttons(code: CodeFile) -> list[list[Button]]:
    rows = []
    if code.submission:
        rows.append(view_buttons(code.submission, code.gpu, View.CODE, code.code_id))
    if code.namesake:
        number = code.namesake.submission_id
        rows.append([Button(f"Code of submission {number}", ShowCodeOf(number), opens=True)])
    return rows


def _kernel_at(analysis: Analysis, line: int) -> Kernel | None:
    """The innermost kernel around a line, or the main one if no line is given."""
    if not line:
        return analysis.main_kernel
    around = [kernel for kernel in analysis.kernels if kernel.first_line <= line <= kernel.last_line]
    return max(around, key=lambda kernel: kernel.first_line, default=None)


def _evidence_shown(code: CodeFile) -> Evidence | None:
    """The idea that the line was opened for, unless that was a search for text."""
    if code.analysis is None or code.match or not code.line:
        return None
    return next((each for each in code.analysis.evidence if each.line == code.line), None)


def _caption(code: CodeFile, kernel: Kernel | None) -> str:
    analysis = code.analysis
    if not code.line:
        return what_does_the_work(analysis) if analysis else ""
    if analysis is None or kernel is None:
        where = f"Line {code.line}"
    elif code.line == kernel.first_line:
        where = f"{role(kernel, analysis).capitalize()} {code_span(kernel.label, 60)}, {line_range(kernel)}"
    else:
        where = f"Line {code.line}, in {role(kernel, analysis)} {code_span(kernel.label, 60)}"
    evidence = _evidence_shown(code)
    return f"**{TECHNIQUES[evidence.technique].title}** · {where}" if evidence else where


def _lines(code: CodeFile, kernel: Kernel | None, language: str, room: int) -> str:
    if kernel and code.line <= kernel.first_line and not code.match:
        return kernel_start(code.content, kernel, room)
    call = code.analysis.main_call if code.analysis else None
    if call and code.line in (0, call.line) and not code.match:
        return excerpt(code.content, call.line, language, room, match=call.name)
    evidence = _evidence_shown(code)
    match = sign_in(evidence) if evidence else code.match
    return excerpt(code.content, code.line, kernel.fence if kernel else language, room, match=match)


def _kernel_menu(code: CodeFile, shown: Kernel | None) -> Menu:
    """Past Discord's limit, the unused kernels and the smallest are left out."""
    analysis = code.analysis
    if analysis is None:
        return Menu("Kernels", [])
    submission_id = code.submission.id if code.submission else 0
    gpu_key = short_key(code.gpu) if code.gpu else ""
    # Kernels that start on one line would have the same request.
    by_line = {kernel.first_line: kernel for kernel in reversed(by_weight(analysis)[:MOST_OPTIONS])}
    options = [
        Option(
            clip(kernel.label, LABEL_LIMIT),
            ShowLine(code.code_id, first_line, submission_id, gpu_key),
            f"{role(kernel, analysis).capitalize()} · {kernel.language} · {line_range(kernel)}",
            selected=kernel == shown and code.line <= first_line,
        )
        for first_line, kernel in sorted(by_line.items())
    ]
    has_nowhere_to_go = all(option.selected for option in options)
    return Menu("Kernels", [] if has_nowhere_to_go else options)
