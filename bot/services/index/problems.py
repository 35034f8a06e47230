"""What the index should hold: the personal bests of each problem whose code may be open."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from bot.core.board import Board
from bot.core.model import NO_CODE, Attempt
from bot.core.results import Results
from bot.core.rows import Rows
from bot.core.snapshot import Snapshot
from bot.db.url import split_url
from bot.kernels import VERSION, fingerprints
from bot.services.feed import ResultsFeed
from bot.services.index.files import digest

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
class IndexedProblem:
    """One problem of one source. In SQL it is a row of `kernelrank_index.scope`."""

    key: int  # the problem's code ids keep their meaning for as long as this stays the same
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

    def by_climb(self) -> list[int]:
        """The code ids person by person, so that a batch has files with most of their lines in common."""
        return list(dict.fromkeys(self.bests["code_id"][self.bests["person"].argsort(kind="stable")].tolist()))

    @cached_property
    def code_ids_hash(self) -> int:
        """Changes whenever `code_ids` do."""
        return digest(np.unique(self.bests["code_id"]).tobytes())


class ProblemsToIndex:
    """Picks the problems whose code may be open.

    That only spares work: whether a file is open is for the code rule to say, at each reply.
    """

    def __init__(self, feed: ResultsFeed) -> None:
        self._feed = feed
        self._known: WeakKeyDictionary[Results, IndexedProblem] = WeakKeyDictionary()

    @property
    def source_id(self) -> int:
        """Tells one source from another."""
        # Not the whole URL: a password can change, and so can the folder of the private server's socket.
        url = split_url(self._feed.code_source.url)
        return digest(f"{VERSION} {fingerprints.VERSION} {url.netloc.rpartition('@')[2]} {url.path}".encode())

    def of(self, snapshot: Snapshot, problem_ids: Set[int] | None = None) -> list[IndexedProblem]:
        """Those of a snapshot that have any code, or only those among `problem_ids`."""
        source_id = self.source_id
        found = []
        for problem_id, results in snapshot.results.items():
            is_wanted = problem_ids is None or problem_id in problem_ids
            if is_wanted and self._feed.code_may_be_open(results.problem):
                found.append(self._indexed(results, source_id))
        return [problem for problem in found if len(problem.bests)]

    def _indexed(self, results: Results, source_id: int) -> IndexedProblem:
        problem = results.problem
        # Writing an import or the demo again can give a code id to other bytes.
        revision = problem.revision if problem.coverage.is_frozen or problem.is_generated else ""
        code_revision = self._feed.results_source.code_revision(problem.id)
        key = digest(f"{source_id} {problem.id} {revision} {code_revision}".encode())
        known = self._known.get(results)
        if known is None or known.key != key:
            known = IndexedProblem(key, problem.id, _bests(results))
            self._known[results] = known
        return known


def attempt_of(snapshot: Snapshot, best: np.void) -> tuple[Board, Attempt]:
    """What a `BEST` row stands for."""
    results = snapshot.results[int(best["problem_id"])]
    board = results.boards[best["board"]]
    submission = results.submission(int(best["submission_id"]))
    assert submission is not None
    return board, next(attempt for attempt in submission.attempts if attempt.gpu == board.gpu)


def _bests(results: Results) -> Rows:
    """Every personal best that has a code id."""
    parts = [np.zeros(0, BEST)]
    for position, board in enumerate(results.boards):
        attempts = board.personal_bests
        bests = np.zeros(len(attempts), BEST)
        for column in ("time", "person", "submission_id"):
            bests[column] = attempts[column]
        bests["problem_id"] = results.problem.id
        bests["board"] = position
        bests["behind"] = attempts["score"] / attempts["score"][:1]
        rows = results.submissions["id"].searchsorted(bests["submission_id"])
        bests["code_id"] = results.submissions["code_id"][rows]
        bests["is_final"][np.unique(attempts["person"], return_index=True)[1]] = True
        parts.append(bests.compress(bests["code_id"] != NO_CODE))
    return np.concatenate(parts)
