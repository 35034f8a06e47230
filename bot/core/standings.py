"""A competition's overall standings: everyone's places on its boards, made into one total by its rule."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from weakref import WeakKeyDictionary

import numpy as np

from bot.core.board import Board, Ranking
from bot.core.closing import closing_time
from bot.core.counted_boards import find_counted_board
from bot.core.model import Person
from bot.core.people import Directory
from bot.core.scoring import CountedBoard, Numbers, Ranks, Rule, SpeedOfLight
from bot.core.snapshot import Snapshot
from bot.core.speed_of_light import overall_limit

_DECIMALS = 9  # totals that differ only by the order of their additions are a tie


class ScoredBoard:
    """One board as it counts: without late entries, and with what each place on it earns."""

    def __init__(self, rule: Rule, board: Board, weight: float, now: datetime, at: datetime | None) -> None:
        self.board = board
        self.weight = weight
        self.closes = closing_time(rule, board.problem)
        self.is_open = self.closes is not None and (at or now) < self.closes
        self.moment = at if self.is_open else self.closes or at  # None takes every entry
        self.ranking: Ranking = board.ranking(self.moment)
        self.times = np.ascontiguousarray(self.ranking.scores)
        self.published_limit = overall_limit(board.problem, board.gpu)
        self.limit = self.published_limit or float(self.times.min(initial=math.inf))
        self.ranks = _shared_ranks(self.times) if rule.ties_share else np.arange(1, len(self.times) + 1)
        self.points = weight * rule.points(self.ranks, self.limit / self.times)


@dataclass(frozen=True)
class OverallPlace:
    """Where one person stands in a competition."""

    rank: int
    person: Person
    total: float
    board_ranks: tuple[int | None, ...]  # None where not entered
    is_tied: bool


@dataclass(frozen=True)
class Improvement:
    """What a faster kernel on one board, or a first one, would bring if nobody else improved."""

    scored: ScoredBoard
    time: float | None  # None where they have not entered
    target: float  # the time to get under or, for a first entry, the board's slowest
    total: float
    rank: int
    is_tied: bool


class OverallRanking:
    """Everyone ranked on any of the boards, best first. Equal totals share a rank."""

    def __init__(self, rule: Rule, snapshot: Snapshot, now: datetime, at: datetime | None = None) -> None:
        self.rule = rule
        self.boards: list[ScoredBoard] = []
        self.missing: list[CountedBoard] = []
        self.repeated: list[CountedBoard] = []  # other spellings of a board that is already counted
        for counted in rule.boards:
            board = find_counted_board(counted, snapshot, rule)
            if board is None:
                self.missing.append(counted)
            elif any(scored.board is board for scored in self.boards):
                self.repeated.append(counted)
            else:
                self.boards.append(ScoredBoard(rule, board, counted.weight, now, at))
        self._people = max((each.names.people for each in snapshot.results.values()), key=len, default=())

        # A board that nobody has entered yet would only dilute a mean.
        entered = [scored for scored in self.boards if len(scored.times)]
        total_weight = sum(scored.weight for scored in entered)
        most_ranked = max((len(scored.times) for scored in entered), default=0)
        self._divisor = total_weight if rule.is_mean and entered else 1
        self._sign = -1 if rule.lower_is_better else 1
        self.points_if_absent = rule.points_if_absent(most_ranked)

        # Everyone starts as absent from every board. These arrays go by a person's index.
        self._sums = np.full(len(self._people), float(self.points_if_absent * total_weight))
        self._board_ranks = np.zeros((len(self.boards), len(self._people)), np.intp)
        beaten = np.zeros(len(self._people), np.intp)
        for ranks, scored in zip(self._board_ranks, self.boards, strict=True):
            people = scored.ranking.person_indexes.astype(np.intp)
            ranks[people] = scored.ranks
            self._sums[people] += scored.points - scored.weight * self.points_if_absent
            beaten[people] += len(people) + 1 - scored.ranks

        # Among equals, such as all who have no points, whoever has beaten most people is listed first.
        entrants = np.flatnonzero(beaten)
        keys = self._keys(self._sums[entrants])
        order = np.lexsort((-beaten[entrants], keys))
        self._order = entrants[order]
        self._sorted_keys = keys[order]

    def __len__(self) -> int:
        return len(self._order)

    def positions_of(self, people: Iterable[Person]) -> list[int]:
        """The positions of those of these people who are ranked, best first."""
        indexes = [index for index in map(self._index_of, people) if index is not None]
        is_wanted = np.zeros(len(self._people), np.bool_)
        is_wanted[indexes] = True
        return np.flatnonzero(is_wanted[self._order]).tolist()

    def places_at(self, positions: Sequence[int]) -> list[OverallPlace]:
        """The places at these positions, which count from 0."""
        rows = np.array(positions, np.intp)
        indexes = self._order[rows]
        keys = self._sorted_keys[rows]
        ranks = (self._sorted_keys.searchsorted(keys) + 1).tolist()
        lasts = self._sorted_keys.searchsorted(keys, "right").tolist()
        totals = np.abs(keys).tolist()
        board_ranks = self._board_ranks[:, indexes].T.tolist()
        return [
            OverallPlace(rank, self._people[index], total, tuple(each or None for each in places), last > rank)
            for rank, last, index, total, places in zip(
                ranks, lasts, indexes.tolist(), totals, board_ranks, strict=True
            )
        ]

    def place_of(self, person: Person) -> OverallPlace | None:
        """Someone's place, or None if they are on none of the boards."""
        index = self._index_of(person)
        if index is None:
            return None
        position = int(np.argmax(self._order == index))
        return self.places_at([position])[0]

    def best_improvement(self, place: OverallPlace) -> Improvement | None:
        """Where a speed-up earns most for its size. One that gains an overall place counts double.

        Entering a board that they skipped comes first, if last place there gains an overall place or earns as much.
        While any board is open, only open ones are looked at.
        """

        def gain(improvement: Improvement) -> float:
            return abs(improvement.total - place.total)

        def worth(improvement: Improvement) -> float:
            gain_for_effort = gain(improvement) / float(_effort(improvement.time or 0, improvement.target))
            return gain_for_effort * 2 if improvement.rank < place.rank else gain_for_effort

        lacking = self._points_behind_next(place)
        speed_ups, first_entries = [], []
        for scored in [each for each in self.boards if each.is_open] or self.boards:
            position = scored.ranking.position_of(place.person)
            if position is not None:
                targets = self._targets(scored, position, lacking)
                speed_ups += [self._improvement(scored, position, target) for target in targets]
            elif len(scored.times):
                first_entries.append(self._first_entry(scored, place))
        speed_up = max(filter(gain, speed_ups), key=worth, default=None)
        entry = max(filter(gain, first_entries), key=gain, default=None)
        if entry and speed_up and entry.rank >= place.rank and gain(entry) < gain(speed_up):
            return speed_up
        return entry or speed_up

    def _first_entry(self, scored: ScoredBoard, place: OverallPlace) -> Improvement:
        """What last place brings, which moves nobody else."""
        (points,) = self.rule.points(np.array([len(scored.times) + 1]), scored.limit / scored.times[-1:])
        sums = self._sums[self._order[self.positions_of([place.person])]]
        (key,) = self._keys(sums + scored.weight * (points - self.points_if_absent))
        rank = int(self._sorted_keys.searchsorted(key)) + 1
        return Improvement(scored, None, float(scored.times[-1]), abs(float(key)), rank, key in self._sorted_keys)

    def _points_behind_next(self, place: OverallPlace) -> float:
        """The points on the boards that would draw level with the nearest who is strictly better."""
        if place.rank == 1:
            return 0
        (ahead,) = self.places_at([place.rank - 2])
        return abs(ahead.total - place.total) * self._divisor

    def _targets(self, scored: ScoredBoard, position: int, lacking: float) -> list[float]:
        """The times worth getting under, for whoever is at this position of the board."""
        time = float(scored.times[position])
        if isinstance(self.rule, SpeedOfLight):
            # Every bit of speed earns here, so aim for the next person overall, or else the next on this board.
            level = time / (1 + lacking / float(scored.points[position]))
            if lacking and level > scored.limit:
                return [level]
            faster = scored.times[: scored.ranks[position] - 1]
            return [float(faster[-1])] if len(faster) else []

        # The best value among the places that gain anything, and among those that gain enough.
        gains = self._sign * (scored.points[:position] - scored.points[position])
        worth = gains / _effort(time, scored.times[:position])
        choices = (np.where(is_enough, worth, 0) for is_enough in (gains > 0, gains >= lacking))
        targets = (float(scored.times[each.argmax()]) for each in choices if each.any())
        return list(dict.fromkeys(targets))

    def _improvement(self, scored: ScoredBoard, position: int, target: float) -> Improvement:
        """What getting under `target` brings. Those who are passed lose a place, and with it perhaps some points."""
        new_position = int(scored.times.searchsorted(target))
        moved = np.arange(new_position, scored.ranks.searchsorted(scored.ranks[position], "right"))
        is_own = moved == position
        ranks = np.where(is_own, new_position + 1, scored.ranks[moved] + 1)
        times = np.where(is_own, target * (1 - 1e-7), scored.times[moved])
        limit = scored.published_limit or min(scored.limit, float(times.min()))
        change = scored.weight * self.rule.points(ranks, limit / times) - scored.points[moved]
        sums = self._sums[scored.ranking.person_indexes[moved]]
        old_keys = self._keys(sums)
        new_keys = self._keys(sums + change)

        key = new_keys[position - new_position]
        unmoved_ahead = self._sorted_keys.searchsorted(key) - (old_keys < key).sum()
        rank = int(unmoved_ahead + (new_keys < key).sum()) + 1
        level = (self._sorted_keys == key).sum() - (old_keys == key).sum() + (new_keys == key).sum()
        return Improvement(scored, float(scored.times[position]), target, abs(float(key)), rank, bool(level > 1))

    def _index_of(self, person: Person) -> int | None:
        for scored in self.boards:
            position = scored.ranking.position_of(person)
            if position is not None:
                return int(scored.ranking.person_indexes[position])
        return None

    def _keys(self, sums: Numbers) -> Numbers:
        """Totals, with the sign that sorts the best first."""
        return np.round(sums / (-self._sign * self._divisor), _DECIMALS)


