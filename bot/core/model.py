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
LARGEST_ID = 2**31 - 1
# KernelBot never marks some submissions done. After this long, one is no longer waited for.
LONGEST_RUN = timedelta(hours=1)


def to_micros(moment: datetime) -> int:
    return (moment - EPOCH) // MICROSECOND


def from_micros(micros: int) -> datetime:
    return EPOCH + timedelta(microseconds=micros)


@lru_cache(maxsize=1024)
def short_key(text: str) -> str:
    """Eight characters that stand for a user id or a GPU where Discord allows only a hundred in all."""
    return urlsafe_b64encode(blake2b(text.encode(), digest_size=6).digest()).decode()


def unhex(code: bytes) -> bytes:
    """Older code was stored as hex text that starts with `\\x`. Anything else is returned as it is."""
    if code.startswith(b"\\x"):
        with suppress(ValueError):
            return bytes.fromhex(code[2:].decode())
    return code


class Origin(StrEnum):
    LIVE = "live"
    IMPORTED = "imported"
    DEMO = "demo"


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
    revision: str = ""  # changes whenever an import or the demo rewrites the problem's history
    is_generated: bool = False  # the demo, or an export of it that was imported

    @property
    def origins(self) -> set[Origin]:
        """What its replies must say of their data."""
        return {self.origin, Origin.DEMO} if self.is_generated else {self.origin}

    def is_running(self, now: datetime) -> bool:
        return self.deadline is not None and now <= self.deadline

    def is_late(self, moment: datetime) -> bool:
        return self.deadline is not None and moment > self.deadline


@dataclass(frozen=True)
class Person:
    id: str
    name: str

    @cached_property
    def key(self) -> str:
        return short_key(self.id)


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
    rank: int
    attempt: Attempt


@dataclass(frozen=True)
class Submission:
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
