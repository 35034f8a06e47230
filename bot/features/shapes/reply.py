"""The reply of /shapes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.core.requests import Compare, ShowSubmission
from bot.core.shown import RankedEntry
from bot.core.text import bold_name, counted, display_name, plain, some_of
from bot.features.shapes.chart import gaps_chart
from bot.features.shapes.value import MOST_COMPARED, BoardShapes, HiddenTimes, ShapeBest
from bot.render.blocks import room_for_names, table
from bot.render.numbers import Unit, time_text, times
from bot.render.phrases import board_name, hint
from bot.render.reply import Button, Menu, Option, Page, Reply, board_menu, small
from bot.render.shapes import ShapeNames
from bot.render.speed_of_light import against_limit, limit_number, limit_phrase
from bot.render.winners import place_at_deadline, winner_line

_MOST_HOLDERS = 3  # named under the table; the menu has them all
_PAGE_SIZE = 10


def shapes_reply(value: BoardShapes) -> Reply:
    """The shape to work on, and then a page of shapes as a table and a chart."""
    request = value.request
    page = Page.of(request.page, len(value.shapes), _PAGE_SIZE)
    shapes = value.shapes[page.start : page.stop]
    answer, details = [], []
    held: dict[RankedEntry, list[str]] = {}
    chart = None
    unit = _unit(shapes)
    if unit:
        times_table, names = _table(value, shapes, unit)
        for shape, name in zip(shapes, names.cells, strict=True):
            if shape.holder:
                held.setdefault(shape.holder, []).append(name)
        answer = [_most_to_gain(value, names_by_index=dict(enumerate(_in_words(names), page.start)))]
        details = [times_table, small(names.key), _holders(value), _best_of_each(value)]
        chart = gaps_chart(value, shapes, names)
    if value.people_compared:
        details.append(small(_what_is_missing(value)))
    else:
        answer.append(_what_is_missing(value))

    heading = f"### {board_name(value.board)} · by shape"
    controls: list[Menu | Sequence[Button]] = [
        page.buttons(lambda number: replace(request, page=number)),
        _column_buttons(value, shapes) + _submission_buttons(value),
        board_menu(value.boards, value.board, lambda other: replace(request, gpu=other.key, page=1)),
        _holders_menu(held, value.board.key),
    ]
    return Reply([heading, *answer, _standing(value), winner_line(value.winners), *details], controls, chart=chart)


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
    match value.hidden:
        case HiddenTimes.OTHERS:
            return "Other people's per-shape times are hidden while the board is open."
        case HiddenTimes.UNLESS_PRIVATE:
            line = hint("shapes", value.board.problem, value.board.gpu, "private:True")
            return f"Per-shape times are hidden while the board is open. {line} shows you your own."
        case HiddenTimes.ALL:
            return "While the board is open, per-shape times are for their author's Discord account alone."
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


def _table(value: BoardShapes, shapes: Sequence[ShapeBest], unit: Unit) -> tuple[str, ShapeNames]:
    """At most two columns of times, under headings of two lines, so that the shapes keep their names."""

    def column(above: str, below: str, seconds: Sequence[float | None]) -> list[str]:
        return [above, below, *(unit.number(each) if each else "–" for each in seconds)] if any(seconds) else []

    whose = "Yours" if value.subject and value.subject.is_me else "Theirs"
    own = column(whose, unit.name, [shape.own_seconds for shape in shapes])
    fastest = column("Fastest", unit.name, [shape.fastest_seconds for shape in shapes])
    limits = [limit_number(shape.limit_seconds, unit) if shape.limit_seconds else "–" for shape in shapes]
    limit = ["Speed of", f"light {unit.name}", *limits] if set(limits) != {"–"} else []
    order = (own, limit, fastest) if own and value.request.to_limit else (own, fastest, limit)
    columns = [each for each in order if each][:2]
    names = ShapeNames.of([shape.spec for shape in shapes], room_for_names(columns))
    title = "" if names.heading == "Shape" else "Shape"
    heading, *rows = zip(*columns, [title, names.heading, *names.cells], strict=True)
    return table(heading, rows), names


def _column_buttons(value: BoardShapes, shapes: Sequence[ShapeBest]) -> list[Button]:
    """Switches the table's second column, where there are three kinds of time."""
    kinds = zip(*((each.own_seconds, each.fastest_seconds, each.limit_seconds) for each in shapes), strict=True)
    if not shapes or not all(map(any, kinds)):
        return []
    to_limit = not value.request.to_limit
    return [Button("Speed of light" if to_limit else "Fastest times", replace(value.request, to_limit=to_limit))]


def _holders(value: BoardShapes) -> str:
    counts = Counter(shape.holder for shape in value.shapes if shape.holder)
    if len(counts) == 1:
        (only,) = counts
        return f"{bold_name(only.person)} (#{only.rank}) is fastest on every shape."
    named = [
        f"{bold_name(holder.person)} (#{holder.rank}) on {counted(count, 'shape')}"
        for holder, count in counts.most_common()
    ]
    if len(named) > _MOST_HOLDERS:
        named[_MOST_HOLDERS - 1 :] = [f"{len(named) - _MOST_HOLDERS + 1} others on the rest"]
    return f"Fastest: {some_of(named, _MOST_HOLDERS)}." if named else ""


def _best_of_each(value: BoardShapes) -> str:
    score, leader = value.best_of_each_seconds, value.leader
    if score is None or leader is None or len(value.shapes) < 2:
        return ""
    if all(shape.holder == leader for shape in value.shapes):
        return ""
    return f"The fastest of every shape would score **{time_text(score)}**, where #1 has {time_text(leader.seconds)}."


def _in_words(names: ShapeNames) -> list[str]:
    """The shapes' names for a sentence, where a number alone would say nothing."""
    if names.heading == "Shape" or "×" in names.heading:
        return list(names.cells)
    return [f"{names.heading}={cell}" for cell in names.cells]


def _most_to_gain(value: BoardShapes, names_by_index: Mapping[int, str]) -> str:
    """Names the shape to work on, or its page if it is on another."""
    gain = value.most_to_gain
    if gain is None:
        return ""
    name = names_by_index.get(gain.shape_index)
    shape = plain(name, 80) if name else f"a shape on page {gain.shape_index // _PAGE_SIZE + 1}"
    if gain.is_to_limit:
        return f"Most to gain: **{shape}**, {against_limit(gain.ratio)}."
    text = f"Most to gain: **{shape}**, {times(gain.ratio)} slower than the fastest."
    if gain.seconds is None:
        return text
    return f"{text} Matching that alone gives {time_text(gain.seconds)}, which ranks #{gain.rank}."


def _submission_buttons(value: BoardShapes) -> list[Button]:
    if value.subject is None or value.subject.best is None:
        return []
    own_id = value.subject.best.submission_id
    gpu = value.board.key
    buttons = [Button(f"Submission {own_id}", ShowSubmission(own_id, gpu), opens=True)]
    if value.leader and value.leader.submission_id != own_id:
        buttons.append(Button("Compare with leader", Compare(own_id, value.leader.submission_id, gpu), opens=True))
    return buttons


def _holders_menu(held: Mapping[RankedEntry, Sequence[str]], gpu_key: str) -> Menu:
    options = [
        Option(
            f"#{holder.rank} · {display_name(holder.person)}",
            ShowSubmission(holder.submission_id, gpu_key),
            f"Fastest on {', '.join(held[holder])}",
        )
        for holder in sorted(held, key=lambda holder: holder.rank)
    ]
    return Menu("Open a kernel that is fastest on a shape…", options, opens=True)
