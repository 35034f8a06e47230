"""The first page of /explain: how the code works, in one phone screen."""

from collections.abc import Iterator

from bot.core.text import counted, length
from bot.features.code.card import header
from bot.features.code.explain_parts import Section, idea_title, proof, quotation, write_up_link
from bot.features.code.outline import step_lines, what_does_the_work
from bot.features.code.shared_code import shared_code_summary
from bot.features.code.value import Explanation
from bot.kernels import TECHNIQUES, Analysis, Reading, Step
from bot.render.reply import small
from bot.render.tags import DETECTED

FIRST_PAGE_LIMIT = 1300
_LABELS_ROOM = 260  # for the source's credit and a warning, which are added when it is sent
_NOTES_ROOM = 150
_PROOF_COLUMNS = 33  # one line of a phone
# How many launches and ideas are shown, and whether the notes and a write-up are: the first that fits is taken.
_FULLNESS = ((6, 3, True), (4, 3, True), (4, 3, False), (3, 2, False), (0, 1, False), (0, 0, False))


def overview(explanation: Explanation) -> Section:
    """What does the work, what is launched, its rarest ideas, whose code it shares, and what its author says of it."""
    room = FIRST_PAGE_LIMIT - _LABELS_ROOM - length(header(explanation.submission, explanation.gpu))
    for most_steps, most_ideas, has_prose in _FULLNESS:
        blocks = [
            what_does_the_work(explanation.analysis),
            *_launch_order(explanation.analysis, most_steps),
            *_ideas(explanation, most_ideas),
            shared_code_summary(explanation),
            *(_prose(explanation) if has_prose else ()),
            small(DETECTED if explanation.ideas else "", explanation.why_no_contrast),
        ]
        if sum(length(block) + 1 for block in blocks if block) <= room:
            break
    return Section(blocks)


def _launch_order(analysis: Analysis, most: int) -> list[str]:
    steps = analysis.steps
    if len(steps) < 2 or not most:
        return []

    def weight(step: Step) -> tuple[bool, bool]:
        is_main = step == analysis.main_call or (step.kernel is not None and step.kernel == analysis.main_kernel)
        return (not is_main, step.kernel is None)

    # What does the work, and then the author's own kernels, are the last to be left out.
    kept = sorted(steps, key=weight)[:most]
    lines = ["\n**In launch order**", *step_lines([step for step in steps if step in kept])]
    if len(steps) > most:
        lines.append(f"-# {counted(len(steps) - most, 'other step')} not shown")
    return lines


def _ideas(explanation: Explanation, most: int) -> Iterator[str]:
    telling = [each for each in explanation.ideas if TECHNIQUES[each.technique].is_advisable]
    if not explanation.ideas and explanation.analysis.reading is Reading.READ:
        yield "None of the ideas that the bot knows was detected."
    if not telling or not most:
        return
    contrast = explanation.contrast
    rare = [each for each in telling if contrast and contrast.users[each.technique] * 2 <= contrast.others]
    yield "\n**Its rarest ideas**" if rare else "\n**Its ideas**"
    for evidence in (rare or telling)[:most]:
        yield f"- {idea_title(evidence, explanation).replace('**', '')}"
        yield proof(evidence, _PROOF_COLUMNS)


def _prose(explanation: Explanation) -> Iterator[str]:
    notes = explanation.analysis.notes
    if notes:
        # The author's lines were wrapped for a wider screen, but a paragraph's end may be a sentence's too.
        paragraphs = "\n".join(" ".join(each.split()) for each in notes.text.split("\n\n"))
        yield f"\n**The author's notes**\n{quotation(paragraphs, _NOTES_ROOM)}"
    if explanation.own_write_up:
        yield f"\nWrite-up: {write_up_link(explanation.own_write_up)}"
