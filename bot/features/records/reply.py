"""/records"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from bot.core.board import Board
from bot.core.history import Reign, is_decided, known_until, lead_changes, reigns, time_in_first
from bot.core.model import Attempt, Person
from bot.core.requests import Records, ShowSubmission
from bot.core.results import Results
from bot.core.speed_of_light import overall_limit
from bot.core.text import bold_name, counted, display_name, distinct_names
from bot.core.winners import first_at_deadline
from bot.render.blocks import table
from bot.render.charts.specs import MOST_SERIES, Series, Timeline, coarse, fallback_name, legend_key, points
from bot.render.numbers import Unit, gain, long_duration, short_duration, time_text
from bot.render.phrases import LATE_KEY, attempt_caption, board_caption, board_name, chart_credit, late_mark
from bot.render.ranking_table import joined
from bot.render.reply import Menu, Option, Page, Reply, gpu_menu, small
from bot.render.winners import winner_line

PAGE_SIZE = 15


def records(request: Records, board: Board, results: Results, now: datetime) -> Reply:
    heading = f"### Records · {board_name(board)}"
    other_gpus = gpu_menu(results.boards, board, lambda other: Records(request.problem_id, other.key))
    history = board.records()
    if not history:
        return Reply([heading, "No record has been set here yet."], [other_gpus])

    # Counted past the deadline, the last holder would always come out longest.
    end = min(known_until(results, now), board.problem.deadline or now)
    holders = time_in_first(history, end)
    page = Page.of(request.page, len(history), PAGE_SIZE)
    shown = reigns(history)[::-1][page.start : page.stop]
    people = len({record.person for record in history})
    drawn_until = end if board.problem.is_running(now) else now
    chart = _chart(board, history, [person for person, _ in holders], end, drawn_until)
    blocks = [
        heading,
        f"{counted(len(history), 'record')} by {counted(people, 'person', 'people')} · "
        f"now **{time_text(history[-1].score)}** by {bold_name(history[-1].person)}",
        winner_line(first_at_deadline(board)) if is_decided(results, now) else "",
        "" if board.problem.is_loading else _longest(holders, to_deadline=end == board.problem.deadline),
        _table(board, shown, Unit.fitting(history[-1].score)),
        small(
            "Newest first; dates in UTC",
            LATE_KEY if any(late_mark(board.problem, reign.record) for reign in shown) else "",
        ),
        small(legend_key(chart.series)),
    ]
    rows = [_option(board, reign.record) for reign in shown]
    return Reply(
        blocks,
        [
            page.buttons(lambda number: replace(request, page=number)),
            other_gpus,
            Menu("Open a record…", rows, opens=True),
        ],
        chart=chart,
    )


def _option(board: Board, record: Attempt) -> Option:
    request = ShowSubmission(record.submission_id, board.key)
    return Option(attempt_caption(record), request, f"{record.time:%Y-%m-%d %H:%M} UTC")


def _longest(holders: Sequence[tuple[Person, timedelta]], *, to_deadline: bool) -> str:
    if not holders:
        return ""
    person, held = holders[0]
    return f"Longest in first place{' up to the deadline' * to_deadline}: {bold_name(person)}, {long_duration(held)}"


def _table(board: Board, shown: Sequence[Reign], unit: Unit) -> str:
    records = [reign.record for reign in shown]
    times = [unit.name, *(unit.number(record.score) for record in records)]
    heading, *rows = zip(
        joined(times, ["", *(late_mark(board.problem, record) for record in records)]),
        ["Cut", *(gain(reign.beaten.score, reign.record.score) if reign.beaten else "first" for reign in shown)],
        ["Name", *(display_name(record.person) for record in records)],
        _dates([record.time for record in records]),
        ["Held", *(short_duration(reign.until - reign.record.time) if reign.until else "now" for reign in shown)],
        strict=True,
    )
    return table(heading, rows, after=2)


def _dates(newest_first: Sequence[datetime]) -> list[str]:
    """A heading and cells. Whole dates would leave no room for names, so they are in the menu."""
    first, last = newest_first[-1], newest_first[0]
    if last - first >= timedelta(days=365):
        return ["Month", *(f"{moment:%b ’%y}" for moment in newest_first)]
    years = f"{last:%Y}" if first.year == last.year else f"{first:%y}–{last:%y}"
    return [years, *(f"{moment:%b %d}" for moment in newest_first)]


def _chart(
    board: Board, history: Sequence[Attempt], longest_first: Sequence[Person], end: datetime, now: datetime
) -> Timeline:
    everyone = list(dict.fromkeys((history[-1].person, *longest_first, *(record.person for record in history))))
    named = everyone if len(everyone) <= MOST_SERIES else everyone[: MOST_SERIES - 1]
    names = distinct_names(named)
    series = [
        Series(names[person], fallback_name(person), points(r for r in history if r.person == person))
        for person in named
    ]
    if others := points(record for record in history if record.person not in named):
        series.append(Series("others", "others", others))
    index_of = {person: index for index, person in enumerate(named)}
    return Timeline(
        title=f"Record · {board_caption(board)}",
        alt=f"Chart of the record on {board_caption(board)} over time: {counted(len(history), 'record')}, "
        f"from {time_text(history[0].score)} to {time_text(history[-1].score)}.",
        credit=chart_credit(board.problem),
        series=tuple(series),
        record=points(history),
        leads=tuple((lead.time.timestamp(), index_of.get(lead.person, len(named))) for lead in lead_changes(history)),
        deadline=board.problem.deadline,
        until=coarse(end),
        now=coarse(now),
        speed_of_light=overall_limit(board.problem, board.gpu),
    )
