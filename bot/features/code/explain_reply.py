"""The reply to /explain."""

from dataclasses import replace

from bot.core.model import short_key
from bot.core.requests import ShowCode, ShowLine, ShowSubmission, Techniques
from bot.core.text import counted
from bot.features.code.outline import by_weight, line_range, role, without_kernel
from bot.features.code.value import Contrast, Explanation
from bot.kernels import TECHNIQUES, Analysis, Evidence, Reading
from bot.render.reply import Button, Menu, Option, Page, Reply
from bot.render.submission_info import byline, result_line
from bot.render.tags import DETECTED, as_many_as_fit, code_span, tag_line

_TECHNIQUES_PER_PAGE = 8
_MOST_KERNELS = 6
_TAGS_ROOM = 200


def explain_reply(explanation: Explanation) -> Reply:
    """An outline of its kernels, what sets it apart, and a page of its techniques."""
    submission = explanation.submission
    analysis = explanation.analysis
    result = submission.result_on(explanation.gpu)
    page = Page.of(explanation.request.page, len(analysis.evidence), _TECHNIQUES_PER_PAGE)
    apart = _set_apart(explanation.contrast) if explanation.contrast else explanation.why_no_contrast
    blocks = [
        f"### Inside submission {submission.id}",
        byline(submission),
        result_line(result) if result else "",
        tag_line(analysis),
        _outline(analysis),
        f"### What sets it apart\n{apart}" if apart else "",
        *_techniques(analysis, page),
    ]
    pages = page.buttons(lambda number: replace(explanation.request, page=number))
    return Reply(blocks, [_line_menu(explanation), pages, _buttons(explanation)], boxed=True, labels=[f"{DETECTED}."])


def _outline(analysis: Analysis) -> str:
    kernels = by_weight(analysis)
    shown, rest = kernels[:_MOST_KERNELS], kernels[_MOST_KERNELS:]
    lines = [
        f"- {code_span(kernel.name, 40)} · {role(kernel, analysis)} · {kernel.language} · {line_range(kernel)}"
        for kernel in sorted(shown, key=lambda kernel: kernel.first_line)
    ]
    if rest:
        more = f"{len(rest):,} more"
        unreached = sum(not kernel.is_reached for kernel in rest)
        if unreached:
            more += f", {unreached:,} unreached"
        lines.append(f"- and {more}: see the menu of Code")
    remark = analysis.remark if analysis.main_kernel else without_kernel(analysis)
    return "\n".join(filter(None, ("### Outline", remark, *lines)))


def _set_apart(contrast: Contrast) -> str:
    if not contrast.others:
        return contrast.why_incomplete or "No other entry on this board has open code that could be read."
    lines = []
    if contrast.rare:
        tags = [f"`{each.tag}` ({each.users:,} of {contrast.others:,})" for each in contrast.rare]
        lines.append(f"- It uses what few others do: {as_many_as_fit(tags, _TAGS_ROOM)}")
    if contrast.lacked:
        tags = [f"`{each.tag}` ({each.users} of {contrast.others_in_top})" for each in contrast.lacked]
        whose = f"most others in the top {contrast.top_size}"
        lines.append(f"- It does without what {whose} use: {as_many_as_fit(tags, _TAGS_ROOM)}")
    if not lines:
        others = counted(contrast.others, "other entry", "other entries")
        lines.append(f"Nothing in its tags: they are the usual ones among {others}.")
    if contrast.why_incomplete:
        lines.append(contrast.why_incomplete)
    return "\n".join(lines)


def _techniques(analysis: Analysis, page: Page) -> list[str]:
    shown = analysis.evidence[page.start : page.stop]
    if shown:
        return ["### Techniques", *map(_technique, shown)]
    # Of a file that could not be read, it is unknown whether it has any.
    return ["### Techniques", "None was detected."] if analysis.reading is Reading.READ else []


def _technique(evidence: Evidence) -> str:
    technique = TECHNIQUES[evidence.technique]
    quote = f"\n↳ {evidence.line}: {code_span(evidence.text, 70)}" if evidence.line else ""
    return f"**{technique.title}** `{technique.name}`\n{technique.meaning}{quote}\n"


def _line_menu(explanation: Explanation) -> Menu:
    # Techniques that one line shows would have the same request.
    by_line = {each.line: each for each in reversed(explanation.analysis.evidence) if each.line}
    options = [
        Option(f"Line {line}: {evidence.technique}", ShowLine(explanation.code_id, line), evidence.text or None)
        for line, evidence in sorted(by_line.items())
    ]
    return Menu("Open the code at…", options, opens=True)


def _buttons(explanation: Explanation) -> list[Button]:
    submission = explanation.submission
    buttons = [
        Button("Code", ShowCode(explanation.code_id), opens=True),
        Button("Submission", ShowSubmission(submission.id, explanation.request.gpu), opens=True),
    ]
    if explanation.gpu is not None and explanation.has_board:
        request = Techniques(submission.problem.id, short_key(explanation.gpu))
        buttons.append(Button("Techniques of the board", request, opens=True))
    return buttons
