"""/top's reply."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from bot.core.model import Person, to_micros
from bot.core.requests import ShowSubmission, Top
from bot.core.text import bold_names, clip, counted, display_name, distinct_names, some_of
from bot.features.top.value import FollowedPlace, PassedBy, TopOverview, TopPage, TopRow
from bot.render.coverage import unusual_lead_line
from bot.render.numbers import Unit, needed_speed_up, stamp, time_text
from bot.render.phrases import board_name, deadline_text
from bot.render.ranking_table import ranking_table
from bot.render.reply import Button, Menu, Option, Reply, board_menu, small
from bot.render.speed_of_light import limit_phrase
from bot.render.winners import place_at_deadline, winner_line

_MOST_PASSERS = 3
_MOST_LEADERS = 2


def top_reply(page: TopPage) -> Reply:
    """Where those who are followed stand and who leads, then the table."""
    overview = page.overview
    shared = _shared_parts(page.request, overview, page.rows)
    blocks = [shared.heading, shared.period]
    if overview.best_seconds is None:
        blocks += [_nobody_line(overview), shared.leader]
    else:
        if page.marked not in shared.tables:
            shared.tables[page.marked] = _table(page, overview.best_seconds)
        if page.followed or page.passed:
            blocks += _own_lines(page, shared.names, Unit.fitting(overview.best_seconds))
        blocks += [shared.leader, shared.tables[page.marked]]
    blocks.append(f"{deadline_text(overview.board.problem, page.asked_at)} · {shared.size}")
    return Reply([*blocks, *shared.remarks], shared.controls)


@dataclass(frozen=True)
class _SharedParts:
    """The wording that is the same for every caller, which is most of a reply's cost."""

    heading: str
    period: str
    size: str
    leader: str
    remarks: Sequence[str]
    names: Mapping[Person, str]  # in bold, of the rows and the leaders
    controls: Sequence[Menu | Sequence[Button]]
    tables: dict[Person | None, str]  # by whose rows are marked; filled as they are asked for


@lru_cache(maxsize=256)
def _shared_parts(request: Top, overview: TopOverview, rows: tuple[TopRow, ...]) -> _SharedParts:
    heading = f"### {board_name(overview.board)}"
    if overview.is_group:
        heading += " · this server’s group"
    people = [*(row.person for row in rows), *overview.leaders]
    names = distinct_names(people)
    bold = bold_names(people)
    options = [
        Option(
            f"#{row.rank} · {time_text(row.seconds)} · {clip(names[row.person], 32)}",
            ShowSubmission(row.submission_id, overview.board.key),
        )
        for row in rows
    ]
    controls: Sequence[Menu | Sequence[Button]] = (
        overview.page.buttons(lambda number: replace(request, page=number)),
        _deadline_buttons(request, overview),
        board_menu(overview.boards, overview.board, lambda other: replace(request, gpu=other.key, page=0)),
        Menu("Open a submission and its code…", options, opens=True),
    )
    return _SharedParts(
        heading=heading,
        period=_period(overview),
        size=_size(request, overview),
        leader=_leader_line(overview, bold),
        remarks=_remarks(overview),
        names=bold,
        controls=controls,
        tables={},
    )


def _period(overview: TopOverview) -> str:
    parts = []
    if overview.at:
        is_deadline = overview.at == overview.board.problem.closes_at
        parts.append("At the deadline" if is_deadline else f"As of {stamp(overview.at)}")
    if overview.since:
        parts.append(f"Moves since {stamp(overview.since)}")
    return " · ".join(f"**{part}**" for part in parts)


def _size(request: Top, overview: TopOverview) -> str:
    people = counted(overview.people_count, "person", "people")
    if request.all_submissions:
        return f"{counted(overview.row_count, 'submission')} by {people}"
    if overview.is_group:
        return f"{people} of the {overview.official_row_count:,} ranked"
    return f"{people} ranked"


def _leader_line(overview: TopOverview, bold: Mapping[Person, str]) -> str:
    """Who won or, until someone has, who leads. A group has no winner of its own."""
    if overview.winners and not overview.is_group:
        return winner_line(overview.winners)
    if overview.best_seconds is None:
        return ""
    who = some_of([bold[person] for person in overview.leaders], _MOST_LEADERS)
    verb = "leads" if len(overview.leaders) == 1 else "lead"
    if overview.at:
        verb = "led"
    whom = " the group" if overview.is_group else ""
    return f"{who} {verb}{whom} with {time_text(overview.best_seconds)}."


