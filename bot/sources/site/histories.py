"""Turns a problem's ranking into people and their histories, with as few requests as will do.

A row may not say whose it is. Its name only suggests whom to ask about: it is theirs if its submission is in their
history.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import partial
from math import inf
from typing import NamedTuple, TypeAlias

from bot.core.rule import SHORTEST_MEASUREMENT
from bot.sources.site.client import MOST_IDS, SiteClient, SiteFailure
from bot.sources.site.replies import RankingRow, SiteResult
from bot.sources.site.searches import NameSearch
from bot.sources.site.stand_ins import StandIn, stand_in_ids

Rankings: TypeAlias = Mapping[str, Sequence[RankingRow]]

_POINTS_PER_REQUEST = 10_000  # about 2 MB


class RowSummary(NamedTuple):
    """Enough of a person's rows to tell whether they have changed since their history was read."""

    bests: str = ""
    submissions: int = 0


_OUTDATED = RowSummary("outdated")  # equals no ranking's, so the history is read again


@dataclass(frozen=True)
class EarlierReadings:
    """What earlier readings found out."""

    authors: Mapping[int, str]  # user ids, by ranked submission
    stand_ins: Sequence[StandIn]
    summaries: Mapping[str, RowSummary]  # by user id, on this problem
    names: Mapping[str, str]  # by user id, from every problem


@dataclass(frozen=True)
class HistoryUpdate:
    """What one reading of a problem gives the store."""

    points: Sequence[SiteResult]  # all that the people in `summaries` and the unidentified have
    names: Mapping[str, str]
    summaries: Mapping[str, RowSummary] = field(default_factory=dict)
    has_asked: bool = False  # the site, about anybody


def ranking_alone(problem_id: int, rankings: Rankings, stand_ins: Sequence[StandIn]) -> HistoryUpdate:
    """Makes results of a ranking whose histories have not been read. Its people get stand-in ids."""
    given = list(stand_ins)
    points = []
    for gpu, rows in rankings.items():
        # The site has repeated a person whose bests tie.
        alike = {}
        for row in sorted(rows, key=lambda row: row.submission_time, reverse=True):
            person = row.user_id or row.user_name or row.submission_id
            alike[person, row.score, row.submission_count] = row
        distinct = sorted(alike.values(), key=lambda row: (row.score, row.submission_id))
        authors = stand_in_ids(problem_id, gpu, distinct, given)
        for row in distinct:
            # A submission has one author, on however many GPUs it is ranked.
            given.append(StandIn(authors[row.submission_id], row.submission_id, gpu, row.score))
            fields = row.model_dump(include={"submission_id", "submission_time", "score", "user_name"})
            points.append(SiteResult(**fields, user_id=authors[row.submission_id], gpu_type=gpu))
    return HistoryUpdate(points, {point.user_id: point.user_name or "" for point in points})


