"""Words that a recap's message and the sections of its page share."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import TypeAlias

from bot.core.model import Person
from bot.core.text import clip, distinct_names
from bot.features.recap.value import BoardRecap, WholeRecap
from bot.features.standings.table import total_cells
from bot.features.standings.value import MethodName, StandingsPage

Names: TypeAlias = Mapping[Person, str]

_LONGEST_NAME = 40


def names_in(recap: WholeRecap) -> Names:
    """What to call everyone in the recap, with namesakes told apart throughout."""
    people = [each.best.person for each in recap.improvers]
    if recap.standings:
        people += [row.person for row in (*recap.standings.rows, *recap.standings.firsts)]
    for board in recap.boards:
        people += _people_on(board)
    return {person: clip(name, _LONGEST_NAME) for person, name in distinct_names(people).items()}


def _people_on(board: BoardRecap) -> Iterator[Person]:
    entries = [*board.places, board.late_leader]
    if board.records:
        entries += [board.records.first, *board.records.lead_changes]
    if board.findings:
        entries += [spread.first for spread in board.findings.spreads]
        entries += [member.entry for family in board.findings.families.families for member in family]
        if board.findings.shortest:
            entries.append(board.findings.shortest.entry)
    yield from board.firsts
    yield from (entry.person for entry in entries if entry)


def title_of(recap: WholeRecap) -> str:
    """What follows the name in a heading."""
    title = "the story so far" if recap.is_running else "recap"
    return f"{title}, in this server's group" if recap.request.group else title


def board_verb(board: BoardRecap, *, is_group: bool) -> str:
    """What those in first place did. Only a decided board has winners, and being a group's fastest is no win."""
    is_tie = len(board.firsts) > 1
    if board.is_decided and not is_group:
        return "shared the win" if is_tie else "won"
    if board.is_decided:
        return "led the group"
    verb = "share the lead" if is_tie else "leads"
    return f"{verb} in the group" if is_group else verb


def overall_result(standings: StandingsPage) -> str:
    """What follows the names of those in first place. Nobody wins a table that is not the organisers'."""
    if len(standings.firsts) > 1:
        verb = "share first place" if standings.is_current else "shared first place"
    else:
        verb = "is first" if standings.is_current else "was first"
    where = "overall" if standings.ranked_in_group is None else "in the group"
    method = standings.method.name
    (total,) = total_cells(method, [standings.firsts[0].total])
    totals = {MethodName.MEAN_RANK: f"a mean place of {total}", MethodName.SPEED_OF_LIGHT: f"a score of {total}"}
    points = "1 point" if total == "1" else f"{total} points"
    return f"{verb} {where} by our unofficial count, with {totals.get(method, points)}"


def day(moment: datetime) -> str:
    return f"{moment:%b} {moment.day}"


def full_day(moment: datetime) -> str:
    return f"{day(moment)}, {moment.year}"
