"""The entries that share a submission's code, in words that do not say who took it from whom."""

import math

from bot.core.requests import Compare
from bot.core.text import bold_name, counted, plain
from bot.features.code.explain_parts import Section
from bot.features.code.value import Explanation
from bot.render.phrases import board_caption, entry_caption
from bot.render.reply import Menu, Option, Page, small
from bot.services.lineage import MOST_LATER, Lineage, Relative

_PER_PAGE = 6
_CAVEAT = "The bot cannot know who took what from whom. It reads open personal bests, less the problem's starter code"


def shared_code_summary(explanation: Explanation) -> str:
    """For the first page. Empty where none is known."""
    lineage = explanation.lineage
    if lineage is None or not (lineage.earlier or lineage.later):
        return ""
    lines = ["\n**Shared code**"]
    if lineage.earlier:
        lines.append(_earlier(lineage.earlier, explanation))
    if lineage.later:
        verb = "shares" if len(lineage.later) == 1 else "share"
        lines.append(f"{_later_count(lineage)} {verb} its code.")
    return "\n".join(lines)


def shared_code(explanation: Explanation) -> Section:
    """The earlier entry that it shares most with, and a page of the later ones."""
    lineage = explanation.lineage
    assert lineage
    if not lineage.is_comparable:
        return Section(["It has too little code of its own to compare with other entries, or is too large."])

    page = _page(explanation, lineage)
    blocks = [_earlier(lineage.earlier, explanation)] if lineage.earlier else []
    so_far = " that has been read so far" if lineage.completeness.missing else ""
    if not lineage.earlier:
        blocks.append(
            "Apart from what its author had sent before, "
            f"no earlier personal best by anyone else{so_far} shares much of its code."
        )
    if lineage.later:
        blocks.append(f"\n**{_later_count(lineage)} sharing its code**")
        blocks += [_later_line(each, explanation) for each in lineage.later[page.start : page.stop]]
    else:
        blocks.append(f"No later one{so_far} has much code that was first sent here.")
    return Section([*blocks, small(_CAVEAT), small(lineage.completeness.remark)], page)


def relatives_menu(explanation: Explanation) -> Menu:
    """Compares it with each entry that is shown, from the earlier to the later."""
    lineage = explanation.lineage
    assert lineage
    page = _page(explanation, lineage)
    own_id = explanation.submission.id
    options = [_option(each, own_id, each.entry.submission_id) for each in lineage.later[page.start : page.stop]]
    if lineage.earlier:
        options.insert(0, _option(lineage.earlier, lineage.earlier.entry.submission_id, own_id))
    return Menu("Compare with…", options, opens=True)


def _page(explanation: Explanation, lineage: Lineage) -> Page:
    return Page.of(explanation.request.page, len(lineage.later), _PER_PAGE)


def _earlier(relative: Relative, explanation: Explanation) -> str:
    entry = f"an earlier entry by {_whose(relative, explanation)}"
    if relative.is_same:
        return f"Names, comments and spacing aside, it is the same as {entry}."
    return f"{_share(relative)} of it is also in {entry}."


def _later_count(lineage: Lineage) -> str:
    count = counted(len(lineage.later), "later entry", "later entries")
    return f"At least {count}" if len(lineage.later) >= MOST_LATER else count


def _later_line(relative: Relative, explanation: Explanation) -> str:
    how_much = "the same code" if relative.is_same else f"{_share(relative)} of theirs is in it"
    return f"- {_whose(relative, explanation)}: {how_much}"


def _whose(relative: Relative, explanation: Explanation) -> str:
    name = bold_name(relative.entry.person)
    problem = relative.board.problem
    return name if problem.id == explanation.submission.problem.id else f"{name} on {plain(problem.name, 30)}"


def _share(relative: Relative) -> str:
    """Rounded down, so that 100% is all of it."""
    return f"{math.floor(round(relative.share * 100, 6))}%"


def _option(relative: Relative, first_id: int, second_id: int) -> Option:
    where = f"{board_caption(relative.board)} · submission {relative.entry.submission_id}"
    return Option(entry_caption(relative.entry), Compare(first_id, second_id, relative.board.key), where)
