"""The things a competition is made of."""

from base64 import urlsafe_b64encode
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import IntEnum, StrEnum
from functools import cached_property, lru_cache
from hashlib import blake2b

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)
_LAST_REAL_DEADLINE = datetime(2100, 1, 1, tzinfo=UTC)
LARGEST_ID = 2**31 - 1
NO_CODE = -1  # the code id of a submission whose source gives none
UNIDENTIFIED = "unidentified:"  # starts the stand-in for a user id that a source has not given
# KernelBot never marks some submissions done. After this long, one is no longer waited for.
LONGEST_RUN = timedelta(hours=1)


def to_micros(moment: datetime) -> int:
    """A moment as the rows store it: microseconds since 1970."""
    return (moment - EPOCH) // MICROSECOND


def from_micros(micros: int) -> datetime:
    """The moment that `to_micros` gave this number for, in UTC."""
    return EPOCH + timedelta(microseconds=micros)


@lru_cache(maxsize=1024)
def short_key(text: str) -> str:
    """Eight characters that stand for a user id or a GPU where Discord allows only a hundred in all."""
    return urlsafe_b64encode(blake2b(text.encode(), digest_size=6).digest()).decode()


def unhex(code: bytes) -> bytes:
    """Decodes older code, which was stored as hex after `\\x`, and leaves the rest as it is."""
    if code.startswith(b"\\x"):
        with suppress(ValueError):
            return bytes.fromhex(code[2:].decode())
    return code


@dataclass(frozen=True)
class Coverage:
    """What a problem's data has and lacks. The defaults are those of KernelBot's own database."""

    is_official: bool = True
    is_frozen: bool = False  # no new result will arrive
    has_secret_runs: bool = True  # so the rule can ask for a pass of the secret check
    has_every_run: bool = True  # failures, tests and benchmarks too
    code_is_published: bool = False  # so code and per-shape times are open whatever the deadline


class Origin(StrEnum):
    """Where a problem's data came from, which is for credits. Whatever depends on it reads `coverage`."""

    LIVE = "live"
    IMPORTED = "imported"
    DEMO = "demo"
    SITE = "site"

    @property
    def coverage(self) -> Coverage:
        return _COVERAGE[self]


_COVERAGE = {
    Origin.LIVE: Coverage(),
    Origin.DEMO: Coverage(),
    Origin.IMPORTED: Coverage(
        is_official=False, is_frozen=True, has_secret_runs=False, has_every_run=False, code_is_published=True
    ),
    # The site has already applied the secret check, and serves only what passed.
    Origin.SITE: Coverage(has_secret_runs=False, has_every_run=False),
}


class Verdict(IntEnum):
    """Whether a submission counts on a GPU, and if not, why."""

    COUNTS = 0
    DISQUALIFIED = 1
    IMPOSSIBLE = 2
    FAILED = 3
    SECRET_FAILED = 4
    SECRET_MISSING = 5
    UNFINISHED = 6
    PRACTICE = 7


FAILURES = (Verdict.FAILED, Verdict.SECRET_FAILED, Verdict.SECRET_MISSING)


@dataclass(frozen=True)
class Problem:
    """One leaderboard of KernelBot's: a task, its GPUs and its deadline."""

    id: int
    name: str
    deadline: datetime | None  # None only where imported data gives none
    gpus: tuple[str, ...] = ()
    description: str = ""
    ranking_by: str | None = None
    shapes: tuple[str, ...] = ()
    has_reference: bool = False
    templates: tuple[str, ...] = ()
    origin: Origin = Origin.LIVE
    revision: str = ""  # changes whenever the problem's history is written in bulk, which is no news
    is_generated: bool = False  # the demo, or an export of it that was imported
    is_loading: bool = False  # its history, or even its ranking, is not all here yet
    is_settling: bool = False  # its source may yet report results that were sent before the deadline
    closes: datetime | None = None  # only where its competition closed entries before the deadline

    @property
    def closes_at(self) -> datetime | None:
        """When entries close, which decides who won and what is late. Code goes by `deadline`."""
        return self.closes or self.deadline

    @property
    def coverage(self) -> Coverage:
        return self.origin.coverage

    @property
    def is_test_board(self) -> bool:
        """Whether it is one that organisers try things on, delete and make again."""
        return self.name.endswith("-dev")

    @property
    def never_ends(self) -> bool:
        """Whether its deadline stands for none: KernelBot needs one, so practice boards get the end of 2100."""
        return self.closes_at is not None and self.closes_at > _LAST_REAL_DEADLINE

    @property
    def origins(self) -> set[Origin]:
        """What its replies must say of their data."""
        return {self.origin, Origin.DEMO} if self.is_generated else {self.origin}

    def is_running(self, now: datetime) -> bool:
        """Whether it has a deadline that has not passed."""
        return self.deadline is not None and now <= self.deadline

    def is_contested(self, now: datetime) -> bool:
        """Whether entries have yet to close, so that one sent now could win."""
        return self.closes_at is not None and now <= self.closes_at

    def takes_entries(self, now: datetime) -> bool:
        """Whether it is contested, and this data will show it."""
        return self.is_contested(now) and not self.coverage.is_frozen

    def keeps_code_shut(self, now: datetime) -> bool:
        """Whether its code is secret, and its code ids too, which tell who sent the same file.

        Only the code rule can say that a file is open.
        """
        return self.is_running(now) and not self.coverage.code_is_published

    def is_late(self, moment: datetime) -> bool:
        """Whether `moment` is after entries closed."""
        return self.closes_at is not None and moment > self.closes_at


@dataclass(frozen=True)
class Person:
    """A competitor."""

    id: str
    name: str

    @cached_property
    def key(self) -> str:
        """What stands for them in a button's id."""
        return short_key(self.id)

    @property
    def is_unidentified(self) -> bool:
        """Whether they are known only from a row of a ranking.

        Their id will then change, and must not be stored.
        """
        return self.id.startswith(UNIDENTIFIED)


@dataclass(frozen=True, slots=True)
class Attempt:
    """One submission on one GPU."""

    submission_id: int
    person: Person
    time: datetime
    gpu: str
    verdict: Verdict
    score: float  # seconds; infinite where there is no measurement
    run_id: int  # the public run that holds its per-shape times, or 0

    @property
    def counts(self) -> bool:
        return self.verdict is Verdict.COUNTS


@dataclass(frozen=True, slots=True)
class Place:
    """An attempt and its rank, which tied attempts share."""

    rank: int
    attempt: Attempt


@dataclass(frozen=True)
class Submission:
    """One file sent to one problem, with an attempt for each GPU that it ran on."""

    id: int
    problem: Problem
    person: Person
    code_id: int
    time: datetime
    done: bool
    disqualified: bool
    attempts: tuple[Attempt, ...]


@dataclass(frozen=True)
class Code:
    """A code file, as the database let one reader see it at one moment."""

    id: int
    content: bytes | None  # None where it is withheld from this reader
    is_open: bool
    is_own: bool
    opens_at: datetime | None  # None where it is open, or no date can be promised
    file_name: str
    submission_ids: tuple[int, ...]
