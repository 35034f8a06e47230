"""/progress's reply."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.core.model import Person
from bot.core.requests import Compare, ShowSubmission, Story
from bot.core.shown import BoardInfo, Entry
from bot.core.text import bold_names, counted, display_name, distinct_names, plain, some_of
from bot.features.progress.value import PersonalBest, ProgressPage
from bot.render.blocks import table
from bot.render.charts.specs import legend_key
from bot.render.coverage import has_only_counting, unusual_lead_line
from bot.render.numbers import Unit, day_cells, stamp, time_text, times
from bot.render.phrases import board_name
from bot.render.ranking_table import LATE, ranking_table
from bot.render.reply import Button, Menu, Option, Reply, board_menu, small
from bot.render.winners import place_at_deadline, winner_line

_MOST_LEAD_CHANGES = 5


def progress_reply(climb: ProgressPage) -> Reply:
    """Where the person stands and their personal bests or, with rivals, who is ahead. Then the chart."""
    blocks = [f"### {plain(display_name(climb.person))} · {board_name(climb.board)}", _change_line(climb)]
    blocks += _contest(climb) if climb.compared else _climb(climb)
    entries = [climb.best, *(each.entry for each in climb.compared)]
    if any(entry and entry.rank == 1 for entry in entries):
        blocks.append(small(unusual_lead_line(climb.board.unusual_lead)))
    if climb.compared and climb.chart:
        blocks.append(small(legend_key(climb.chart.series)))
    return Reply(blocks, _controls(climb), chart=climb.chart)


def _climb(climb: ProgressPage) -> list[str]:
    blocks = [_place_line(climb), winner_line(climb.winners), _attempts_line(climb)]
    if climb.best:
        blocks.append(_bests_table(climb.bests, Unit.fitting(climb.best.seconds)))
    return blocks


def _contest(climb: ProgressPage) -> list[str]:
    people = [each.person for each in climb.compared]
    bold = bold_names(people)
    ranked = sorted((each.entry for each in climb.compared if each.entry), key=lambda entry: entry.rank)
    unranked = [bold[each.person] for each in climb.compared if each.entry is None]
    return [
        _ahead_line(climb.person, ranked, bold),
        winner_line(climb.winners),
        ranking_table(ranked, ranked[0].seconds) if ranked else "",
        f"Not ranked: {some_of(unranked, len(unranked))}." if unranked else "",
        _lead_table(climb.lead_changes, distinct_names(people)) if len(climb.lead_changes) > 1 else "",
    ]


def _controls(climb: ProgressPage) -> list[Menu | Sequence[Button]]:
    request = climb.request
    pages = climb.page.buttons(lambda number: replace(request, page=number))
    options = [_option(climb.board, best) for best in climb.bests]
    buttons = []
    if climb.compared and climb.best:
        pages, options = [], []
        buttons.append(Button("Personal bests", replace(request, rivals="", page=1), opens=True))
    if climb.best_count > 1:
        story = Story(climb.board.problem.id, climb.board.key, climb.person.key)
        buttons.append(Button("Story of the climb", story, opens=True))
    if climb.is_zoomed:
        buttons.append(Button("Zoom out", replace(request, since=0)))
    return [
        pages,
        buttons,
        board_menu(climb.boards, climb.board, lambda other: replace(request, gpu=other.key, page=1)),
        Menu("See what changed in a personal best…", options, opens=True),
    ]


def _option(board: BoardInfo, best: PersonalBest) -> Option:
    entry = best.entry
    title = f"{time_text(entry.seconds)} · {entry.sent_at:%b %d, %Y} · submission {entry.submission_id}"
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
    line += f" with **{time_text(best.seconds)}**"
    first = climb.first_seconds
    if first and climb.best_count > 1 and not climb.board.problem.is_loading:
        line += f", **{times(first / best.seconds)}** faster than the first result, {time_text(first)}"
    return line


def _attempts_line(climb: ProgressPage) -> str:
    counts = climb.attempts
    problem = climb.board.problem
    all_pass = has_only_counting(problem) or (counts.failed is None and not counts.set_aside)
    line = counted(counts.total, "passing attempt" if all_pass else "ranked attempt")
    if problem.is_loading:
        line += " loaded so far"
    if counts.failed is not None:
        line += f" · {counts.failed:,} failed"
    if counts.set_aside:
        line += f" · {counts.set_aside:,} unfinished, flagged or impossible"
    return line


def _change_line(climb: ProgressPage) -> str:
    """How the time and the place have changed since the moment that was asked about."""
    if climb.since is None:
        return ""
    best = climb.best
    then = climb.best_then
    changes = [] if climb.is_zoomed else ["nothing sent"]
    if best and then:
        if best.seconds < then.seconds:
            changes.append(f"{times(then.seconds / best.seconds)} faster than {time_text(then.seconds)}")
        elif climb.is_zoomed:
            changes.append("no new best")
        changes.append(f"still #{best.rank}" if then.rank == best.rank else f"from #{then.rank} to #{best.rank}")
    else:
        changes.append("new on the board" if best else "still not ranked")
    line = f"Since {stamp(climb.since)}: **{', '.join(changes)}**."
    return line if climb.is_zoomed else f"{line} Here is the whole climb."


def _bests_table(bests: Sequence[PersonalBest], unit: Unit) -> str:
    days = day_cells([best.entry.sent_at for best in bests])
    rows = (
        (
            day,
            unit.number(best.entry.seconds),
            times(best.previous.seconds / best.entry.seconds) if best.previous else "first",
            LATE if best.entry.is_late else "",
        )
        for best, day in zip(bests, days, strict=True)
    )
    return table(("Date", f"Best {unit.name}", "Faster", ""), rows)


def _ahead_line(person: Person, fastest_first: Sequence[Entry], bold: Mapping[Person, str]) -> str:
    """The person beside the fastest of their rivals."""
    own = next((entry for entry in fastest_first if entry.person == person), None)
    rival = next((entry for entry in fastest_first if entry.person != person), None)
    if own is None or rival is None:
        return ""
    if own.seconds == rival.seconds:
        return f"{bold[person]} is tied with {bold[rival.person]}."
    ahead, behind = sorted((own, rival), key=lambda entry: entry.seconds)
    line = f"{bold[ahead.person]} is {times(behind.seconds / ahead.seconds)} faster than {bold[behind.person]}"
    return f"{line}, with a late entry." if ahead.is_late else f"{line}."


def _lead_table(oldest_first: Sequence[Entry], names: Mapping[Person, str]) -> str:
    latest = oldest_first[::-1][:_MOST_LEAD_CHANGES]
    days = day_cells([lead.sent_at for lead in latest])
    rows = ((day, LATE if lead.is_late else "", names[lead.person]) for lead, day in zip(latest, days, strict=True))
    summary = f"The lead changed hands {counted(len(oldest_first) - 1, 'time')}."
    return f"{summary}\n{table(('Date', '', 'Took the lead'), rows)}"
