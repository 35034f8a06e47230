"""/shapes"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase

from bot.core.board import Board
from bot.core.model import Person, Place
from bot.core.requests import Compare, ShowShapes, ShowSubmission
from bot.core.speed_of_light import overall_limit
from bot.core.text import bold_name, display_name, plain
from bot.core.winners import deadline_place, first_at_deadline, late_leaders
from bot.features.shapes.bests import ShapeBest, ShapeBests
from bot.features.shapes.chart import GapRow, ShapeGaps
from bot.render.numbers import Unit, gap, time_text, times
from bot.render.phrases import board_caption, board_name, chart_credit
from bot.render.reply import Button, Menu, Option, Page, Reply, gpu_menu, small
from bot.render.shapes import MOST_ROWS, ShapeNames, shape_table
from bot.render.speed_of_light import limit_number, limit_phrase
from bot.render.winners import place_at_deadline, winner_line

_MOST_HOLDERS = 6  # named under the table; the menu has them all


@dataclass(frozen=True)
class Subject:
    """Whose times are set against the fastest."""

    person: Person
    place: Place | None
    is_me: bool


def shape_bests(
    request: ShowShapes,
    board: Board,
    boards: Sequence[Board],
    bests: ShapeBests,
    subject: Subject | None,
    remark: str,
    *,
    is_decided: bool,
) -> Reply:
    """`remark` says what is missing, and why."""
    page = Page.of(request.page, len(bests.shapes), MOST_ROWS)
    shapes = bests.shapes[page.start : page.stop]
    holders = sorted(dict.fromkeys(shape.holder for shape in shapes if shape.holder), key=lambda place: place.rank)
    letters = dict(zip(holders, ascii_uppercase, strict=False))
    blocks = [
        f"### {board_name(board)} · by shape",
        _standing(board, subject, is_decided=is_decided) or limit_phrase(board.problem, board.gpu),
        winner_line(first_at_deadline(board)) if is_decided and late_leaders(board) else "",
        remark,
    ]
    chart = None
    if known := [time for shape in shapes for time in (shape.fastest, shape.own, shape.limit) if time]:
        unit = Unit.fitting(min(known))
        table, names = _table(shapes, letters, unit, is_me=bool(subject and subject.is_me))
        key = (f"**{letters[each]}** {plain(display_name(each.attempt.person), 20)} (#{each.rank})" for each in holders)
        blocks += [
            table,
            " · ".join(list(key)[:_MOST_HOLDERS]) + " · more in the menu" * (len(holders) > _MOST_HOLDERS),
            _best_of_each(board, bests),
            _most_to_gain(board, bests, subject, dict(enumerate(names.cells, page.start))) if subject else "",
            small(f"Times in {unit.name}", names.key),
        ]
        chart = _chart(board, shapes, names, subject)

    buttons = []
    if subject and subject.place:
        own_id, leader = subject.place.attempt.submission_id, board.ranking().leader
        buttons.append(Button(f"Submission {own_id}", ShowSubmission(own_id, board.key), opens=True))
        if leader and leader.submission_id != own_id:
            buttons.append(Button("Compare with leader", Compare(own_id, leader.submission_id, board.key), opens=True))
    fastest = [
        Option(
            f"{letter} · #{place.rank} · {display_name(place.attempt.person)}",
            ShowSubmission(place.attempt.submission_id, board.key),
        )
        for place, letter in letters.items()
    ]
    controls: list[Menu | Sequence[Button]] = [
        page.buttons(lambda number: replace(request, page=number)),
        buttons,
        gpu_menu(boards, board, lambda other: replace(request, gpu=other.key, page=1)),
        Menu("Open a kernel that is fastest on a shape…", fastest, opens=True),
    ]
    return Reply(blocks, controls, chart=chart)


def _standing(board: Board, subject: Subject | None, *, is_decided: bool) -> str:
    if subject is None:
        return ""
    who = "You are" if subject.is_me else f"{bold_name(subject.person)} is"
    if subject.place is None:
        return f"{who} not ranked on this board."
    score = subject.place.attempt.score
    multiple = limit_phrase(board.problem, board.gpu, score)
    then = place_at_deadline(deadline_place(board, subject.person)) if is_decided else ""
    return (
        f"{who} **#{subject.place.rank}** with {time_text(score)}{then and f' ({then})'}{multiple and ', '}{multiple}."
    )


def _table(
    shapes: Sequence[ShapeBest], letters: dict[Place, str], unit: Unit, *, is_me: bool
) -> tuple[str, ShapeNames]:
    columns: dict[str, Sequence[object]] = {
        "Best": [
            shape.holder and shape.fastest and f"{unit.number(shape.fastest)} {letters[shape.holder]}"
            for shape in shapes
        ],
        "Yours" if is_me else "Theirs": [shape.own and unit.number(shape.own) for shape in shapes],
        "Limit": [shape.limit and limit_number(shape.limit, unit) for shape in shapes],
    }
    if not any(columns["Best"]):
        columns["× limit"] = [shape.own and shape.limit and times(shape.own / shape.limit) for shape in shapes]
    shown = {heading: [str(cell or "–") for cell in cells] for heading, cells in columns.items() if any(cells)}
    return shape_table(list(shown), list(zip(*shown.values(), strict=True)), [shape.spec for shape in shapes])


def _best_of_each(board: Board, bests: ShapeBests) -> str:
    score, leader = bests.best_of_each, board.ranking().leader
    if score is None or leader is None or not bests.shapes[1:]:
        return ""
    if all(shape.holder and shape.holder.attempt == leader for shape in bests.shapes):
        return "The leader is fastest on every shape."
    limit = overall_limit(board.problem, board.gpu)
    multiple = f", {times(score / limit)} the speed of light" if limit else ""
    return f"The best of every shape would score **{time_text(score)}**{multiple}; #1 has {time_text(leader.score)}."


def _most_to_gain(board: Board, bests: ShapeBests, subject: Subject, labels: dict[int, str]) -> str:
    gain = bests.most_to_gain()
    if gain is None or subject.place is None:
        return ""
    label = labels.get(gain.index)
    shape = plain(label, 80) if label else f"a shape on page {gain.index // MOST_ROWS + 1}"
    behind = f"{times(gain.ratio)} the limit" if gain.is_to_limit else f"{times(gain.ratio)} the best time"
    text = f"Most to gain: **{shape}**, at {behind}."
    if gain.score is None:
        return text
    rank = board.ranking().rank_for(replace(subject.place.attempt, score=gain.score))
    return f"{text} Closing that gap alone gives {time_text(gain.score)}, which ranks #{rank}."


def _chart(board: Board, shapes: Sequence[ShapeBest], names: ShapeNames, subject: Subject | None) -> ShapeGaps | None:
    """Times as multiples of the limit or, where a shape has none, of the fastest."""
    is_to_limit = all(shape.limit for shape in shapes) or not any(shape.fastest for shape in shapes)
    rows = []
    for shape, name in zip(shapes, names.cells, strict=True):
        if base := shape.limit if is_to_limit else shape.fastest:
            limit, fastest, own = (time and time / base for time in (shape.limit, shape.fastest, shape.own))
            rows.append(GapRow(name, limit, fastest, own, _gap_text(limit, fastest, own)))
    if not any(row.text for row in rows):
        return None
    has_own, has_fastest = any(row.own for row in rows), any(row.fastest for row in rows)
    title = f"By shape · {board_caption(board)}"
    column = "vs fastest" if has_own and has_fastest else "vs limit"
    return ShapeGaps(
        title=title,
        alt=f"Dot chart. {title}, {column}: " + ", ".join(f"{row.name} {row.text}" for row in rows if row.text),
        credit=chart_credit(board.problem),
        heading=names.heading,
        axis="multiple of the speed of light" if is_to_limit else "multiple of the fastest time",
        column=column,
        own_name=display_name(subject.person) if subject else "",
        own_fallback=f"#{subject.place.rank}" if subject and subject.place else "",
        rows=tuple(replace(row, text="") if column == "vs fastest" and not row.own else row for row in rows),
    )


def _gap_text(limit: float | None, fastest: float | None, own: float | None) -> str:
    if own and fastest:
        return "fastest" if own <= fastest else gap(own, fastest)
    time = own or fastest
    return times(time / limit) if time and limit else ""