# Each snapshot has a directory of its own, so what is kept here goes with it, as long as no value refers to it.
_current: WeakKeyDictionary[Directory, dict[Rule, OverallRanking]] = WeakKeyDictionary()


def overall_standings(rule: Rule, snapshot: Snapshot, now: datetime, at: datetime | None) -> OverallRanking:
    """The standings at a moment or, worked out once for each snapshot, at the deadlines."""
    if at:
        return OverallRanking(rule, snapshot, now, at)
    kept = _current.setdefault(snapshot.people, {})
    if rule not in kept or any(_has_since_closed(scored, now) for scored in kept[rule].boards):
        kept[rule] = OverallRanking(rule, snapshot, now)
    return kept[rule]


def _has_since_closed(scored: ScoredBoard, now: datetime) -> bool:
    return scored.is_open and scored.closes is not None and scored.closes <= now


def _shared_ranks(ascending: Numbers) -> Ranks:
    """Ranks in which equal times share the first of their places: 1, 2, 2, 4."""
    is_first = np.diff(ascending, prepend=-np.inf) > 0
    ranks: Ranks = np.maximum.accumulate(np.where(is_first, np.arange(1, len(ascending) + 1), 0))
    return ranks


def _effort(time: float, targets: Numbers | float) -> Numbers:
    """The size of a speed-up. One under 0.1% is inside the noise of a benchmark, so it is no easier than that."""
    effort: Numbers = np.maximum(np.log(time / targets), 1e-3)
    return effort
