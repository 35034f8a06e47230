"""/standings"""

from bisect import bisect_left
from collections.abc import Sequence, Set
from dataclasses import replace
from datetime import datetime
from string import ascii_uppercase

from bot.core.competitions import Competition
from bot.core.model import Person, from_micros, to_micros
from bot.core.requests import Standings, Top
from bot.core.scoring import MeanRank, PlacePoints, PodiumPoints, Rule
from bot.core.standings import Overall, Part, Standing, Step
from bot.core.text import bold_name, clip, counted, distinct_names, plain, width
from bot.render.blocks import COLUMNS
from bot.render.numbers import needed_speed_up, stamp, time_text
from bot.render.phrases import board_caption
from bot.render.reply import Button, Menu, Option, Page, Reply, small

PAGE_SIZE = 15
_LEAST_NAME, _MOST_NAME = 10, 18  # columns


def standings(
    request: Standings,
    competition: Competition,
    overall: Overall,
    *,
    me: Person | None,
    around: Person | None,
    group: Set[Person] | None,
    is_frozen: bool,
) -> Reply:
    positions = range(len(overall)) if group is None else overall.positions_of(group)
    subject = around or me
    own = overall.positions_of([subject]) if subject else []
    own_page = positions.index(own[0]) // PAGE_SIZE + 1 if own and own[0] in positions else None
    page = Page.of(request.page or (around and own_page) or 1, len(positions), PAGE_SIZE)
    rows = overall.standings(positions[page.start : page.stop])
    group_ranks = None if group is None else [each.rank for each in overall.standings(positions)]
    table, shown = _table(overall, rows, group_ranks, subject, request.first_board)

    at = from_micros(request.at) if request.at else None
    is_current = at is None and not is_frozen and any(part.is_open for part in overall.parts)
    size = f"{counted(len(overall), 'person', 'people')} ranked"
    if group is not None:
        size += f", {len(positions)} of them in this server's group"
    blocks = [
        f"### {plain(competition.name)} · unofficial standings",
        f"{_when(overall, at, is_frozen)} · {size}",
        table if rows else "Nobody is ranked here." if group is None else "Nobody in this group is ranked here.",
        small(*(_column_key(overall, number) for number in shown)) if rows else "",
    ]
    if subject and (around or own):
        blocks += _position(overall, subject, is_me=subject == me, is_current=is_current, in_group=group is not None)
    if me and subject != me:
        blocks.append(f"{_place(overall, me, is_me=True, is_current=is_current, in_group=group is not None)}.")
    matched = "People are matched across boards by name." * any(row.person.is_unidentified for row in rows)
    labels = (_missing(overall, at), _method(overall), f"{plain(overall.rule.note, 240)} {matched}".strip())

    buttons = []
    if own_page and own_page != page.number:
        buttons.append(Button("My place" if subject == me else "Their place", replace(request, page=own_page)))
    if rows and len(shown) < len(overall.parts):
        following = replace(request, page=page.number, first_board=shown.stop % len(overall.parts))
        buttons.append(Button("Other boards ›", following))
    boards = [
        Option(f"{letter} · {board_caption(part.board)}", _top(part, request), f"{len(part.times):,} ranked")
        for letter, part in zip(ascii_uppercase, overall.parts, strict=False)
    ]
    return Reply(
        blocks,
        [
            page.buttons(lambda number: replace(request, page=number)),
            buttons,
            Menu("Open a board…", boards, opens=True),
        ],
        labels=[label for label in labels if label],
    )


def _top(part: Part, request: Standings) -> Top:
    moment = max(to_micros(part.moment), 1) if part.moment else 0
    return Top(part.board.problem.id, part.board.key, at=moment, around=request.around)


def _table(
    overall: Overall, rows: Sequence[Standing], group_ranks: Sequence[int] | None, marked: Person | None, first: int
) -> tuple[str, range]:
    """The name comes before the places, so that a narrow phone wraps the least. Also gives the boards that fit."""
    heading, decimals = _total_format(overall.rule, [row.total for row in rows])
    before = [["", *("›" * (row.person == marked) for row in rows)]]
    if group_ranks is not None:
        before.append(["#", *(str(bisect_left(group_ranks, row.rank) + 1) for row in rows)])
    before.append(["#" if group_ranks is None else "All", *(str(row.rank) for row in rows)])
    before.append([heading, *(f"{row.total:.{decimals}f}" for row in rows)])
    starts = _joined([column for column in before if any(column)])

    first = first if 0 <= first < len(overall.parts) else 0
    places = [
        [ascii_uppercase[number], *(str(row.places[number] or "–").rjust(2) for row in rows)]
        for number in range(first, len(overall.parts))
    ]
    room = COLUMNS - len(starts[0]) - 2
    while len(places) > 1 and sum(max(map(len, column)) + 1 for column in places) - 1 > room - _LEAST_NAME:
        places.pop()
    ends = _joined(places)

    distinct = distinct_names([row.person for row in rows])
    name_room = min(room - len(ends[0]), _MOST_NAME)
    names = ["Name", *(clip(distinct[row.person].replace("`", "'"), name_room) for row in rows)]
    widest = max(map(width, names))
    lines = (
        f"{start} {name}{' ' * (widest - width(name))} {end}"
        for start, name, end in zip(starts, names, ends, strict=True)
    )
    return "```\n" + "\n".join(lines) + "\n```", range(first, first + len(places))


