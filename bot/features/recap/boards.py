"""The part of a recap that comes from results alone."""

from collections.abc import Sequence, Set
from datetime import datetime

from bot.core.board import Board, Ranking
from bot.core.history import is_decided, known_until, lead_changes, time_in_first
from bot.core.model import Attempt, Person
from bot.core.outliers import unusual_lead
from bot.core.results import Results
from bot.core.shown import BoardInfo, Entry, RankedEntry
from bot.features.recap.value import BoardRecap, Improver, RecordHistory, Totals
from bot.features.records.chart import records_chart
from bot.features.records.value import LongestLead
from bot.render.charts.specs import Timeline

_PLACES, _IMPROVERS = 5, 5

Group = Set[Person] | None


def ranking_in_time(board: Board, group: Group) -> Ranking:
    """The ranking when entries closed, or so far."""
    return _among(board.ranking(board.problem.closes_at), group)


def in_time(attempts: Sequence[Attempt], board: Board) -> list[Attempt]:
    return [each for each in attempts if not board.problem.is_late(each.time)]


def board_recap(board: Board, results: Results, group: Group, now: datetime) -> tuple[BoardRecap, Timeline | None]:
    """A board that has an entry in time, as yet with nothing from code, and the chart of its record."""
    problem = board.problem
    ranking = ranking_in_time(board, group)
    best = float(ranking.scores[0])
    firsts = ranking.places(0, int(ranking.scores.searchsorted(best, "right")))
    leader = _among(board.ranking(), group).leader
    entries, late_entries = _entry_counts(board, group)
    records, chart = (None, None) if problem.is_loading else _records(board, results, group, now)
    recap = BoardRecap(
        board=BoardInfo.of(board),
        is_decided=is_decided(results, now),
        ranked=len(ranking),
        entries=entries,
        late_entries=late_entries,
        places=tuple(RankedEntry.at(place, problem) for place in ranking.places(0, _PLACES)),
        firsts=tuple(place.attempt.person for place in firsts),
        unusual_lead=unusual_lead(problem, ranking) if group is None else None,
        late_leader=Entry.of(leader, problem) if leader and leader.score < best else None,
        records=records,
    )
    return recap, chart


def totals_of(boards: Sequence[Board], problems: Sequence[Results], group: Group) -> Totals:
    """An entry counts once for each GPU that it ran on, as in /stats."""
    people = {index for board in boards for index in ranking_in_time(board, group).person_indexes.tolist()}
    counts = [_entry_counts(board, group) for board in boards]
    return Totals(
        people=len(people),
        entries=sum(entries for entries, _ in counts),
        late_entries=sum(late for _, late in counts),
        submissions=sum(len(results.submissions) for results in problems) if group is None else None,
    )


def most_improved(boards: Sequence[Board], group: Set[Person]) -> tuple[Improver, ...]:
    """The members with the largest speed-ups, each on the board where theirs was largest."""
    climbs = []
    for board in boards:
        info = BoardInfo.of(board)
        for place in ranking_in_time(board, group).places():
            first = board.attempts_in(board.best_rows(place.attempt.person)[:1])[0]
            if first.score > place.attempt.score:
                climbs.append(Improver(info, Entry.of(first, board.problem), Entry.of(place.attempt, board.problem)))
    largest: dict[Person, Improver] = {}
    for climb in sorted(climbs, key=lambda climb: -climb.speed_up):
        largest.setdefault(climb.best.person, climb)
    return tuple(largest.values())[:_IMPROVERS]


def _records(board: Board, results: Results, group: Group, now: datetime) -> tuple[RecordHistory, Timeline]:
    problem = board.problem
    records = in_time(board.records() if group is None else board.records_among(group), board)
    end = min(known_until(results, now), problem.closes_at or now)
    holders = time_in_first(records, end)
    longest = None
    if holders:
        person, held = holders[0]
        longest = LongestLead(person, held.total_seconds(), is_up_to_deadline=end == problem.closes_at)
    history = RecordHistory(
        first=Entry.of(records[0], problem),
        count=len(records),
        holder_count=len({record.person for record in records}),
        lead_changes=tuple(Entry.of(record, problem) for record in lead_changes(records)[1:]),
        longest=longest,
    )
    return history, records_chart(board, records, [person for person, _ in holders], end, end, None)


def _entry_counts(board: Board, group: Group) -> tuple[int, int]:
    """Those in time, and the late ones."""
    entries = len(_among(board.all_submissions(board.problem.closes_at), group))
    return entries, len(_among(board.all_submissions(), group)) - entries


def _among(ranking: Ranking, group: Group) -> Ranking:
    return ranking if group is None else ranking.among(group)
