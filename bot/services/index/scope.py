"""What the index should hold: the personal bests of each problem whose code may be open."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from bot.core.model import NO_CODE
from bot.core.results import Results
from bot.core.rows import Rows
from bot.core.snapshot import Snapshot
from bot.db.url import split_url
from bot.kernels import VERSION
from bot.services.feed import ResultsFeed
from bot.services.index.entry import digest

BEST = np.dtype(
    [
        ("behind", "f8"),  # its time over the best of its board
        ("time", "i8"),
        ("problem_id", "i4"),
        ("board", "i4"),  # a position in `Results.boards`
        ("person", "i4"),
        ("submission_id", "i4"),
        ("code_id", "i4"),
        ("is_final", "?"),
    ],
    align=True,
)


@dataclass(frozen=True, eq=False)
class Scope:
    """One problem of one source, whose code ids keep their meaning for as long as `id` stays the same."""

    id: int
    problem_id: int
    bests: Rows  # those that have a code id, board by board, fastest first

    @cached_property
    def code_ids(self) -> frozenset[int]:
        return frozenset(self.bests["code_id"].tolist())

    @cached_property
    def finals(self) -> list[int]:
        """The code ids of each person's final best, the leaders' first."""
        finals = self.bests.compress(self.bests["is_final"])
        return list(dict.fromkeys(finals["code_id"][finals["behind"].argsort(kind="stable")].tolist()))

    @cached_property
    def contents(self) -> int:
        """Changes whenever `code_ids` do."""
        return digest(np.unique(self.bests["code_id"]).tobytes())


class Scopes:
    """These only spare work. Whether code is open is for the code rule to say, at each reply."""

    def __init__(self, feed: ResultsFeed) -> None:
        self._feed = feed
        self._known: WeakKeyDictionary[Results, Scope] = WeakKeyDictionary()

    @property
    def source_id(self) -> int:
        # Not the whole URL: a password can change, and so can the folder of the private server's socket.
        url = split_url(self._feed.code_source.url)
        return digest(f"{VERSION} {url.netloc.rpartition('@')[2]} {url.path}".encode())

    def of(self, snapshot: Snapshot, problem_ids: Set[int] | None = None) -> list[Scope]:
        source_id = self.source_id
        chosen = (each for id_, each in snapshot.results.items() if problem_ids is None or id_ in problem_ids)
        scopes = (self._scope(results, source_id) for results in chosen if self._feed.code_may_be_open(results.problem))
        return [scope for scope in scopes if len(scope.bests)]

    def _scope(self, results: Results, source_id: int) -> Scope:
        problem = results.problem
        # Writing an import or the demo again can give a code id to other bytes.
        revision = problem.revision if problem.coverage.is_frozen or problem.is_generated else ""
        id_ = digest(f"{source_id} {problem.id} {revision}".encode())
        if (scope := self._known.get(results)) is None or scope.id != id_:
            scope = self._known[results] = Scope(id_, problem.id, _bests(results))
        return scope


def _bests(results: Results) -> Rows:
    parts = [np.zeros(0, BEST)]
    for position, board in enumerate(results.boards):
        attempts = board.personal_bests
        bests = np.zeros(len(attempts), BEST)
        for column in ("time", "person", "submission_id"):
            bests[column] = attempts[column]
        bests["problem_id"], bests["board"] = results.problem.id, position
        bests["behind"] = attempts["score"] / attempts["score"][:1]
        bests["code_id"] = results.submissions["code_id"][
            results.submissions["id"].searchsorted(bests["submission_id"])
        ]
        bests["is_final"][np.unique(attempts["person"], return_index=True)[1]] = True
        parts.append(bests.compress(bests["code_id"] != NO_CODE))
    return np.concatenate(parts)