def _nobody_line(overview: TopOverview) -> str:
    nobody = "Nobody in the group" if overview.is_group else "Nobody"
    return f"{nobody} was ranked yet." if overview.at else f"{nobody} is ranked here yet."


def _table(page: TopPage, best: float) -> str:
    moves = [_move(row) for row in page.rows] if page.overview.since else None
    official_ranks = [row.official_rank for row in page.rows if row.official_rank]
    return ranking_table(page.rows, best, page.marked, moves=moves, official_ranks=official_ranks or None)


def _move(row: TopRow) -> str:
    if row.earlier_rank is None:
        return "new"
    if row.earlier_rank > row.rank:
        return f"▲{row.earlier_rank - row.rank}"
    if row.earlier_rank < row.rank:
        return f"▼{row.rank - row.earlier_rank}"
    return ""


def _own_lines(page: TopPage, known: Mapping[Person, str], unit: Unit) -> list[str]:
    """What is particular to the caller, and to the person that they asked about."""
    people = [place.person for place in page.followed]
    people += [place.next_up.person for place in page.followed if place.next_up]
    if page.passed:
        people += page.passed.passers[:_MOST_PASSERS]
    bold = known
    if not all(person in known for person in people):
        names = {display_name(person).casefold() for person in people}
        namesakes = [person for person in known if display_name(person).casefold() in names]
        bold = bold_names([*namesakes, *people])
    lines = [_place_line(place, page.overview, unit, bold) for place in page.followed]
    if page.passed:
        lines.insert(0, _passed_line(page.passed, bold))
    return lines


def _place_line(place: FollowedPlace, overview: TopOverview, unit: Unit, bold: Mapping[Person, str]) -> str:
    """Where someone stands, and the speed-up that gains them a place."""
    is_or_was = "was" if overview.at else "is"
    subject = f"{bold[place.person]} {is_or_was}"
    if place.is_me:
        subject = "You were" if overview.at else "You are"
    in_group = " in the group" if overview.is_group else ""
    entry = place.entry
    if entry is None:
        return f"{subject} not ranked{in_group or ' on this board'}."

    among_people = " among people" if place.submission_rank else ""
    rank = f"**#{entry.rank}**{among_people}{in_group}"
    if place.submission_rank:
        rank = f"**#{place.submission_rank}** among submissions and {rank}"
    if place.official_rank:
        rank += f" and **#{place.official_rank}** overall"
    standing = f"{subject} {rank} with {unit.text(entry.seconds)}"
    if place.at_deadline:
        standing += f" ({place_at_deadline(place.at_deadline)})"

    ahead = place.next_up
    if ahead is None:
        return f"{standing}."
    speed_up = needed_speed_up(entry.seconds, ahead.seconds)
    reaches = "would have reached" if overview.at else "reaches"
    target = f"#{ahead.rank}{among_people}, {bold[ahead.person]} at {unit.text(ahead.seconds)}"
    return f"{standing}. A **{speed_up}** speed-up {reaches} {target}."


def _passed_line(passed: PassedBy, bold: Mapping[Person, str]) -> str:
    whom = "you" if passed.is_me else bold[passed.person]
    # Those past the first few are only counted, and need no name.
    who = some_of([bold.get(passer, "") for passer in passed.passers], _MOST_PASSERS)
    return f"{who or 'Nobody'} passed {whom} since then."


def _remarks(overview: TopOverview) -> list[str]:
    limit = limit_phrase(overview.board.problem, overview.board.gpu, overview.best_seconds)
    if limit and overview.best_seconds:
        limit = f"The group’s best is {limit}" if overview.is_group else f"#1 is {limit}"
    remarks = [limit, unusual_lead_line(overview.unusual_lead)]
    if overview.impossible_count:
        left_out = counted(overview.impossible_count, "impossible time")
        remarks.append(f"{left_out} left out (under 100 ns, or not finite)")
    return [small(remark) for remark in remarks]


def _deadline_buttons(request: Top, overview: TopOverview) -> list[Button]:
    """Switches between the ranking at the deadline and the one with late entries."""
    deadline = overview.board.problem.closes_at
    if deadline is None or not overview.has_deadline_ranking:
        return []
    if overview.at == deadline:
        return [Button("With late entries", replace(request, at=0, page=0))]
    at = to_micros(deadline)
    since = request.since if request.since < at else 0
    return [Button("At the deadline", replace(request, at=at, page=0, since=since))]