class HistoryReader:
    """Reads, once, the histories that one ranking calls for."""

    def __init__(
        self, client: SiteClient, problem_id: int, rankings: Rankings, known: EarlierReadings, failures: int
    ) -> None:
        """After `failures` in a row it asks for less at a time, in case the size was the cause."""
        self._most_points = _POINTS_PER_REQUEST >> failures
        self._is_retry = failures > 0
        self._client = client
        self._problem_id = problem_id
        self._rankings = rankings
        self._known = known
        self._authors = dict(known.authors)
        self._names = dict(known.names)
        self._given_up = {each.submission_id for each in known.stand_ins}
        self._histories: dict[str, list[SiteResult]] = {}
        self._search = NameSearch(partial(client.users, problem_id), {row.user_name or "" for row in self._rows()})

    async def read(self, *, every_change: bool) -> HistoryUpdate:
        """Reads the histories of those whose rows have changed.

        Unless `every_change`, attempts that changed nobody's best are not worth a request of their
        own.
        """
        before = self._known.summaries
        now = self._summaries()
        changed = {user_id for user_id in {*before, *now} if before.get(user_id) != now.get(user_id)}
        moved = {each for each in changed if before.get(each, RowSummary()).bests != now.get(each, RowSummary()).bests}
        # An impossible score hides its author's real best, which can change with no sign in their row.
        impossible = (row.submission_id for row in self._rows() if row.score < SHORTEST_MEASUREMENT)
        masked = {self._authors[id_] for id_ in impossible if id_ in self._authors}
        if every_change:
            # Only those without a name are expected to stay lost.
            self._given_up -= {row.submission_id for row in self._rows() if row.user_name or row.user_id}
        if every_change or moved or changed & masked or self._unclaimed():
            await self._identify(changed | masked)
        return self._update()

    async def _identify(self, changed: Set[str]) -> None:
        await self._look_up(row for row in self._unclaimed() if not self._candidates([row]))
        await self._read_histories(changed | self._candidates(self._unclaimed()))
        # A row that is left has a name that someone else has too, or had.
        await self._look_up(self._unclaimed())
        await self._read_histories(self._candidates(self._unclaimed()))
        if any(not row.user_name for row in self._unclaimed()):
            # No search finds a person without a name, but a record says whose it is.
            for point in await self._client.records(self._problem_id):
                self._learn(point.user_id, point.user_name)
            await self._read_histories(self._candidates(self._unclaimed()))
        if self._unclaimed():
            await self._read_ranking_again()
        self._refuse_empty_histories()

    async def _read_ranking_again(self) -> None:
        """A row that nobody claims may have been withdrawn a moment ago, or its author renamed."""
        rankings = (await self._client.leaderboard(self._problem_id)).rankings
        names = {row.submission_id: row.user_name for rows in rankings.values() for row in rows}
        self._rankings = self._without({row.submission_id for row in self._unclaimed()} - names.keys())
        if any(names[row.submission_id] != row.user_name for row in self._unclaimed()):
            raise SiteFailure(f"leaderboard/{self._problem_id}", "changed while its histories were being read")

    def _refuse_empty_histories(self) -> None:
        """The site's answer to a request that it does not understand is an empty one, which must erase nobody."""
        empty = {user_id for user_id, points in self._histories.items() if not points}
        doubtful = empty if empty == self._histories.keys() else empty & self._known.summaries.keys()
        named = [row for row in self._unclaimed() if row.user_name or row.user_id]
        # Where no search finds all who bear a name, those that are known may rightly have nothing here.
        found = [row for row in named if row.user_id or self._search.has_found_all(row.user_name or "")]
        ranked = self._summaries().keys() | self._candidates(found)
        if not self._is_retry:
            ranked |= self._candidates(named) & self._known.summaries.keys()
        if doubtful & ranked:
            raise SiteFailure(f"leaderboard/{self._problem_id}/user_trend", "has no history of people who are ranked")

    async def _look_up(self, rows: Iterable[RankingRow]) -> None:
        for user in await self._search.find({row.user_name or "" for row in rows if not row.user_id}):
            self._learn(user.user_id, user.username)

    async def _read_histories(self, user_ids: Set[str]) -> None:
        for batch in self._batches(user_ids - self._histories.keys()):
            points = await self._client.histories(self._problem_id, batch)
            self._histories |= {user_id: [] for user_id in batch}
            for point in points:
                if point.user_id in batch:
                    self._histories[point.user_id].append(point)
                    self._authors[point.submission_id] = point.user_id
                    self._learn(point.user_id, point.user_name)

    def _batches(self, user_ids: Set[str]) -> Iterator[list[str]]:
        """Small enough for a URL, and for one of the site's workers."""
        sizes: Counter[str] = Counter()
        for row in self._rows():
            sizes[row.user_id or row.user_name or ""] += row.submission_count
        batch: list[str] = []
        points = 0
        for user_id in sorted(user_ids):
            size = sizes[user_id] or sizes[self._names.get(user_id, "")]
            if batch and (len(batch) == MOST_IDS or points + size > self._most_points):
                yield batch
                batch, points = [], 0
            batch.append(user_id)
            points += size
        if batch:
            yield batch

    def _learn(self, user_id: str, name: str | None) -> None:
        self._names[user_id] = "" if name in (None, user_id) else str(name)

    def _rows(self) -> list[RankingRow]:
        return [row for rows in self._rankings.values() for row in rows]

    def _without(self, submission_ids: Set[int]) -> Rankings:
        return {
            gpu: [row for row in rows if row.submission_id not in submission_ids]
            for gpu, rows in self._rankings.items()
        }

    def _unclaimed(self) -> list[RankingRow]:
        """The rows whose author is still being looked for."""
        settled = self._authors.keys() | self._given_up
        return [row for row in self._rows() if row.submission_id not in settled]

    def _candidates(self, rows: Sequence[RankingRow]) -> set[str]:
        """The ids of those who may be the authors of these rows."""
        names = {row.user_name or "" for row in rows if not row.user_id}
        namesakes = {user_id for user_id, name in self._names.items() if name in names or user_id in names}
        return namesakes | {row.user_id for row in rows if row.user_id}

    def _summaries(self) -> dict[str, RowSummary]:
        owned = defaultdict(list)
        for gpu, rows in self._rankings.items():
            for row in rows:
                author = self._authors.get(row.submission_id)
                if author:
                    owned[author].append((f"{gpu} {row.submission_id} {row.score}", row.submission_count))
        return {
            author: RowSummary("; ".join(sorted(best for best, _ in rows)), sum(count for _, count in rows))
            for author, rows in owned.items()
        }

    def _points(self) -> list[SiteResult]:
        """The histories, on the GPUs that have a ranking. On any other they are only some people's."""
        points = (point for history in self._histories.values() for point in history)
        return [point for point in points if point.gpu_type in self._rankings]

    def _ahead_of_ranking(self) -> set[str]:
        """Those with a best that came after the ranking was read. If it is withdrawn, their row will not show it."""
        ranked = {
            (self._authors.get(row.submission_id), gpu): row.score
            for gpu, rows in self._rankings.items()
            for row in rows
        }
        points = self._points()
        return {each.user_id for each in points if each.score < ranked.get((each.user_id, each.gpu_type), inf)}

    def _update(self) -> HistoryUpdate:
        stand_ins = [each for each in self._known.stand_ins if each.submission_id not in self._authors]
        rest = ranking_alone(self._problem_id, self._without(self._authors.keys()), stand_ins)
        names = {user_id: self._names[user_id] for user_id, points in self._histories.items() if points}
        for row in self._rows():
            author = self._authors.get(row.submission_id)
            if author:
                names[author] = row.user_name or ""
        # Only once in a row, in case the site's two answers never agree.
        outdated = (each for each in self._ahead_of_ranking() if self._known.summaries.get(each) != _OUTDATED)
        summaries = self._summaries() | dict.fromkeys(outdated, _OUTDATED)
        return HistoryUpdate(
            [*rest.points, *self._points()],
            {**rest.names, **names},
            {user_id: summaries.get(user_id, RowSummary()) for user_id in self._histories},
            has_asked=bool(self._histories) or self._search.has_asked,
        )
