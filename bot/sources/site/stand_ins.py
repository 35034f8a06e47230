"""Ids for the ranked people whose own are not known."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from bot.core.model import UNIDENTIFIED, short_key
from bot.sources.site.replies import RankingRow


class StandIn(NamedTuple):
    """A stored result whose author could not be found."""

    user_id: str
    submission_id: int
    gpu: str
    score: float


def stand_in_ids(problem_id: int, gpu: str, rows: Sequence[RankingRow], earlier: Sequence[StandIn]) -> dict[int, str]:
    """An id for each of a board's rows, by submission.

    The same name gets the same id, so that people can be looked up across boards. A new row takes
    over the id of one that is gone only if it can be nobody else's.
    """
    before = [each for each in earlier if each.gpu == gpu]
    ranked = {row.submission_id for row in rows}
    ids = {each.submission_id: each.user_id for each in earlier if each.submission_id in ranked}
    used = {*ids.values(), *(each.user_id for each in before)}
    new: dict[str, list[RankingRow]] = {}
    for row in rows:
        if row.submission_id not in ids:
            stem = short_key(row.user_name) if row.user_name else f"{short_key(gpu)}{problem_id}"
            new.setdefault(f"{UNIDENTIFIED}{stem}-", []).append(row)

    for prefix, namesakes in new.items():
        gone = [each for each in before if each.user_id.startswith(prefix) and each.submission_id not in ranked]
        heirs = _heirs(namesakes, gone)
        numbered = (f"{prefix}{number:02}" for number in count(1))
        unused = (user_id for user_id in numbered if user_id not in used)
        for row in namesakes:
            ids[row.submission_id] = heirs.get(row.submission_id) or next(unused)
    return ids


def _heirs(new: Sequence[RankingRow], gone: Sequence[StandIn]) -> Mapping[int, str]:
    """Pairs a new row with an old one where it is the only one to beat it, and beats no other."""
    if len(new) == len(gone) == 1:
        return {new[0].submission_id: gone[0].user_id}
    heirs = {}
    for old in gone:
        faster = [row for row in new if row.score < old.score]
        if len(faster) == 1 and sum(faster[0].score < each.score for each in gone) == 1:
            heirs[faster[0].submission_id] = old.user_id
    return heirs
