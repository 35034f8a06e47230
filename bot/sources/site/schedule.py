"""What to ask the site next, and how long to wait. Every period is a multiple of KERNELRANK_SITE_SECONDS."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.core.competitions import is_practice
from bot.core.model import LONGEST_RUN, Problem
from bot.sources.results_source import Cause

# A problem that the packaged facts do not know is taken for practice if it runs for longer than this.
_LONGEST_COMPETITION = timedelta(days=365)
# For this long, organisers still withdraw results.
_JUST_FINISHED = timedelta(days=7)
_LONGEST_BACK_OFF_POLLS = 15
_MOST_JITTER = 1.5


@dataclass(frozen=True)
class CopyProgress:
    """How far the copy of one problem has got."""

    problem: Problem
    as_of: datetime | None  # when the ranking that people see was read
    has_pending_ranking: bool  # one has been read, and awaits its histories
    histories_at: datetime | None  # when any were last read
    asked_at: datetime | None  # when someone last asked about it
    failures: int  # in a row
    retry_at: datetime | None  # it is left alone until then, and is then read whatever its period
    cause: Cause  # of the last failure


@dataclass(frozen=True)
class Pace:
    """Every wait, from the `seconds` between two readings of a running competition."""

    seconds: float

    def polls(self, count: float) -> timedelta:
        """The time that this many of those readings span."""
        return timedelta(seconds=self.seconds * count)

    @property
    def pause(self) -> timedelta:
        """Between one answer and the next request."""
        return self.polls(1 / 30)

    @property
    def timeout(self) -> float:
        """Seconds to wait for an answer. The site's own workers give up after 30."""
        return min(max(self.seconds, 5), 30)

    @property
    def listing(self) -> timedelta:
        """Between two readings of the list of problems."""
        return self.polls(2)

    @property
    def slower_attempts(self) -> timedelta:
        """How long the history of someone whose best has not changed may wait, to share a request with others."""
        return self.polls(5)

    @property
    def settling(self) -> timedelta:
        """How long after a deadline results may still arrive, since the site shows no running job."""
        return min(self.polls(60), LONGEST_RUN)

    def back_off(self, failures: int) -> timedelta:
        """The wait after this many failures in a row."""
        return self.polls(min(2.0 ** min(failures - 3, 10), _LONGEST_BACK_OFF_POLLS) * random.uniform(1, _MOST_JITTER))

    def period(self, problem: Problem, now: datetime) -> timedelta:
        """Between two readings of a problem's ranking."""
        if is_contested(problem, now):
            return self.polls(1)
        return self.polls(60 if problem.is_running(now - _JUST_FINISHED) else 1440)

    def is_due(self, progress: CopyProgress, now: datetime) -> bool:
        """Whether a problem should be read now."""
        if progress.retry_at:
            # No back-off is longer than this, unless the clock has been set back.
            return not now < progress.retry_at <= now + self.polls(_LONGEST_BACK_OFF_POLLS * _MOST_JITTER)
        if progress.as_of is None or progress.problem.is_loading or progress.has_pending_ranking:
            return True
        return not is_within(progress.as_of, self.period(progress.problem, now), now)

    def is_overdue(self, as_of: datetime, period: timedelta, now: datetime) -> bool:
        """Whether something that is read every `period` is later than a busy queue explains."""
        return not is_within(as_of, period + self.polls(3) + timedelta(seconds=self.timeout), now)

    def is_behind(self, progress: CopyProgress, now: datetime) -> bool:
        """Whether replies about a problem must say that its copy is old."""
        as_of = progress.as_of or now
        period = self.period(progress.problem, now)
        return progress.failures > 0 or self.is_overdue(as_of, period, now)

    def next_round(self, everything: Iterable[CopyProgress], now: datetime) -> list[CopyProgress]:
        """The running competitions that are due, and then one other job, so that neither kind can starve the other."""
        due = sorted((each for each in everything if self.is_due(each, now)), key=lambda each: _urgency(each, now))
        polls = [each for each in due if not each.problem.is_loading and is_contested(each.problem, now)]
        return polls + [each for each in due if each not in polls][:1]


def is_within(moment: datetime | None, period: timedelta, now: datetime) -> bool:
    """Whether it was less than a period ago. One in the future is of unknown age: the clock has been set back."""
    return moment is not None and moment <= now < moment + period


def is_contested(problem: Problem, now: datetime) -> bool:
    """Whether it is part of a competition whose result is still open."""
    if is_practice(problem) or problem.is_test_board or problem.is_running(now + _LONGEST_COMPETITION):
        return False
    return problem.is_running(now) or problem.is_settling


def _urgency(progress: CopyProgress, now: datetime) -> tuple[object, ...]:
    """A sort key, by which what somebody is waiting for comes first."""
    problem = progress.problem
    asked_at = progress.asked_at
    is_wanted = asked_at is not None and (problem.is_loading or asked_at > (progress.as_of or asked_at))
    return (
        not is_wanted,
        progress.as_of is not None,
        -asked_at.timestamp() if asked_at and is_wanted else 0,
        not problem.is_loading,
        not is_contested(problem, now),
        -problem.id,
    )
