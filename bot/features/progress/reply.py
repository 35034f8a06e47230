"""/progress's reply."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.requests import Compare, ShowSubmission, Story
from bot.core.shown import BoardInfo
from bot.core.text import counted, display_name, distinct_names, plain
from bot.features.progress.value import PersonalBest, ProgressPage, RivalPlace
from bot.render.blocks import table
from bot.render.charts.specs import legend_key
from bot.render.coverage import has_only_counting, no_failures_line
from bot.render.numbers import Unit, date_column, gain, stamp, time_text, times
from bot.render.phrases import LATE_KEY, board_name
from bot.render.reply import Button, Menu, Option, Reply, board_menu, small
from bot.render.winners import place_at_deadline, winner_line

_MOST_LEAD_CHANGES = 5


def progress_reply(climb: ProgressPage) -> Reply:
    """Where the person stands, their personal bests, any rivals, and the chart."""
    blocks = [
        f"### {plain(display_name(climb.person))} · {board_name(climb.board)}",
        _place_line(climb),
        winner_line(climb.winners),
        _attempts_line(climb),
        _change_line(climb),
    ]
    if climb.best:
        blocks.append(_bests_table(climb.bests, Unit.fitting(climb.best.seconds)))
        has_late = any(best.entry.is_late for best in climb.bests)
        blocks.append(small("Personal bests, newest first; dates in UTC", LATE_KEY if has_late else ""))
    if climb.compared:
        blocks.append(_rivals_table(climb.compared))
    if climb.attempts.failed is None:
        blocks.append(small(no_failures_line(climb.board.problem)))
    if climb.compared and climb.chart:
        blocks.append(small(legend_key(climb.chart.series)))
    if climb.lead_changes:
        blocks.append(_who_led(climb))
    return Reply(blocks, _controls(climb), chart=climb.chart)


def _controls(climb: ProgressPage) -> list[Menu | Sequence[Button]]:
    request = climb.request
    buttons = []
    if climb.best_count > 1:
        story = Story(climb.board.problem.id, climb.board.key, climb.person.key)
        buttons.append(Button("Story of the climb", story, opens=True))
    if climb.since:
        buttons.append(Button("Zoom out", replace(request, since=0)))
    options = [_option(climb.board, best) for best in climb.bests]
    return [
        climb.page.buttons(lambda number: replace(request, page=number)),
        buttons,
        board_menu(climb.boards, climb.board, lambda other: replace(request, gpu=other.key, page=1)),
        Menu("See what changed in a personal best…", options, opens=True),
    ]


def _option(board: BoardInfo, best: PersonalBest) -> Option:
    entry = best.entry
    title = f"{time_text(entry.seconds)} · {entry.sent_at:%Y-%m-%d}"
    if best.previous is None:
        return Option(title, ShowSubmission(entry.submission_id, board.key), "The first result")
    request = Compare(best.previous.submission_id, entry.submission_id, board.key, climb=True)
    return Option(title, request, f"{times(best.previous.seconds / entry.seconds)} faster than the best before")


def _place_line(climb: ProgressPage) -> str:
    best = climb.best
    if best is None:
        return "Not ranked: no attempt counts yet."
    line = f"**#{best.rank}** of {climb.board.ranked:,}"
    if climb.at_deadline:
        line += f" ({place_at_deadline(climb.at_deadline)})"
    line += f" · best **{time_text(best.seconds)}**"
    first = climb.first_seconds
    if first and climb.best_count > 1 and not climb.board.problem.is_loading:
        line += f" · **{times(first / best.seconds)}** faster than the first result, {time_text(first)}"
    return line


def _attempts_line(climb: ProgressPage) -> str:
    counts = climb.attempts
    problem = climb.board.problem
    line = counted(counts.total, "passing attempt" if has_only_counting(problem) else "ranked attempt")
    if problem.is_loading:
        line += " loaded so far"
    if counts.failed is not None:
        line += f" · {counts.failed:,} failed"
    if counts.set_aside:
        line += f" · {counts.set_aside:,} unfinished, flagged or impossible"
    return line


def _change_line(climb: ProgressPage) -> str:
    """How the time and the rank have changed since the moment that the chart zooms in from."""
    best = climb.best
    then = climb.best_then
    if climb.since is None or best is None:
        return ""
    if then is None:
        return f"Since {stamp(climb.since)}: new on the board"
    change = "no new best"
    if best.seconds < then.seconds:
        change = f"{gain(then.seconds, best.seconds)} off {time_text(then.seconds)}"
    rank = f"still #{best.rank}" if then.rank == best.rank else f"from #{then.rank} to #{best.rank}"
    return f"Since {stamp(climb.since)}: {change}, {rank}"


def _bests_table(bests: Sequence[PersonalBest], unit: Unit) -> str:
    year, dates = date_column([best.entry.sent_at for best in bests])
    rows = (
        (
            unit.number(best.entry.seconds),
            gain(best.previous.seconds, best.entry.seconds) if best.previous else "first",
            date,
            "*" if best.entry.is_late else "",
            str(best.entry.submission_id),
        )
        for best, date in zip(bests, dates, strict=True)
    )
    return table((unit.name, "Cut", year, "", "Submission"), rows)


def _rivals_table(compared: Sequence[RivalPlace]) -> str:
    names = distinct_names([each.person for each in compared])
    ranked = sorted((each.entry for each in compared if each.entry), key=lambda entry: entry.rank)
    unit = Unit.fitting(ranked[0].seconds if ranked else 1)
    rows = [(str(entry.rank), unit.number(entry.seconds), names[entry.person]) for entry in ranked]
    rows += [("–", "–", names[each.person]) for each in compared if each.entry is None]
    return table(("#", unit.name, "Name"), rows)


def _who_led(climb: ProgressPage) -> str:
    names = distinct_names([each.person for each in climb.compared])
    latest = climb.lead_changes[-_MOST_LEAD_CHANGES:]
    steps = [f"**{plain(names[lead.person])}** from {stamp(lead.sent_at, 'd')}" for lead in latest]
    earlier = len(climb.lead_changes) - len(latest)
    if earlier:
        steps.insert(0, f"{earlier} earlier")
    return f"Who led: {' → '.join(steps)}"
