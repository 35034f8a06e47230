"""One problem on one GPU: its ranking now or at any moment, its records, and each person's attempts."""

from collections.abc import Iterable, Mapping
from copy import copy
from datetime import datetime
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bot.core.model import Attempt, Person, Place, Problem, Verdict, from_micros, short_key, to_micros
from bot.core.rows import Mask, Names, Rows

NEVER = np.iinfo(np.int64).max


def to_attempts(rows: Rows, names: Names) -> list[Attempt]:
    """Turns rows into objects, with their people and GPUs looked up."""
    return [
        Attempt(id_, names.people[person], from_micros(time), names.gpus[gpu], Verdict(verdict), score, run_id)
        for score, time, id_, person, run_id, gpu, verdict, _ in rows.tolist()
    ]


class Ranking:
    """Counting attempts, fastest first. Ties share a rank, and the earlier of them is listed first."""

    def __init__(self, rows: Rows, names: Names, index_of: Mapping[str, int]) -> None:
        self._rows = rows
        self._names = names
        self._index_of = index_of  # from a user id to its index in `names.people`

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def scores(self) -> NDArray[np.float64]:
        return self._rows["score"]

    @property
    def person_indexes(self) -> NDArray[np.int32]:
        """Each row's person, as an index into `Names.people`."""
        return self._rows["person"]

    def places(self, start: int = 0, stop: int | None = None) -> list[Place]:
        """The rows from `start` up to `stop`, counting from 0, with their ranks."""
        rows = self._rows[start:stop]
        ranks = (self._rows["score"].searchsorted(rows["score"]) + 1).tolist()
        return [Place(*pair) for pair in zip(ranks, to_attempts(rows, self._names), strict=True)]

    @cached_property
    def leader(self) -> Attempt | None:
        return self.places(0, 1)[0].attempt if len(self) else None

    @property
    def slowest(self) -> Attempt | None:
        return self.places(-1)[0].attempt if len(self) else None

    def position_of(self, person: Person) -> int | None:
        """The index of this person's first row."""
        (found,) = (self.person_indexes == self._index_of.get(person.id, -1)).nonzero()
        return int(found[0]) if len(found) else None

    def place_of(self, person: Person) -> Place | None:
        """This person's best place, or None if they are not ranked."""
        position = self.position_of(person)
        return None if position is None else self.places(position, position + 1)[0]

    def next_up(self, place: Place) -> Place | None:
        """The nearest place that is strictly better."""
        return self.places(place.rank - 2, place.rank - 1)[0] if place.rank > 1 else None

    def rank_for(self, attempt: Attempt) -> int:
        """Where this attempt would stand if it were its author's only one."""
        faster = self._rows["person"][: self._rows["score"].searchsorted(attempt.score)]
        return int(np.count_nonzero(faster != self._index_of.get(attempt.person.id, -1))) + 1

    def rank_of(self, score: float) -> int:
        """The rank that this score would have."""
        return int(self.scores.searchsorted(score)) + 1

    def among(self, people: Iterable[Person]) -> "Ranking":
        """The ranking if only these people had entered."""
        indexes = [self._index_of.get(person.id, -1) for person in people]
        return Ranking(self._rows.compress(np.isin(self.person_indexes, indexes)), self._names, self._index_of)

    def newly_ahead_of(self, person: Person, earlier: "Ranking") -> list[Person]:
        """Those who are faster than this person here and were not in `earlier`, fastest first."""
        place = self.place_of(person)
        was = earlier.place_of(person)
        if place is None or was is None:
            return []
        ahead = self.person_indexes[: place.rank - 1]
        newcomers = ahead[~np.isin(ahead, earlier.person_indexes[: was.rank - 1])]
        return [self._names.people[index] for index in newcomers.tolist()]

    def submission_ids(self, count: int) -> list[int]:
        """The submissions of the first `count` rows."""
        return [int(id_) for id_ in self._rows["submission_id"][:count]]


