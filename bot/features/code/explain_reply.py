"""/explain"""

from collections import Counter
from dataclasses import replace
from datetime import datetime

from bot.core.model import Attempt, Submission
from bot.core.requests import Explain, ShowCode, ShowLine, ShowSubmission, Techniques
from bot.core.results import Results
from bot.core.text import counted
from bot.features.code.submission_reply import byline, outcome
from bot.kernels import TECHNIQUES, Analysis, Evidence, Reading
from bot.render.reply import Button, Menu, Option, Page, Reply
from bot.render.tags import DETECTED, code_span, line_range, listed, role, tag_line, without_kernel
from bot.services.findings import TOP, TagTally

_TECHNIQUES_PER_PAGE, _MOST_KERNELS = 8, 6


def explanation(
    request: Explain,
    submission: Submission,
    attempt: Attempt | None,
    results: Results,
    analysis: Analysis,
    apart: str,
    now: datetime,
) -> Reply:
    """`apart` is what sets it apart from its board, or why that cannot be said."""
    page = Page.of(request.page, len(analysis.evidence), _TECHNIQUES_PER_PAGE)
    shown = analysis.evidence[page.start : page.stop]
    blocks = [
        f"### Inside submission {submission.id}",
        byline(submission),
        outcome(attempt, results, now) if attempt else "",
        tag_line(analysis),
        _outline(analysis),
        apart and f"### What sets it apart\n{apart}",
        "### Techniques" if analysis.reading is Reading.READ or shown else "",
        *map(_technique, shown),
        "None was detected." if analysis.reading is Reading.READ and not shown else "",
    ]
    buttons = [
        Button("Code", ShowCode(submission.code_id), opens=True),
        Button("Submission", ShowSubmission(submission.id, request.gpu), opens=True),
    ]
    if attempt and (board := results.board_on(attempt.gpu)):
        buttons.append(Button("Techniques of the board", Techniques(board.problem.id, board.key), opens=True))
    # Techniques that one line shows would have the same request.
    lines = {each.line: each for each in reversed(analysis.evidence) if each.line}
    options = [
        Option(f"Line {line}: {each.technique}", ShowLine(submission.code_id, line), each.text or None)
        for line, each in sorted(lines.items())
    ]
    controls = [page.buttons(lambda number: replace(request, page=number)), buttons]
    return Reply(
        blocks, [Menu("Open the code at…", options, opens=True), *controls], boxed=True, labels=[f"{DETECTED}."]
    )


def set_apart(analysis: Analysis, submission: Submission, census: TagTally) -> str:
    """Against the other people's final bests."""
    others = [
        (position, entrant.tags)
        for position, entrant in enumerate(census.entrants)
        if entrant.tags is not None and entrant.place.attempt.person.id != submission.person.id
    ]
    incomplete = [census.completeness.remark] if census.completeness.missing_finals else []
    if not others:
        return "".join(incomplete) or "No other entry on this board has open code that could be read."
    top = [tags for position, tags in others if position < TOP]
    uses, top_uses = Counter(t for _, tags in others for t in tags), Counter(t for tags in top for t in tags)
    own = (*analysis.toolchains, *analysis.techniques)
    rare = sorted((tag for tag in own if uses[tag] * 3 <= len(others)), key=uses.__getitem__)
    lacked = sorted((t for t in TECHNIQUES if t not in own and top_uses[t] * 2 > len(top)), key=lambda t: -top_uses[t])
    lines = []
    if rare:
        found = listed([f"`{tag}` ({uses[tag]:,} of {len(others):,})" for tag in rare], 200)
        lines.append(f"- It uses what few others do: {found}")
    if lacked:
        found = listed([f"`{tag}` ({top_uses[tag]} of {len(top)})" for tag in lacked], 200)
        lines.append(f"- It does without what most others in the top {min(TOP, len(census.entrants))} use: {found}")
    usual = (
        f"Nothing in its tags: they are the usual ones among {counted(len(others), 'other entry', 'other entries')}."
    )
    return "\n".join((*(lines or [usual]), *incomplete))


def _outline(analysis: Analysis) -> str:
    by_weight = sorted(analysis.kernels, key=lambda k: (k != analysis.main_kernel, not k.is_reached, -k.line_count))
    lines = [
        f"- {code_span(kernel.name, 40)} · {role(kernel, analysis)} · {kernel.language} · {line_range(kernel)}"
        for kernel in sorted(by_weight[:_MOST_KERNELS], key=lambda kernel: kernel.first_line)
    ]
    if rest := by_weight[_MOST_KERNELS:]:
        unreached = sum(not kernel.is_reached for kernel in rest)
        lines.append(f"- and {len(rest):,} more{f', {unreached:,} unreached' * bool(unreached)}: see the menu of Code")
    remark = analysis.remark if analysis.main_kernel else without_kernel(analysis)
    return "\n".join(filter(None, ("### Outline", remark, *lines)))


def _technique(evidence: Evidence) -> str:
    technique = TECHNIQUES[evidence.technique]
    shown = f"\n↳ {evidence.line}: {code_span(evidence.text, 70)}" if evidence.line else ""
    return f"**{technique.title}** `{technique.name}`\n{technique.meaning}{shown}\n"
