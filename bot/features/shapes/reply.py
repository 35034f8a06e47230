"""The reply of /shapes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import ascii_uppercase

from bot.core.requests import Compare, ShowSubmission
from bot.core.shown import RankedEntry
from bot.core.text import bold_name, display_name, plain
from bot.features.shapes.chart import gaps_chart
from bot.features.shapes.value import MOST_COMPARED, BoardShapes, HiddenTimes, ShapeBest
from bot.render.numbers import Unit, time_text, times
from bot.render.phrases import board_name
from bot.render.reply import Button, Menu, Option, Page, Reply, board_menu, small
from bot.render.shapes import MOST_ROWS, ShapeNames, shape_table
from bot.render.speed_of_light import limit_number, limit_phrase
from bot.render.winners import place_at_deadline, winner_line

_MOST_HOLDERS = 6  # named under the table; the menu has them all
_WHY_HIDDEN = {
    HiddenTimes.OTHERS: "Other people's per-shape times are hidden until the deadline.",
    HiddenTimes.UNLESS_PRIVATE: "Per-shape times are hidden until the deadline. Add `private:True` to see your own.",
    HiddenTimes.ALL: "Until the deadline, per-shape times are for their author's Discord account alone.",
}


def shapes_reply(value: BoardShapes) -> Reply:
    """A page of shapes as a table and a chart, with what follows from them."""
    request = value.request
    page = Page.of(request.page, len(value.shapes), MOST_ROWS)
    shapes = value.shapes[page.start : page.stop]
    holders = dict.fromkeys(shape.holder for shape in shapes if shape.holder)
    best_first = sorted(holders, key=lambda holder: holder.rank)
    letters = dict(zip(best_first, ascii_uppercase, strict=False))

    blocks = [
        f"### {board_name(value.board)} · by shape",
        _standing(value),
        winner_line(value.winners),
        _what_is_missing(value),
    ]
    chart = None
    unit = _unit(shapes)
    if unit:
        table, names = _table(shapes, letters, unit, is_me=bool(value.subject and value.subject.is_me))
        blocks += [
            table,
            _holders_key(letters),
            _best_of_each(value),
            _most_to_gain(value, names_by_index=dict(enumerate(names.cells, page.start))),
            small(f"Times in {unit.name}", names.key),
        ]
        chart = gaps_chart(value, shapes, names)

    controls: list[Menu | Sequence[Button]] = [
        page.buttons(lambda number: replace(request, page=number)),
        _submission_buttons(value),
        board_menu(value.boards, value.board, lambda other: replace(request, gpu=other.key, page=1)),
        _holders_menu(letters, value.board.key),
    ]
    return Reply(blocks, controls, chart=chart)


def _standing(value: BoardShapes) -> str:
    """Where the person compared stands or, without one, the speed of light."""
    board, subject = value.board, value.subject
    if subject is None:
        return limit_phrase(board.problem, board.gpu)
    who = "You are" if subject.is_me else f"{bold_name(subject.person)} is"
    if subject.best is None:
        return f"{who} not ranked on this board."
    text = f"{who} **#{subject.best.rank}** with {time_text(subject.best.seconds)}"
    if subject.at_deadline:
        text += f" ({place_at_deadline(subject.at_deadline)})"
    if value.limit_seconds:
        text += f", {limit_phrase(board.problem, board.gpu, subject.best.seconds)}"
    return f"{text}."


def _what_is_missing(value: BoardShapes) -> str:
    ranked = value.board.ranked
    if value.hidden:
        return _WHY_HIDDEN[value.hidden]
    if not ranked:
        return "Nobody is ranked here yet."
    if not value.people_compared:
        return "This data has no per-shape times for this board."
    if value.people_compared < value.people_read:
        return f"This data has per-shape times for {value.people_compared:,} of the {ranked:,} people ranked."
    if value.people_read < ranked:
        return f"Among the first {MOST_COMPARED} of {ranked:,} people."
    return ""


def _unit(shapes: Sequence[ShapeBest]) -> Unit | None:
    """The unit that suits the shortest time. None if there are no times to show."""
    known: list[float] = []
    for shape in shapes:
        known += filter(None, (shape.fastest_seconds, shape.own_seconds, shape.limit_seconds))
    return Unit.fitting(min(known)) if known else None


def _table(
    shapes: Sequence[ShapeBest], letters: Mapping[RankedEntry, str], unit: Unit, *, is_me: bool
) -> tuple[str, ShapeNames]:
    def best(shape: ShapeBest) -> str:
        if not shape.holder or not shape.fastest_seconds:
            return ""
        return f"{unit.number(shape.fastest_seconds)} {letters[shape.holder]}"

    def own(shape: ShapeBest) -> str:
        return unit.number(shape.own_seconds) if shape.own_seconds else ""

    def limit(shape: ShapeBest) -> str:
        return limit_number(shape.limit_seconds, unit) if shape.limit_seconds else ""

    def multiple(shape: ShapeBest) -> str:
        if not shape.own_seconds or not shape.limit_seconds:
            return ""
        return times(shape.own_seconds / shape.limit_seconds)

    cell_makers = {"Best": best, "Yours" if is_me else "Theirs": own, "Limit": limit}
    if not letters:
        cell_makers["× limit"] = multiple
    columns = {heading: [make(shape) for shape in shapes] for heading, make in cell_makers.items()}
    filled = {heading: cells for heading, cells in columns.items() if any(cells)}
    rows = [[cell or "–" for cell in row] for row in zip(*filled.values(), strict=True)]
    return shape_table(list(filled), rows, [shape.spec for shape in shapes])


def _holders_key(letters: Mapping[RankedEntry, str]) -> str:
    named = [
        f"**{letter}** {plain(display_name(holder.person), 20)} (#{holder.rank})" for holder, letter in letters.items()
    ]
    if len(named) > _MOST_HOLDERS:
        named = [*named[:_MOST_HOLDERS], "more in the menu"]
    return " · ".join(named)


def _best_of_each(value: BoardShapes) -> str:
    score, leader = value.best_of_each_seconds, value.leader
    if score is None or leader is None or len(value.shapes) < 2:
        return ""
    if all(shape.holder == leader for shape in value.shapes):
        return "The leader is fastest on every shape."
    text = f"The best of every shape would score **{time_text(score)}**"
    if value.limit_seconds:
        text += f", {times(score / value.limit_seconds)} the speed of light"
    return f"{text}; #1 has {time_text(leader.seconds)}."


def _most_to_gain(value: BoardShapes, names_by_index: Mapping[int, str]) -> str:
    """Names the shape to work on, or its page if it is on another."""
    gain = value.most_to_gain
    if gain is None:
        return ""
    name = names_by_index.get(gain.shape_index)
    shape = plain(name, 80) if name else f"a shape on page {gain.shape_index // MOST_ROWS + 1}"
    target = "the limit" if gain.is_to_limit else "the best time"
    text = f"Most to gain: **{shape}**, at {times(gain.ratio)} {target}."
    if gain.seconds is None:
        return text
    return f"{text} Closing that gap alone gives {time_text(gain.seconds)}, which ranks #{gain.rank}."


def _submission_buttons(value: BoardShapes) -> list[Button]:
    if value.subject is None or value.subject.best is None:
        return []
    own_id = value.subject.best.submission_id
    gpu = value.board.key
    buttons = [Button(f"Submission {own_id}", ShowSubmission(own_id, gpu), opens=True)]
    if value.leader and value.leader.submission_id != own_id:
        buttons.append(Button("Compare with leader", Compare(own_id, value.leader.submission_id, gpu), opens=True))
    return buttons


def _holders_menu(letters: Mapping[RankedEntry, str], gpu_key: str) -> Menu:
    options = [
        Option(
            f"{letter} · #{holder.rank} · {display_name(holder.person)}", ShowSubmission(holder.submission_id, gpu_key)
        )
        for holder, letter in letters.items()
    ]
    return Menu("Open a kernel that is fastest on a shape…", options, opens=True)
