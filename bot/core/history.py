"""Who led, for how long, and when that is final."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby

from bot.core.model import Attempt, Person
from bot.core.results import Results


def is_decided(results: Results, now: datetime) -> bool:
    """Whether the ranking at the close of entries is all here, so that a winner can be named."""
    problem = results.problem
    if problem.closes_at is None or problem.is_contested(now) or problem.is_loading:
        return False
    return not results.awaits_results(problem.closes_at, now)


def known_until(results: Results, now: datetime) -> datetime:
    """The moment that the data reaches: now or, if it is frozen, its last submission."""
    return results.last_submission if results.problem.coverage.is_frozen else now


@dataclass(frozen=True)
class Reign:
    """One record, from when it was set until the next."""

    record: Attempt
    beaten: Attempt | None
    until: datetime | None

    def duration(self, end: datetime) -> timedelta:
        """How long the record stood before `end`."""
        return max(min(self.until or end, end) - self.record.time, timedelta(0))


def reigns(records: Sequence[Attempt]) -> list[Reign]:
    """Pairs each record, oldest first, with the one that it beat and the moment that it fell."""
    before = [None, *records]
    until = [*(record.time for record in records[1:]), None]
    return [Reign(record, before[index], until[index]) for index, record in enumerate(records)]


def time_in_first(records: Sequence[Attempt], end: datetime) -> list[tuple[Person, timedelta]]:
    """How long each person held first place up to `end`, longest first."""
    held: dict[Person, timedelta] = defaultdict(timedelta)
    for reign in reigns(records):
        held[reign.record.person] += reign.duration(end)
    leaders = [(person, time) for person, time in held.items() if time]
    return sorted(leaders, key=lambda pair: -pair[1])


def lead_changes(bests: Iterable[Attempt]) -> list[Attempt]:
    """Among some people's personal bests, those with which one took the lead from another."""
    records: list[Attempt] = []
    for best in sorted(bests, key=lambda best: (best.time, best.submission_id)):
        if not records or best.score < records[-1].score:
            records.append(best)
    return [next(run) for _, run in groupby(records, key=lambda record: record.person.id)]
