"""When the announcer next looks at each problem."""

from dataclasses import dataclass
from datetime import datetime
from time import monotonic

from bot.core.results import Results
from bot.core.snapshot import Snapshot
from bot.features.watch.news import Phase, phase_of

# In polls of the mirror, which are 3 s apart by default.
_GATHER_POLLS = 2.25  # how long changes are collected, so that a burst becomes one message
_SWEEP_POLLS = 10  # how often a problem is looked at regardless, for digests and DMs that were held back


@dataclass
class _NextLook:
    results: Results
    phase: Phase
    due_at: float
    is_gathering: bool = False


class Schedule:
    """A problem is due at first sight, soon after it changes, and now and then regardless."""

    def __init__(self, poll_seconds: float) -> None:
        self._poll = poll_seconds
        self._looks: dict[int, _NextLook] = {}

    def take_due(self, snapshot: Snapshot, complete_to: datetime) -> list[Results]:
        """The problems to look at now. Each is then taken to have been looked at."""
        for problem_id in self._looks.keys() - snapshot.results.keys():
            del self._looks[problem_id]

        now = monotonic()
        due = []
        for problem_id, results in snapshot.results.items():
            if results.problem.is_loading or results.problem.coverage.is_frozen:
                continue
            phase = phase_of(results, complete_to)
            look = self._looks.setdefault(problem_id, _NextLook(results, phase, now))
            if look.results is not results or look.phase is not phase:
                if not look.is_gathering:
                    look.due_at = now + self._poll * _GATHER_POLLS
                look.results = results
                look.phase = phase
                look.is_gathering = True
            if look.due_at <= now:
                look.due_at = now + self._poll * _SWEEP_POLLS
                look.is_gathering = False
                due.append(results)
        return due

    def look_again_soon(self, problem_id: int) -> None:
        """Makes a problem due after the next poll."""
        self._looks[problem_id].due_at = monotonic() + self._poll