class Board:
    """The attempts on one problem and GPU, arranged so that any moment's ranking is quick."""

    def __init__(self, problem: Problem, gpu: str, attempts: Rows, names: Names, among: Mask | None = None) -> None:
        """`attempts` are in submission order. All, or those marked by `among`, are the ranked ones on this GPU."""
        self.problem = problem
        self.gpu = gpu
        self.key = short_key(gpu)
        self._names = names
        # The problem's boards share these rows. Each keeps only positions, which take an eighth of the memory.
        self._attempts = attempts
        own = np.arange(len(attempts), dtype=np.int32)
        if among is not None:
            own = own[among]
        self._oldest_first = own[attempts["time"][own].argsort(kind="stable")]
        entrants = np.unique(attempts["person"][own]).tolist()
        self._index_of = {names.people[index].id: index for index in entrants}

        verdicts = attempts["verdict"][self._oldest_first]
        counting = self._oldest_first[verdicts == Verdict.COUNTS]
        self._records = _records(attempts.take(counting))
        self._fastest_first = counting[attempts["score"][counting].argsort(kind="stable")]
        self._bests, self._beaten_at = _personal_bests(attempts.take(self._fastest_first))
        self._impossible_at = attempts["time"][self._oldest_first[verdicts == Verdict.IMPOSSIBLE]]
        self._rank()

    def _rank(self) -> None:
        deadline = self.problem.closes_at
        current = self._bests.compress(self._beaten_at == NEVER)
        self._current = self._ranked(current)
        self.has_late_bests = deadline is not None and bool((current["time"] > to_micros(deadline)).any())
        self.ranking_at_deadline = self.ranking(deadline) if self.has_late_bests else self._current

    def with_names(self, names: Names) -> "Board":
        """A copy that shares the rows, for when someone has been renamed."""
        board = copy(self)
        board._names = names
        board._rank()
        return board

    def ranking(self, at: datetime | None = None) -> Ranking:
        """Each person's best, among the submissions made up to `at`."""
        if at is None:
            return self._current
        moment = to_micros(at)
        stood_then = (self._bests["time"] <= moment) & (moment < self._beaten_at)
        return self._ranked(self._bests.compress(stood_then))

    def all_submissions(self, at: datetime | None = None) -> Ranking:
        """Every counting attempt made up to `at`, and not only each person's best."""
        rows = self._attempts.take(self._fastest_first)
        return self._ranked(rows if at is None else rows.compress(rows["time"] <= to_micros(at)))

    def left_out(self, at: datetime | None = None) -> int:
        """How many submissions would count but for a score that is no measurement."""
        moment = NEVER if at is None else to_micros(at)
        return int(self._impossible_at.searchsorted(moment, "right"))

    def records(self) -> list[Attempt]:
        """Every attempt that beat all before it, oldest first."""
        return to_attempts(self._records, self._names)

    def records_among(self, people: Iterable[Person]) -> list[Attempt]:
        """The records if only these people had entered."""
        bests = np.concatenate([self.best_rows(person) for person in people])
        oldest_first = bests.take(np.lexsort((bests["submission_id"], bests["time"])))
        return self.attempts_in(_records(oldest_first))

    def has_entered(self, person: Person) -> bool:
        """Whether this person has a ranked attempt here, counting or not."""
        return person.id in self._index_of

    def attempts_of(self, person: Person) -> list[Attempt]:
        """This person's ranked attempts, counting or not, oldest first."""
        return self.attempts_in(self.attempt_rows(person))

    def bests_of(self, person: Person) -> list[Attempt]:
        """This person's personal bests, oldest first."""
        return self.attempts_in(self.best_rows(person))

    # The same as rows, for where there may be thousands.

    @property
    def record_rows(self) -> Rows:
        return self._records

    @property
    def personal_bests(self) -> Rows:
        """Every attempt that was ever its author's best, fastest first."""
        return self._bests

    def attempt_rows(self, person: Person) -> Rows:
        is_theirs = self._is_of(person, self._attempts)
        return self._attempts.take(self._oldest_first[is_theirs[self._oldest_first]])

    def best_rows(self, person: Person) -> Rows:
        return self._bests.compress(self._is_of(person, self._bests))[::-1]

    def attempts_in(self, rows: Rows) -> list[Attempt]:
        """Turns rows of this board into objects."""
        return to_attempts(rows, self._names)

    def latest_to_beat(self, score: float, count: int) -> list[Person]:
        """The last people to get under this score, most recent first."""
        faster = self._bests[: self._bests["score"].searchsorted(score)]
        in_time_order = faster["person"][faster["time"].argsort(kind="stable")].tolist()
        return [self._names.people[index] for index in reversed(dict.fromkeys(in_time_order))][:count]

    def _is_of(self, person: Person, rows: Rows) -> Mask:
        is_theirs: Mask = rows["person"] == self._index_of.get(person.id, -1)
        return is_theirs

    def _ranked(self, rows: Rows) -> Ranking:
        return Ranking(rows, self._names, self._index_of)


def _records(oldest_first: Rows) -> Rows:
    fastest_before = np.minimum.accumulate(np.concatenate(([np.inf], oldest_first["score"])))[:-1]
    return oldest_first.compress(oldest_first["score"] < fastest_before)


def _personal_bests(fastest_first: Rows) -> tuple[Rows, NDArray[np.int64]]:
    """The attempts that were ever their author's best, fastest first, and when each stopped being so."""
    earliest: dict[int, int] = {}
    positions = []
    beaten_at = []
    people, times = fastest_first["person"].tolist(), fastest_first["time"].tolist()
    for position, (person, time) in enumerate(zip(people, times, strict=True)):
        # It was a best if it came before every faster attempt of the same person.
        beaten = earliest.get(person, NEVER)
        if time < beaten:
            earliest[person] = time
            positions.append(position)
            beaten_at.append(beaten)
    return fastest_first.take(np.array(positions, np.intp)), np.array(beaten_at, np.int64)
