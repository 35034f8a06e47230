"""The card's view of how the code works, which /explain opens: a short first page, and a menu for the rest."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from bot.core.model import short_key
from bot.core.requests import Explain, ShowLine, Techniques
from bot.features.code import explain_parts as parts
from bot.features.code.card import View, header, view_buttons
from bot.features.code.explain_parts import Section
from bot.features.code.overview import overview
from bot.features.code.shared_code import relatives_menu, shared_code
from bot.features.code.value import Explanation, Part
from bot.kernels import TECHNIQUES
from bot.render.reply import MOST_OPTIONS, Button, Menu, Option, Reply

_SECTIONS: Mapping[Part, Callable[[Explanation], Section]] = {
    Part.OVERVIEW: overview,
    Part.IDEAS: parts.every_idea,
    Part.LACKS: parts.lacked_ideas,
    Part.LAUNCHES: parts.launches,
    Part.NOTES: parts.notes,
    Part.SHARED: shared_code,
}


def explain_reply(explanation: Explanation) -> Reply:
    """One part of the explanation. A part with nothing in it gives way to the first."""
    titles = _titles(explanation)
    part = explanation.part if explanation.part in titles else Part.OVERVIEW
    section = _SECTIONS[part](explanation)
    request = replace(explanation.request, part=part)
    pages = section.page.buttons(lambda number: replace(request, page=number)) if section.page else []
    controls: list[Menu | list[Button]] = [
        pages,
        view_buttons(explanation.submission, explanation.gpu, View.EXPLAIN, explanation.code_id),
        _part_menu(request, titles),
        relatives_menu(explanation) if part is Part.SHARED else _line_menu(explanation),
        _board_button(explanation) if part in (Part.IDEAS, Part.LACKS) else [],
    ]
    return Reply([header(explanation.submission, explanation.gpu), *section.blocks], controls)


def _titles(explanation: Explanation) -> dict[Part, str]:
    """The parts that have something to show."""
    analysis = explanation.analysis
    titles = {Part.OVERVIEW: "How it works"}
    if analysis.evidence:
        titles[Part.IDEAS] = "Every idea, explained"
    if explanation.contrast and explanation.contrast.lacked:
        titles[Part.LACKS] = "What the fastest have and it lacks"
    if analysis.steps or analysis.kernels:
        titles[Part.LAUNCHES] = "Every kernel and call"
    if analysis.notes or explanation.write_ups:
        titles[Part.NOTES] = _notes_title(explanation)
    if explanation.lineage:
        titles[Part.SHARED] = "Shared code"
    return titles


def _notes_title(explanation: Explanation) -> str:
    if not explanation.analysis.notes:
        return "Write-ups of this problem"
    return "The author's notes, and write-ups" if explanation.write_ups else "The author's notes"


def _part_menu(request: Explain, titles: Mapping[Part, str]) -> Menu:
    """It leaves out the part that is shown, so that it keeps saying that there is more."""
    others = {part: title for part, title in titles.items() if part != request.part}
    return Menu("More…", [Option(title, replace(request, part=part, page=1)) for part, title in others.items()])


def _line_menu(explanation: Explanation) -> Menu:
    # Ideas that one line shows would have the same request.
    by_line = {each.line: each for each in reversed(explanation.ideas[:MOST_OPTIONS]) if each.line}
    gpu_key = short_key(explanation.gpu) if explanation.gpu else ""
    options = [
        Option(
            f"Line {line}: {TECHNIQUES[evidence.technique].title}",
            ShowLine(explanation.code_id, line, explanation.submission.id, gpu_key),
            evidence.text or None,
        )
        for line, evidence in sorted(by_line.items())
    ]
    return Menu("Open the code at…", options)


def _board_button(explanation: Explanation) -> list[Button]:
    if explanation.gpu is None or not explanation.has_board:
        return []
    request = Techniques(explanation.submission.problem.id, short_key(explanation.gpu))
    return [Button("Techniques of the board", request, opens=True)]
