"""What to tell a channel about a problem, given its bookmark of what it was last told.

A bookmark is stored as JSON, so its shape changes only with a migration. A channel's is
  {"history": str, "deadline": str, "phase": int, "boards": {gpu: [NotedPlace, …]}}
and a digest's also has "digest_at": when those boards were noted, in epoch seconds.
A person's is described in overtakes.py.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import IntEnum
from functools import cached_property
from typing import Any, TypeAlias

from bot.core.board import Board
from bot.core.competitions import is_practice
from bot.core.groups import Member
from bot.core.model import Person
from bot.core.results import Results
from bot.features.watch.changes import NotedPlace, PlaceChanges, TopPlaces, place_changes
from bot.features.watch.subscription import Subscription

Bookmark: TypeAlias = dict[str, Any]

REMINDER = timedelta(hours=24)  # before the deadline


class Phase(IntEnum):
    """How near a problem is to its end. Bookmarks store the numbers."""

    OPEN = 0
    LAST_DAY = 1
    AWAITING_RESULTS = 2  # of submissions that were sent in time
    FINAL = 3


@dataclass(frozen=True)
class BoardNews:
    """What changed on one board, and the two looks that it lies between."""

    board: Board
    changes: PlaceChanges
    before: TopPlaces
    after: TopPlaces


def phase_of(results: Results, now: datetime) -> Phase:
    """The phase of a problem. One with no deadline stays open."""
    deadline = results.problem.closes_at
    if deadline is None or now < deadline - REMINDER:
        return Phase.OPEN
    if now <= deadline:
        return Phase.LAST_DAY
    return Phase.AWAITING_RESULTS if results.awaits_results(deadline, now) else Phase.FINAL


def digest_began(subscription: Subscription, seen: Bookmark | None) -> datetime:
    """The start of what the next digest covers."""
    if seen and "digest_at" in seen:
        return datetime.fromtimestamp(seen["digest_at"], UTC)
    return subscription.since


class ProblemAtMoment:
    """One problem at one moment, shared by all who follow it. `seen` is always a follower's bookmark."""

    def __init__(self, results: Results, now: datetime, group: Sequence[Member] | None = None) -> None:
        """The results must hold all that was committed before `now`. With a `group`, nobody else counts."""
        self.results = results
        self.problem = results.problem
        self.now = now
        self.phase = phase_of(results, now)
        # Differs after an import, whose results are history and not news.
        self.history = f"{self.problem.origin}:{self.problem.revision}"
        if self.problem.is_loading:
            self.history += ":loading"
        self._joined_at: dict[str, datetime] | None = None
        if group is not None:
            # Of two entries for one competitor, the earlier counts.
            self._joined_at = {member.competitor_id: member.since for member in reversed(group)}

    def top_places(self, board: Board, at: datetime | None = None) -> TopPlaces:
        """The top of a board, or the group's places on it: now, or `at` an earlier moment."""
        ranking = board.ranking(at)
        if self._joined_at is None:
            return TopPlaces.of(ranking, () if at else board.records())
        found = (ranking.place_of(Person(user_id, "")) for user_id in self._joined_at)
        in_order = sorted(filter(None, found), key=lambda place: (place.rank, place.attempt.time))
        return TopPlaces.among(NotedPlace.of(place.attempt) for place in in_order)

    def bookmark(self) -> Bookmark:
        """The bookmark of a channel that has been told everything."""
        return {
            "history": self.history,
            "deadline": str(self.problem.closes_at),
            "phase": self.phase.value,
            "boards": _as_stored(self._current),
        }

    def next_bookmark(self, subscription: Subscription, seen: Bookmark | None) -> Bookmark:
        """Where a channel stands once it has been told `news`. A digest's boards wait for its hour."""
        bookmark = self.bookmark()
        if subscription.digest is None:
            return bookmark
        told = self._last_told(subscription, seen)
        if told is None or self._is_due(subscription, seen):
            return bookmark | {"digest_at": self.now.timestamp()}
        began = digest_began(subscription, seen)
        return bookmark | {"boards": _as_stored(told), "digest_at": began.timestamp()}

    def concerns(self, subscription: Subscription, seen: Bookmark | None) -> bool:
        """Whether a channel follows this problem. Among all, it does until the final standings are out."""
        if subscription.problem_id is not None:
            return subscription.problem_id == self.problem.id
        if self.problem.is_test_board or is_practice(self.problem):
            return False
        if seen is None or seen["history"] != self.history:
            deadline = self.problem.closes_at
            return deadline is not None and deadline >= subscription.since
        return self.phase is not Phase.FINAL or seen["phase"] != Phase.FINAL

    def news(self, subscription: Subscription, seen: Bookmark | None) -> tuple[list[BoardNews], Phase | None]:
        """The changes on each board, and a phase that has begun."""
        told = self._last_told(subscription, seen)
        if told is None:
            return [], None
        if seen is None and self.phase is Phase.FINAL:
            return [], Phase.FINAL
        new_phase = self.phase if self.phase > self._phase_last_told(seen) else None
        if not self._is_due(subscription, seen):
            return [], new_phase

        found = []
        for board in self.results.boards:
            before = told[board.gpu]
            after = self._current[board.gpu]
            changes = place_changes(before, after, subscription.top)
            if changes:
                found.append(BoardNews(board, changes, before, after))
        return found, new_phase

    @cached_property
    def _current(self) -> dict[str, TopPlaces]:
        return {board.gpu: self.top_places(board) for board in self.results.boards}

    def _phase_last_told(self, seen: Bookmark | None) -> Phase:
        if seen is None:
            return Phase.OPEN
        has_deadline_moved = seen["deadline"] != str(self.problem.closes_at)
        if has_deadline_moved and self.problem.is_contested(self.now):
            return Phase.OPEN
        return Phase(seen["phase"])

    def _is_due(self, subscription: Subscription, seen: Bookmark | None) -> bool:
        began = digest_began(subscription, seen)
        if subscription.digest and began > self.now + subscription.digest.period:
            return True  # the clock has been set back, by too much to wait out
        due_at = subscription.begun_by(self.now).next_digest_after(began)
        if due_at is None:
            return True
        if self.phase is Phase.FINAL and seen and seen["phase"] != Phase.FINAL:
            return True  # following every problem ends here, so the last digest cannot wait for its hour
        return due_at <= self.now

    def _last_told(self, subscription: Subscription, seen: Bookmark | None) -> dict[str, TopPlaces] | None:
        """What the channel was last told of each board, or None if the difference from that is history."""
        boards = self.results.boards
        if seen is None and not self.problem.revision:
            # A problem that appeared after the subscription, perhaps while the bot was down.
            told = {board.gpu: self.top_places(board, subscription.since).places for board in boards}
        elif seen is not None and seen["history"] == self.history:
            told = {gpu: [self._from_stored(row) for row in rows] for gpu, rows in seen["boards"].items()}
        else:
            return None
        return {board.gpu: self._with_present_members(board, told.get(board.gpu, ())) for board in boards}

    def _from_stored(self, row: Sequence[Any]) -> NotedPlace:
        """A place under its owner's present id, since learning whose result it is changes nothing."""
        place = NotedPlace(*row)
        if not place.person.is_unidentified:
            return place
        submission = self.results.submission(place.submission_id)
        return place._replace(user_id=submission.person.id) if submission else place

    def _with_present_members(self, board: Board, places: Sequence[NotedPlace]) -> TopPlaces:
        """Old places as today's group had them. Leaving is no news, nor is the result that one joins with."""
        if self._joined_at is None:
            return TopPlaces(places)
        kept = {place.user_id: place for place in places if place.user_id in self._joined_at}
        for user_id, joined_at in self._joined_at.items():
            person = Person(user_id, "")
            if user_id in kept or not board.has_entered(person):
                continue
            on_joining = board.ranking(joined_at).place_of(person)
            if on_joining:
                kept[user_id] = NotedPlace.of(on_joining.attempt)
        return TopPlaces.among(kept.values())


def _as_stored(boards: Mapping[str, TopPlaces]) -> dict[str, list[list[object]]]:
    return {gpu: [list(place) for place in top.places] for gpu, top in boards.items()}
