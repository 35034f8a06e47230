"""All public problems at one moment. A closed problem is never in a snapshot, so no reply can tell of it."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from bot.core.board import Board
from bot.core.model import Origin, Problem, Submission
from bot.core.people import Directory
from bot.core.results import Results
from bot.core.rows import Names, Rows


@dataclass(frozen=True)
class Snapshot:
    """The results of every public problem, by its id, and the people in them. It never changes."""

    results: Mapping[int, Results] = field(default_factory=dict)
    people: Directory = field(default_factory=Directory)

    @property
    def problems(self) -> list[Problem]:
        return [results.problem for results in self.results.values()]

    @cached_property
    def origins(self) -> set[Origin]:
        """Where its data came from."""
        return {origin for results in self.results.values() for origin in results.problem.origins}

    def boards(self) -> Iterator[Board]:
        """Every board of every problem."""
        for results in self.results.values():
            yield from results.boards

    def submission(self, submission_id: int) -> Submission | None:
        """The submission with this id, in whichever public problem has it."""
        for results in self.results.values():
            found = results.submission(submission_id)
            if found:
                return found
        return None

    def updated(
        self, problems: Sequence[Problem], submissions: Rows, runs: Rows, names: Names, changed: Set[int]
    ) -> "Snapshot":
        """A snapshot of these rows, in which only new, edited and `changed` problems are judged again."""
        results = {}
        for problem in problems:
            known = self.results.get(problem.id)
            if known and known.problem == problem and problem.id not in changed:
                results[problem.id] = known.with_names(names)
        if len(results) == len(problems) and results == self.results:
            return self

        submission_of_run = np.ascontiguousarray(runs["submission_id"])
        for problem in problems:
            if problem.id not in results:
                own = submissions.compress(submissions["problem_id"] == problem.id)
                own_runs = runs.compress(np.isin(submission_of_run, own["id"]))
                results[problem.id] = Results(problem, own, own_runs, names)

        activity = np.zeros(len(names.people), np.int64)
        for each in results.values():
            activity[: len(each.submissions_by_person)] += each.submissions_by_person
        return Snapshot(dict(sorted(results.items())), Directory(names.people, activity.tolist()))
