"""Everything known about one problem: its submissions, their verdicts and its boards."""

from copy import copy
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import numpy as np

from bot.core.board import Board, to_attempts
from bot.core.model import (
    FAILURES,
    LARGEST_ID,
    LONGEST_RUN,
    Origin,
    Problem,
    Submission,
    Verdict,
    from_micros,
    to_micros,
)
from bot.core.rows import Job, Names, Rows, between
from bot.core.rule import has_ended, is_disqualified, judge


@dataclass(frozen=True, slots=True)
class Activity:
    """How much one person submitted to a problem, and over what time."""

    submissions: int
    first: datetime
    last: datetime


@dataclass(frozen=True, slots=True)
class ModeCount:
    """How many public runs a problem has in one mode, and how many have a score."""

    mode: str
    runs: int
    scored: int


class Results:
    """One problem's submissions, judged by the rule, with a board for each GPU."""

    def __init__(self, problem: Problem, submissions: Rows, runs: Rows, names: Names) -> None:
        self.problem = problem
        self.names = names
        self.submissions = submissions
        self.attempts = judge(submissions, runs, problem.origin)
        self.modes = _count_public_runs(runs, names)
        # The stage that an attempt stopped at is the mode of its failed run.
        self.failed_runs = runs.compress(~runs["secret"] & ~runs["passed"])
        unfinished = submissions.compress(~has_ended(submissions))
        self._live = unfinished.compress(unfinished["job"] == Job.LIVE)
        self._unfinished = unfinished.take(unfinished["time"].argsort())
        self.boards = self._boards()

        people, times = submissions["person"], submissions["time"]
        self.submissions_by_person = np.bincount(people, minlength=len(names.people))
        self._first = np.full(len(names.people), np.iinfo(np.int64).max)
        self._last = np.full(len(names.people), np.iinfo(np.int64).min)
        np.minimum.at(self._first, people, times)
        np.maximum.at(self._last, people, times)

    def with_names(self, names: Names) -> "Results":
        """These results under the latest names: itself, unless someone has been renamed."""
        if names.people[: len(self.names.people)] == self.names.people:
            return self
        results = copy(self)
        results.names = names
        results.boards = tuple(board.with_names(names) for board in self.boards)
        return results

    @property
    def people_count(self) -> int:
        return int(np.count_nonzero(self.submissions_by_person))

    @cached_property
    def records_failures(self) -> bool:
        """Whether the data has failed attempts too. Only some of the dataset's files do."""
        if self.problem.coverage.has_every_run:
            return True
        return bool(np.isin(self.attempts["verdict"], FAILURES).any())

    @property
    def last_submission(self) -> datetime:
        return from_micros(int(self._last.max(initial=0)))

    def activity(self, person_index: int) -> Activity | None:
        """What the person at this index of `names.people` submitted, or None if nothing."""
        if not self.submissions_by_person[person_index : person_index + 1].any():
            return None
        first = from_micros(int(self._first[person_index]))
        last = from_micros(int(self._last[person_index]))
        return Activity(int(self.submissions_by_person[person_index]), first, last)

    def board_on(self, gpu: str) -> Board | None:
        """The board on the GPU of exactly this name, if there is one."""
        return next((board for board in self.boards if board.gpu == gpu), None)

    def submission(self, submission_id: int) -> Submission | None:
        """The submission with this id, if it is one of this problem's."""
        if not 0 <= submission_id <= LARGEST_ID:
            return None
        found = self.submissions[between(self.submissions, submission_id, submission_id)]
        if not len(found):
            return None
        own = between(self.attempts, submission_id, submission_id, "submission_id")
        attempts = to_attempts(self.attempts[own], self.names)
        row = found[0]
        return Submission(
            submission_id,
            self.problem,
            self.names.people[row["person"]],
            int(row["code_id"]),
            from_micros(int(row["time"])),
            done=bool(has_ended(found)[0]),
            disqualified=bool(is_disqualified(found)[0]),
            attempts=tuple(sorted(attempts, key=lambda attempt: attempt.gpu)),
        )

    def awaits_results(self, deadline: datetime, now: datetime) -> bool:
        """Whether something submitted in time may still be running."""
        problem = self.problem
        if problem.closes and problem.origin is Origin.SITE and problem.is_running(deadline + LONGEST_RUN):
            # The site shows no running job, and its own mark is about the board's deadline.
            return now < deadline + LONGEST_RUN
        if problem.is_settling:
            return True
        running = self._running(now)
        return len(running) > 0 and bool(running["time"].min() <= to_micros(deadline))

    def is_running(self, submission_id: int, now: datetime) -> bool:
        """Whether more results may come for a submission.

        An unfinished submission that is not running never finished.
        """
        return submission_id in self._running(now)["id"].tolist()

    def _running(self, now: datetime) -> Rows:
        """Those that are recent or have a live job. One that is both is there twice."""
        recent = self._unfinished[self._unfinished["time"].searchsorted(to_micros(now - LONGEST_RUN), "right") :]
        return np.concatenate((self._live, recent)) if len(recent) else self._live

    def _boards(self) -> tuple[Board, ...]:
        """A board for each listed GPU and any other that has results, the one with most people first."""
        attempts = self.attempts
        index_of = {gpu: index for index, gpu in enumerate(self.names.gpus)}
        with_results = np.unique(attempts["gpu"][attempts["ranked"] & (attempts["verdict"] <= Verdict.IMPOSSIBLE)])
        boards = []
        for gpu in {*self.problem.gpus, *(self.names.gpus[index] for index in with_results.tolist())}:
            on_gpu = attempts["gpu"] == index_of.get(gpu, len(index_of))
            boards.append(Board(self.problem, gpu, attempts, self.names, among=attempts["ranked"] & on_gpu))
        return tuple(sorted(boards, key=lambda board: (-len(board.ranking()), board.gpu)))


def _count_public_runs(runs: Rows, names: Names) -> tuple[ModeCount, ...]:
    public = ~runs["secret"]
    counts = np.bincount(runs["mode"][public], minlength=len(names.modes)).tolist()
    scored = np.bincount(runs["mode"][public & runs["scored"]], minlength=len(names.modes)).tolist()
    modes = (ModeCount(*row) for row in zip(names.modes, counts, scored, strict=True))
    return tuple(sorted((mode for mode in modes if mode.runs), key=lambda mode: (-mode.runs, mode.mode)))
