"""What changed at the top of one board between two looks."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from bot.core.board import Ranking
from bot.core.model import Attempt, Person
from bot.features.watch.subscription import MOST_FOLLOWED

# A few more than can be followed, for ties at the edge.
MOST_NOTED = MOST_FOLLOWED + 5


class NotedPlace(NamedTuple):
    """Someone's rank and result at one look. Bookmarks store it as a list, so the fields keep their order."""

    rank: int
    user_id: str
    name: str
    submission_id: int
    score: float

    @classmethod
    def of(cls, attempt: Attempt, rank: int = 1) -> "NotedPlace":
        """Notes an attempt, which may later be deleted."""
        return cls(rank, attempt.person.id, attempt.person.name, attempt.submission_id, attempt.score)

    @property
    def person(self) -> Person:
        return Person(self.user_id, self.name)


@dataclass(frozen=True)
class TopPlaces:
    """The first places of a board at one look, or all the places of a group."""

    places: Sequence[NotedPlace] = ()
    records: Sequence[NotedPlace] = ()  # oldest first; shows one that was set and beaten between looks
    is_whole: bool = False  # nobody is out of sight, however many places there are

    @classmethod
    def of(cls, ranking: Ranking, records: Sequence[Attempt] = ()) -> Self:
        """The top of an official ranking."""
        places = [NotedPlace.of(place.attempt, place.rank) for place in ranking.places(0, MOST_NOTED)]
        return cls(places, [NotedPlace.of(record) for record in records])

    @staticmethod
    def among(places: Iterable[NotedPlace]) -> "TopPlaces":
        """Just these people, ranked among themselves."""
        ordered = sorted(places, key=lambda place: place.score)
        scores = [place.score for place in ordered]
        ranked = [place._replace(rank=bisect_left(scores, place.score) + 1) for place in ordered]
        return TopPlaces(ranked, is_whole=True)

    def followed(self, top: int) -> list[NotedPlace]:
        """Those ranked `top` or better, who on a tie are more than `top`."""
        return [place for place in self.places if place.rank <= top]

    def place_of(self, user_id: str) -> NotedPlace | None:
        """Their place, if it is in sight."""
        return next((place for place in self.places if place.user_id == user_id), None)

    def score_of(self, user_id: str) -> float:
        """Their score, or for someone out of sight the best that it can be."""
        place = self.place_of(user_id)
        if place:
            return place.score
        may_be_further_down = len(self.places) == MOST_NOTED and not self.is_whole
        return self.places[-1].score if may_be_further_down else math.inf


@dataclass(frozen=True)
class PlaceChanges:
    """What is worth announcing about one board. It is false if nothing is."""

    records: Sequence[tuple[NotedPlace, NotedPlace | None]]  # each new record, and the one it beat
    climbs: Sequence[tuple[NotedPlace, NotedPlace | None]]  # a faster followed result, and the place before
    removals: Sequence[NotedPlace]  # followed results that no longer count
    promotions: Sequence[NotedPlace]  # who rose because of that

    def __bool__(self) -> bool:
        return bool(self.records or self.climbs or self.removals or self.promotions)


def place_changes(before: TopPlaces, after: TopPlaces, top: int) -> PlaceChanges:
    """Compares two looks at the first `top` places. A faster time that is no record and moves nobody is no change."""
    removed = {place.user_id: place for place in before.places if after.score_of(place.user_id) > place.score}
    records = _new_records(before, after, removed)
    removals = [place for place in before.followed(top) if place.user_id in removed]
    removals = [place for place in removals if not _may_have_improved(place, before, after)]
    if _who_is_where(before, top) == _who_is_where(after, top):
        return PlaceChanges(records, [], removals, [])

    record_ids = {record.submission_id for record, _ in records}
    climbs = []
    promotions = []
    for place in after.followed(top):
        was = before.place_of(place.user_id)
        if place.score < before.score_of(place.user_id):
            if place.submission_id not in record_ids:
                climbs.append((place, was))
        elif was is None or place.rank < was.rank:
            promotions.append(place)
    return PlaceChanges(records, climbs, removals, promotions)


def _may_have_improved(lost: NotedPlace, before: TopPlaces, after: TopPlaces) -> bool:
    """Whether a new, faster result may be theirs under another stand-in id."""
    old = {place.submission_id for place in before.places}
    new = (place for place in after.places if place.submission_id not in old and place.score < lost.score)
    return lost.person.is_unidentified and any(each.person.is_unidentified and each.name == lost.name for each in new)


def _new_records(
    before: TopPlaces, after: TopPlaces, removed: Mapping[str, NotedPlace]
) -> list[tuple[NotedPlace, NotedPlace | None]]:
    """Each with the one that it beat, counting from the best old result that is left."""
    best_left = next((place for place in before.places if place.user_id not in removed), None)

    def is_new(record: NotedPlace) -> bool:
        lost = removed.get(record.user_id)
        if lost and record.submission_id < lost.submission_id:
            return False  # an earlier result, which the removal has only uncovered
        return best_left is None or record.score < best_left.score

    new = [record for record in after.records or after.places[:1] if is_new(record)]
    beaten = [best_left, *new]
    return list(zip(new, beaten, strict=False))


def _who_is_where(look: TopPlaces, top: int) -> set[tuple[str, int]]:
    return {(place.user_id, place.rank) for place in look.followed(top)}
