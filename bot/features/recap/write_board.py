"""Writes one board's section of a recap. No sentence gives a cause, or says who took code from whom."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from bot.core.shown import Entry
from bot.core.speed_of_light import overall_limit
from bot.core.text import clip, counted, listed, some_of
from bot.features.compare.value import ClimbStory, Gain
from bot.features.recap.document import (
    Block,
    Bullets,
    Heading,
    Identifier,
    Span,
    Strong,
    Table,
    paragraph,
    small_print,
)
from bot.features.recap.value import FAST, BoardRecap, CodeFindings, IdeaSpread, KernelOutline, RecordHistory
from bot.features.recap.wording import Names, board_verb, day, full_day
from bot.kernels import Changes, Extent
from bot.render.coverage import unusual_lead_line
from bot.render.numbers import Unit, gap, long_duration, time_text, times
from bot.render.phrases import board_caption
from bot.render.speed_of_light import limit_phrase
from bot.render.tags import languages, tag_title
from bot.services.findings import TAGS
from bot.services.lineage import Families

_MOST_LEAD_CHANGES, _MOST_FAMILIES, _MOST_NAMES, _MOST_TAGS = 6, 4, 4, 6
_LONGEST_IDENTIFIER = 40


def board_section(board: BoardRecap, names: Names, *, is_group: bool) -> Iterator[Block]:
    """The result, then each part that the data has."""
    yield Heading(2, board_caption(board.board))
    yield from _result(board, names, is_group=is_group)
    if board.records:
        yield Heading(3, "How the group's record fell" if is_group else "How the record fell")
        yield from _records(board, board.records, names)
    if board.climb:
        yield from _climb(board.climb, names)
    if board.findings:
        scope = _scope_of_findings(board, is_group=is_group)
        yield from _ideas(board, board.findings, names, scope)
        yield from _families(board.findings.families, names, scope)
        if board.findings.shortest:
            yield from _shortest(board.findings.shortest, names, scope)


def _scope_of_findings(board: BoardRecap, *, is_group: bool) -> str:
    """What the parts from the index cover that the rest of the page does not."""
    if is_group:
        return "Everyone is included, and late entries too."
    return "Late entries are included." if board.late_entries else ""


def _result(board: BoardRecap, names: Names, *, is_group: bool) -> Iterator[Block]:
    best = board.places[0].seconds
    problem, gpu = board.board.problem, board.board.gpu
    limit = f", {limit_phrase(problem, gpu, best)}" if overall_limit(problem, gpu) else ""
    who = listed([Strong(names[person]) for person in board.firsts], _MOST_NAMES)
    field = f"{counted(board.ranked, 'person', 'people')} sent {counted(board.entries, 'entry', 'entries')}"
    yield paragraph(
        *who, f" {board_verb(board, is_group=is_group)} with ", Strong(time_text(best)), f"{limit}. {field}."
    )
    unit = Unit.fitting(best)
    rows = [
        (str(each.rank), names[each.person], unit.text(each.seconds), gap(each.seconds, best)) for each in board.places
    ]
    yield Table(("#", "Name", "Time", "Behind"), rows, text_columns=(1,))
    if board.unusual_lead:
        yield small_print(unusual_lead_line(board.unusual_lead))
    if kernel := board.best_kernel:
        yield paragraph(Strong(names[kernel.entry.person]), f"'s entry is {_described(kernel)}")
    if late := board.late_leader:
        when = f" has since reached {time_text(late.seconds)}, with a late entry on {full_day(late.sent_at)}."
        yield paragraph(Strong(names[late.person]), when)


def _records(board: BoardRecap, records: RecordHistory, names: Names) -> Iterator[Block]:
    first, best = records.first, board.places[0]
    if records.count == 1:
        verb = "beat" if board.is_decided else "has beaten"
        until = ", before entries closed" if board.late_leader else ""
        yield paragraph(f"Nothing {verb} the first entry, of {day(first.sent_at)}{until}.")
        return
    line: list[Span] = [
        f"{counted(records.count, 'record')} by {counted(records.holder_count, 'person', 'people')} took it from "
        f"{time_text(first.seconds)} on {day(first.sent_at)} to {time_text(best.seconds)} on {day(best.sent_at)}."
    ]
    if records.longest and records.lead_changes:
        held = long_duration(timedelta(seconds=records.longest.held_seconds))
        line += [" ", Strong(names[records.longest.person]), f" held first place longest, for {held} in all."]
    yield paragraph(*line)
    if records.picture:
        yield records.picture
    changes = records.lead_changes
    if changes:
        which = f", and these were the last {_MOST_LEAD_CHANGES}" if len(changes) > _MOST_LEAD_CHANGES else ""
        yield paragraph(f"The lead changed hands {counted(len(changes), 'time')}{which}:")
        rows = [
            (day(each.sent_at), names[each.person], time_text(each.seconds)) for each in changes[-_MOST_LEAD_CHANGES:]
        ]
        yield Table(("Date", "New leader", "Time"), rows, text_columns=(1,))


def _climb(climb: ClimbStory, names: Names) -> Iterator[Block]:
    first, best = climb.first.seconds, climb.best.seconds
    yield Heading(3, f"{names[climb.best.person]}'s biggest steps")
    yield paragraph(
        f"From {time_text(first)} to {time_text(best)} in {counted(climb.steps, 'step')}: {times(first / best)} faster."
    )
    yield Bullets([_step(gain) for gain in climb.gains])
    if any(gain.changes for gain in climb.gains):
        yield small_print("What changed at a step need not be why it was faster.")


def _step(gain: Gain) -> list[Span]:
    before, after = time_text(gain.before.seconds), time_text(gain.after.seconds)
    line: list[Span] = [Strong(f"{times(gain.speed_up)} faster"), f" on {day(gain.after.sent_at)}, {before} → {after}."]
    if gain.changes:
        line += _changes(gain.changes)
    return line


def _changes(changes: Changes) -> list[Span]:
    if changes.extent is Extent.NONE:
        return [" The code is identical."]
    if changes.extent is not Extent.CODE:
        return [f" Changed: {changes.extent}."]
    kinds: dict[str, Sequence[Span]] = {
        "Added": list(map(tag_title, (*changes.toolchains_added, *changes.techniques_added))),
        "Dropped": list(map(tag_title, (*changes.toolchains_dropped, *changes.techniques_dropped))),
        "New kernels": _identifiers(changes.kernels_added),
        "Kernels changed": _identifiers(changes.kernels_rewritten),
    }
    if not any(kinds.values()):
        kinds = {
            "Constants changed": _identifiers([constant.name for constant in changes.constants]),
            "Host code changed": _identifiers(changes.host_functions),
        }
    return [span for kind, items in kinds.items() if items for span in (f" {kind}: ", *listed(items, _MOST_NAMES), ".")]


def _identifiers(names: Sequence[str]) -> list[Identifier]:
    return [Identifier(clip(name, _LONGEST_IDENTIFIER)) for name in names]


def _ideas(board: BoardRecap, findings: CodeFindings, names: Names, scope: str) -> Iterator[Block]:
    apart = findings.separation
    yield Heading(3, "What set the top apart")
    lines: list[list[Span]] = []
    for each, spread in zip(apart.faster, findings.spreads, strict=False):
        top = f"{each.top_users} of the top {apart.top_count}"
        shares = f": {top}, and {each.other_users} of the other {apart.other_count}"
        lines.append([Strong(tag_title(each.tag)), f"{shares}. {TAGS[each.tag].meaning} ", *_spread(spread, names)])
    if lines:
        yield Bullets(lines)
        if findings.picture:
            yield findings.picture
    elif apart.is_too_small:
        yield paragraph("There are too few entries to tell.")
    else:
        yield paragraph("No idea that was detected clearly goes with the fast entries.")
    read = "From each person's best entry."
    if apart.count < board.board.ranked:
        people = counted(board.board.ranked, "person", "people")
        read = f"From the best entries of {apart.count} of {people}: those whose code could be read."
    cause = "An idea that goes with speed need not cause it. Firsts are among open personal bests." if lines else ""
    yield small_print(read, scope, cause)


def _spread(spread: IdeaSpread, names: Names) -> list[Span]:
    others, soon = spread.people - 1, spread.within_a_week - 1
    followed = f" {counted(others, 'other')} followed"
    if soon == others:
        followed += " within a week"
    elif soon:
        followed += f", {soon} within a week"
    return [Strong(names[spread.first.person]), f" had it first, on {_when(spread.first)}, and{followed}."]


def _families(found: Families, names: Names, scope: str) -> Iterator[Block]:
    if found.compared < 2:
        return
    yield Heading(3, "Families of shared code")
    if not found.families:
        yield paragraph(f"Among the {found.compared} best entries compared, none shares most of its code with another.")
        if scope:
            yield small_print(scope)
        return
    members = sum(map(len, found.families))
    count = counted(len(found.families), "family", "families")
    which = f" The {_MOST_FAMILIES} fastest:" if len(found.families) > _MOST_FAMILIES else ""
    yield paragraph(
        f"{members} of the {found.compared} best entries compared share most of their code with another, "
        f"in {count}.{which}"
    )
    lines: list[list[Span]] = []
    for family in found.families[:_MOST_FAMILIES]:
        who = listed([Strong(names[member.entry.person]) for member in family], _MOST_NAMES)
        fastest = family[0].entry
        late = " (late)" if fastest.is_late else ""
        lines.append([*who, f". The fastest takes {time_text(fastest.seconds)}{late}."])
    yield Bullets(lines)
    yield small_print(scope, "Shared code does not show who wrote it: teams, public examples and tools all lead to it.")


def _shortest(kernel: KernelOutline, names: Names, scope: str) -> Iterator[Block]:
    entry = kernel.entry
    yield Heading(3, "The shortest fast kernel")
    what = f"'s submission {entry.submission_id} of {_when(entry)} takes {time_text(entry.seconds)}."
    yield paragraph(Strong(names[entry.person]), f"{what} It is {_described(kernel)}")
    rule = f"The fewest lines among open personal bests within {times(FAST)} of the board's fastest time."
    yield small_print(rule, scope)


def _described(kernel: KernelOutline) -> str:
    text = counted(kernel.line_count, "line")
    if kernel.toolchains:
        text += f" of {languages(kernel.toolchains)}"
    if kernel.ideas:
        text += f". Its ideas: {some_of(list(map(tag_title, kernel.ideas)), _MOST_TAGS)}"
    return f"{text}."


def _when(entry: Entry) -> str:
    return f"{full_day(entry.sent_at)} (late)" if entry.is_late else day(entry.sent_at)
