"""/top"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from bot.core.board import Board, Ranking
from bot.core.model import Person, Place, from_micros
from bot.core.requests import ShowSubmission, Top
from bot.core.text import bold_name, counted, display_name
from bot.render.blocks import table
from bot.render.numbers import Unit, gap, stamp, times
from bot.render.phrases import LATE_KEY, attempt_caption, board_name, deadline_text, late_mark
from bot.render.reply import Menu, Option, Page, Reply, gpu_menu, small

PAGE_SIZE = 20


def top(
    request: Top, board: Board, boards: Sequence[Board], now: datetime, me: Person | None, around: Person | None
) -> Reply:
    at = from_micros(request.at) if request.at else None
    people = board.ranking(at)
    ranking = board.all_submissions(at) if request.all_submissions else people
    position = ranking.position_of(around) if around else None
    page = Page.of(request.page or (position or 0) // PAGE_SIZE + 1, len(ranking), PAGE_SIZE)
    places = ranking.places(page.start, page.stop)

    size = f"{counted(len(people), 'person', 'people')} ranked"
    if request.all_submissions:
        size = f"{counted(len(ranking), 'submission')} by {counted(len(people), 'person', 'people')}"
    blocks = [
        f"### {board_name(board)}",
        f"**As of {stamp(at)}**" if at else "",
        f"{deadline_text(board.problem, now)} · {size}",
    ]
    if leader := ranking.leader:
        unit = Unit.fitting(leader.score)
        blocks.append(ranking_table(board, places, leader.score, around or me))
        if around:
            blocks.append(_next_place(people, around, unit, is_me=around == me, past=at is not None))
        if me and me != around and (mine := people.place_of(me)):
            blocks.append(f"You {'were' if at else 'are'} **#{mine.rank}** with {unit.text(mine.attempt.score)}.")
    else:
        blocks.append("Nobody was ranked yet." if at else "Nobody is ranked here yet.")

    left_out = board.left_out(at)
    blocks.append(
        small(
            LATE_KEY if any(late_mark(board.problem, place.attempt) for place in places) else "",
            f"{counted(left_out, 'impossible time')} left out (under 100 ns, or not finite)" if left_out else "",
        )
    )
    rows = [
        Option(
            f"#{place.rank} · {attempt_caption(place.attempt)}", ShowSubmission(place.attempt.submission_id, board.key)
        )
        for place in places
    ]
    return Reply(
        blocks,
        [
            page.buttons(lambda number: replace(request, page=number)),
            gpu_menu(boards, board, lambda other: replace(request, gpu=other.key, page=0)),
            Menu("Open a submission and its code…", rows, opens=True),
        ],
    )


def ranking_table(board: Board, places: Sequence[Place], best: float, marked: Person | None = None) -> str:
    unit = Unit.fitting(best)
    rows = (
        (
            "›" if place.attempt.person == marked else "",
            str(place.rank),
            unit.number(place.attempt.score),
            gap(place.attempt.score, best),
            late_mark(board.problem, place.attempt),
            display_name(place.attempt.person),
        )
        for place in places
    )
    return table(("", "#", unit.name, "Gap", "", "Name"), rows)


def _next_place(ranking: Ranking, person: Person, unit: Unit, *, is_me: bool, past: bool) -> str:
    is_ = "was" if past else "is"
    subject = f"You {'were' if past else 'are'}" if is_me else f"{bold_name(person)} {is_}"
    place = ranking.place_of(person)
    if place is None:
        return f"{subject} not ranked on this board."
    standing = f"{subject} **#{place.rank}** with {unit.text(place.attempt.score)}."
    ahead = ranking.next_up(place)
    if ahead is None:
        return f"{standing} Nobody {is_} faster."
    return (
        f"{standing} A **{times(place.attempt.score / ahead.attempt.score)}** speed-up reaches "
        f"#{ahead.rank}, {bold_name(ahead.attempt.person)} at {unit.text(ahead.attempt.score)}."
    )