def _joined(columns: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in columns]
    return [" ".join(map(str.rjust, row, widths)) for row in zip(*columns, strict=True)]


def _total_format(rule: Rule, totals: Sequence[float]) -> tuple[str, int]:
    if rule.is_mean:
        return "Mean" if isinstance(rule, MeanRank) else "%", 2
    return "Pts", next((digits for digits in (0, 1) if all(round(each, digits) == each for each in totals)), 2)


def _total(rule: Rule, total: float) -> str:
    number = f"{total:,.{_total_format(rule, [total])[1]}f}"
    if rule.is_mean:
        return f"a mean rank of {number}" if isinstance(rule, MeanRank) else f"{number}%"
    return f"{number} point{'s' * (total != 1)}"


def _when(overall: Overall, at: datetime | None, is_frozen: bool) -> str:
    closings: list[datetime] = [part.closes for part in overall.parts if part.is_open and part.closes]
    if at:
        return f"**As of {stamp(at)}**"
    if closings:
        return "As far as this data goes" if is_frozen else f"As of now · next deadline {stamp(min(closings), 'R')}"
    if overall.rule.closes:
        return f"When entries closed, {stamp(overall.rule.closes)}"
    return "At the deadlines" if all(part.closes for part in overall.parts) else "As far as this data goes"


def _board(overall: Overall, part: Part) -> str:
    """With its GPU only where that could be another."""
    problem = part.board.problem
    is_ambiguous = len(problem.gpus) > 1 or sum(each.board.problem is problem for each in overall.parts) > 1
    return plain(problem.name) + f" on {plain(part.board.gpu, 14)}" * is_ambiguous


def _column_key(overall: Overall, number: int) -> str:
    part = overall.parts[number]
    weight = f" ×{part.weight:,g}" if len({each.weight for each in overall.rule.boards} | {1}) > 1 else ""
    return f"**{ascii_uppercase[number]}** {_board(overall, part)}{weight}"


def _missing(overall: Overall, at: datetime | None) -> str:
    names = [
        plain(str(each.problem), 30) + (f" on {plain(each.gpu, 14)}" if each.gpu else "") for each in overall.missing
    ]
    names += [_board(overall, part) for part in overall.parts if not len(part.times)]
    if not names or not len(overall):
        return ""
    listed = ", ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)
    total = len(overall.rule.boards)
    lack = "there were no results by then" if at else "this data has no results"
    return f"⚠ From {total - len(names)} of its {total} boards: {lack} for {listed}."


def _method(overall: Overall) -> str:
    match overall.rule:
        case PlacePoints(places=places):
            method = f"places 1 to {places} earn the board's weight × (1 − (place − 1)/{places}), summed"
            method += ", and the earlier of equal times is ahead"
        case PodiumPoints(podium=podium):
            points = ", ".join(f"{each:g}" for each in podium[:6]) + "…" * (len(podium) > 6)
            method = f"{points} points for the first {counted(len(podium), 'place')} on each board, summed"
        case MeanRank():
            method = f"mean place, where a board not entered counts as {overall.points_if_absent:,.0f}"
            method += ", one below the last on the largest board"
        case _:
            method = "weighted mean of speed of light ÷ time, at most 100% and 0 if not entered"
            lettered = zip(ascii_uppercase, overall.parts, strict=False)
            if lacking := [letter for letter, part in lettered if len(part.times) and not part.published_limit]:
                method += f". With no published limit, {', '.join(lacking)} use{'s' * (not lacking[1:])} the best time"
    return f"Method: {method}. Late entries do not count."


def _place(overall: Overall, person: Person, *, is_me: bool, is_current: bool, in_group: bool) -> str:
    verb = ("are" if is_me else "is") if is_current else ("were" if is_me else "was")
    subject = f"{'You' if is_me else bold_name(person)} {verb}"
    if standing := overall.standing_of(person):
        return f"{subject} **#{standing.rank}**{' overall' * in_group} with {_total(overall.rule, standing.total)}"
    return f"{subject} not ranked in this competition"


def _position(overall: Overall, person: Person, *, is_me: bool, is_current: bool, in_group: bool) -> list[str]:
    """Their place, on each board too, and what would improve it."""
    text = _place(overall, person, is_me=is_me, is_current=is_current, in_group=in_group)
    standing = overall.standing_of(person)
    if standing is None:
        return [f"{text}."]
    places = (f"{letter} #{place}" for letter, place in zip(ascii_uppercase, standing.places, strict=False) if place)
    sentences = [f"{text} ({', '.join(places)})."]
    if step := overall.best_step(standing):
        sentences.append(_step(overall, standing, step, is_current=is_current))
    unentered = [part for part, place in zip(overall.parts, standing.places, strict=True) if part.is_open and not place]
    if is_current and unentered:
        sentences.append(f"{_board(overall, unentered[0])} is open and not yet entered.")
    return sentences


def _step(overall: Overall, standing: Standing, step: Step, *, is_current: bool) -> str:
    # Matching a time is not passing it.
    speed_up = needed_speed_up(step.time * (1 + 2e-7), step.target)
    outcome = f"**#{step.rank}** overall" if step.rank < standing.rank else f"still #{step.rank} overall"
    return (
        f"The best return {'is' if is_current else 'was'} on {_board(overall, step.part)}: a **{speed_up}** speed-up, "
        f"to under {time_text(step.target)}, {'gives' if is_current else 'would have given'} "
        f"{_total(overall.rule, step.total)}, {outcome}."
    )
