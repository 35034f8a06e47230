"""The parts of /explain that its menu opens, and the wording that the first page shares with them."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.core.competitions import WriteUp
from bot.core.text import counted, length, one_line, plain
from bot.features.code.outline import line_range, role, step_lines, what_does_the_work
from bot.features.code.value import Contrast, Explanation
from bot.kernels import TECHNIQUES, Evidence
from bot.render.reply import Page, small
from bot.render.tags import DETECTED, code_span, evidence_span

_IDEAS_PER_PAGE = 4
_LAUNCHES_PER_PAGE = 10
_NOTES_ROOM = 1300  # with the links
_MOST_WRITE_UPS = 4


class Section(NamedTuple):
    """What stands under the card's header."""

    blocks: Sequence[str]
    page: Page | None = None


def every_idea(explanation: Explanation) -> Section:
    """Each idea with what it is for and the line that shows it."""
    page = Page.of(explanation.request.page, len(explanation.ideas), _IDEAS_PER_PAGE)
    blocks = [
        "\n".join(filter(None, (idea_title(each, explanation), TECHNIQUES[each.technique].meaning, proof(each, 70))))
        for each in explanation.ideas[page.start : page.stop]
    ]
    return Section([*(f"\n{block}" for block in blocks), small(DETECTED, explanation.why_no_contrast)], page)


def lacked_ideas(explanation: Explanation) -> Section:
    """What most of the others at the top of its board use, and it does not."""
    contrast = explanation.contrast
    assert contrast
    page = Page.of(explanation.request.page, len(contrast.lacked), _IDEAS_PER_PAGE)
    blocks = [f"It does without what most others in the top {contrast.top_size} use."]
    for each in contrast.lacked[page.start : page.stop]:
        idea = TECHNIQUES[each.tag]
        blocks.append(f"\n**{idea.title}** · {each.users} of {contrast.others_in_top}\n{idea.meaning}")
    return Section([*blocks, small(DETECTED)], page)


def launches(explanation: Explanation) -> Section:
    """Every launch and library call in order, then the kernels whose launch was not seen."""
    analysis = explanation.analysis
    launched = {step.kernel for step in analysis.steps}
    lines = step_lines(analysis.steps)
    lines += [
        f"- {code_span(kernel.label)} · {role(kernel, analysis)} · {line_range(kernel)}"
        for kernel in analysis.kernels
        if kernel not in launched
    ]
    page = Page.of(explanation.request.page, len(lines), _LAUNCHES_PER_PAGE)
    return Section([what_does_the_work(analysis), *lines[page.start : page.stop]], page)


def notes(explanation: Explanation) -> Section:
    """The author's notes from the file's header, and what competitors wrote about the problem."""
    own = explanation.analysis.notes
    links = [f"- {write_up_link(each)}" for each in explanation.write_ups[:_MOST_WRITE_UPS]]
    if links:
        links.insert(0, "\n**Write-ups of this problem**")
    if own is None:
        return Section(links)
    room = _NOTES_ROOM - sum(map(length, links))
    return Section([f"**The author's notes**, from line {own.line}", quotation(own.text, room), *links])


def idea_title(evidence: Evidence, explanation: Explanation) -> str:
    """An idea's name and, where that is known, how many others on the board have it."""
    title = f"**{TECHNIQUES[evidence.technique].title}**"
    return f"{title} · {_rarity(evidence.technique, explanation.contrast)}" if explanation.contrast else title


def _rarity(tag: str, contrast: Contrast) -> str:
    users = contrast.users[tag]
    if users:
        return f"{users:,} of {counted(contrast.others, 'other')}"
    return "only this entry, of those read" if contrast.has_unread else "only this entry"


def proof(evidence: Evidence, columns: int) -> str:
    """The line that shows an idea, or nothing where no one line does."""
    return f"-# Line {evidence.line}: {evidence_span(evidence, columns)}" if evidence.line else ""


def quotation(text: str, room: int) -> str:
    """Someone's prose as a block quote of at most `room` characters, in which none of their markup works."""
    lines: list[str] = []
    for line in filter(None, map(one_line, text.splitlines())):
        if room < 30:
            return "\n".join(lines).removesuffix("…") + "…"
        lines.append(f"> {plain(line, room - 4)}")
        room -= length(lines[-1]) + 1
    return "\n".join(lines)


def write_up_link(write_up: WriteUp) -> str:
    """Its title as a link that Discord does not unfold, and who wrote it."""
    # A backslash would show in a link's text, so what could end the link is dropped instead.
    title = one_line(write_up.title.translate(str.maketrans("", "", "[]<>*_`")))
    return f"[{title}](<{write_up.url}>), by {plain(write_up.author)}"
