"""/progress"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np

from bot.core.board import Board
from bot.core.history import lead_changes
from bot.core.model import FAILURES, Attempt, Person, Verdict, to_micros
from bot.core.requests import Compare, Progress, ShowSubmission, Story
from bot.core.rows import Mask, Rows
from bot.core.speed_of_light import overall_limit
from bot.core.text import counted, display_name, distinct_names, plain
from bot.core.winners import deadline_place, first_at_deadline
from bot.render.blocks import table
from bot.render.charts.specs import Series, Timeline, coarse, fallback_name, legend_key, packed_moments, packed_points
from bot.render.coverage import has_only_counting, no_failures_line
from bot.render.numbers import Unit, date_column, gain, stamp, time_text, times
from bot.render.phrases import LATE_KEY, board_caption, board_name, chart_credit, late_mark
from bot.render.reply import Button, Menu, Option, Page, Reply, gpu_menu, small
from bot.render.winners import place_at_deadline, winner_line

PAGE_SIZE = 10
MOST_RIVALS = 4
_MOST_LEAD_CHANGES = 5
_SHORTEST_ZOOM = timedelta(hours=1)
_IS_FAILURE = np.isin(range(256), FAILURES)  # by verdict


def progress(
    request: Progress,
    board: Board,
    boards: Sequence[Board],
    people: Sequence[Person],
    *,
    now: datetime | None = None,
    is_decided: bool = False,
    records_failures: bool = True,
) -> Reply:
    """`people` is the subject, then any rivals."""
    person = people[0]
    bests = board.best_rows(person)
    page = Page.of(request.page, len(bests), PAGE_SIZE)
    newest_first = board.attempts_in(bests[::-1][page.start : page.stop + 1])
    steps = list(zip([*newest_first[1:], None], newest_first[:PAGE_SIZE], strict=False))
    leads = lead_changes(board.records_among(people)) if people[1:] else []
    since = datetime.fromtimestamp(request.since, UTC) if request.since else None
    chart = _chart(board, people, leads, since, now)

    late = any(late_mark(board.problem, best) for _, best in steps)
    shows_leader = (leader := board.ranking().leader) is not None and leader.person in people
    blocks = [
        f"### {plain(display_name(person))} · {board_name(board)}",
        _standing(board, person, bests, place_at_deadline(deadline_place(board, person)) if is_decided else ""),
        winner_line(first_at_deadline(board)) if is_decided and shows_leader else "",
        _tally(board, board.attempt_rows(person), records_failures=records_failures),
        _change_since(board, person, since) if since else "",
        _bests_table(board, steps, Unit.fitting(bests["score"][-1])) if steps else "",
        small("Personal bests, newest first; dates in UTC" if steps else "", LATE_KEY if late else ""),
        _rivals_table(board, people) if people[1:] else "",
        small("" if records_failures else no_failures_line(board.problem)),
        small(legend_key(chart.series) if chart and people[1:] else ""),
        _who_led(leads, distinct_names(people)),
    ]
    buttons = [Button("Story of the climb", Story(board.problem.id, board.key, person.key), opens=True)]
    entered = [other for other in boards if other is board or other.has_entered(person)]
    return Reply(
        blocks,
        [
            page.buttons(lambda number: replace(request, page=number)),
            buttons * (len(bests) > 1) + ([Button("Zoom out", replace(request, since=0))] if since else []),
            gpu_menu(entered, board, lambda other: replace(request, gpu=other.key, page=1)),
            Menu("See what changed in a personal best…", [_step(board, *step) for step in steps], opens=True),
        ],
        chart=chart,
    )


def _standing(board: Board, person: Person, bests: Rows, at_deadline: str) -> str:
    place = board.ranking().place_of(person)
    if place is None:
        return "Not ranked: no attempt counts yet."
    best, first = place.attempt.score, float(bests["score"][0])
    rank = f"**#{place.rank}** of {len(board.ranking()):,}{at_deadline and f' ({at_deadline})'}"
    has_climbed = len(bests) > 1 and not board.problem.is_loading
    climb = f" · **{times(first / best)}** faster than the first result, {time_text(first)}" if has_climbed else ""
    return f"{rank} · best **{time_text(best)}**{climb}"


def _tally(board: Board, attempts: Rows, *, records_failures: bool) -> str:
    failed = int(_has_failed(attempts).sum())
    other = int((attempts["verdict"] != Verdict.COUNTS).sum()) - failed
    parts = (
        counted(len(attempts), "passing attempt" if has_only_counting(board.problem) else "ranked attempt")
        + " loaded so far" * board.problem.is_loading,
        f"{failed:,} failed" if records_failures else "",
        f"{other:,} unfinished, flagged or impossible" if other else "",
    )
    return " · ".join(filter(None, parts))


def _has_failed(attempts: Rows) -> Mask:
    return _IS_FAILURE.take(attempts["verdict"])


def _change_since(board: Board, person: Person, since: datetime) -> str:
    place, was = board.ranking().place_of(person), board.ranking(since).place_of(person)
    if place is None:
        return ""
    if was is None:
        return f"Since {stamp(since)}: new on the board"
    before, best = was.attempt.score, place.attempt.score
    change = f"{gain(before, best)} off {time_text(before)}" if best < before else "no new best"
    rank = f"still #{place.rank}" if was.rank == place.rank else f"from #{was.rank} to #{place.rank}"
    return f"Since {stamp(since)}: {change}, {rank}"


def _bests_table(board: Board, steps: Sequence[tuple[Attempt | None, Attempt]], unit: Unit) -> str:
    year, dates = date_column([best.time for _, best in steps])
    rows = (
        (
            unit.number(best.score),
            gain(before.score, best.score) if before else "first",
            date,
            late_mark(board.problem, best),
            str(best.submission_id),
        )
        for (before, best), date in zip(steps, dates, strict=True)
    )
    return table((unit.name, "Cut", year, "", "Submission"), rows)


def _rivals_table(board: Board, people: Sequence[Person]) -> str:
    names = distinct_names(people)
    places = {person: board.ranking().place_of(person) for person in people}
    ranked = sorted(filter(None, places.values()), key=lambda place: place.rank)
    unit = Unit.fitting(ranked[0].attempt.score if ranked else 1)
    rows = [(str(p.rank), unit.number(p.attempt.score), names[p.attempt.person]) for p in ranked]
    rows += [("–", "–", names[person]) for person, place in places.items() if place is None]
    return table(("#", unit.name, "Name"), rows)


def _who_led(leads: Sequence[Attempt], names: Mapping[Person, str]) -> str:
    if not leads:
        return ""
    shown = [f"**{plain(names[lead.person])}** from {stamp(lead.time, 'd')}" for lead in leads[-_MOST_LEAD_CHANGES:]]
    earlier = [f"{len(leads) - len(shown)} earlier"] if len(shown) < len(leads) else []
    return f"Who led: {' → '.join(earlier + shown)}"


def _step(board: Board, before: Attempt | None, best: Attempt) -> Option:
    title = f"{time_text(best.score)} · {best.time:%Y-%m-%d}"
    if before is None:
        return Option(title, ShowSubmission(best.submission_id, board.key), "The first result")
    request = Compare(before.submission_id, best.submission_id, board.key, climb=True)
    return Option(title, request, f"{times(before.score / best.score)} faster than the best before")


def _chart(
    board: Board, people: Sequence[Person], leads: Sequence[Attempt], since: datetime | None, now: datetime | None
) -> Timeline | None:
    series, climbs, has_failures, starts = [], [], False, []
    for person, name in distinct_names(people).items():
        attempts, bests = board.attempt_rows(person), board.best_rows(person)
        dots, failures = attempts.compress(attempts["verdict"] == Verdict.COUNTS), attempts[_has_failed(attempts)]
        series.append(
            Series(name, fallback_name(person), packed_points(dots), packed_points(bests), packed_moments(failures))
        )
        starts += attempts["time"][:1].tolist()
        has_failures |= len(failures) > 0
        if len(scores := bests["score"]):
            climbs.append(f"{name[:40]} went from {time_text(scores[0])} to {time_text(scores[-1])}")
    if not climbs and not has_failures:
        return None
    if since and now:
        since = min(since, now - _SHORTEST_ZOOM)
    return Timeline(
        title=board_caption(board),
        alt=f"Chart of ranked attempts over time on {board_caption(board)}: {'; '.join(climbs) or 'none counts'}.",
        credit=chart_credit(board.problem),
        series=tuple(series),
        record=packed_points(board.record_rows),
        leads=tuple((lead.time.timestamp(), people.index(lead.person)) for lead in leads),
        deadline=board.problem.deadline,
        since=coarse(since) if since and to_micros(since) > min(starts) else None,
        now=now and coarse(now),
        speed_of_light=overall_limit(board.problem, board.gpu),
    )
