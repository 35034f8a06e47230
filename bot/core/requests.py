"""What a command or a button asks for, and the text form that a button carries.

Sent messages keep these strings for ever: never rename a class or reorder its fields, and give a new field a
default and the last position. People and GPUs are `short_key`s. A request grants nothing: whoever presses is
checked as if they had typed it.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Request:
    def encode(self) -> str:
        values = (getattr(self, field.name) for field in fields(self))
        parts = (str(int(value)) if isinstance(value, bool) else str(value) for value in values)
        return ":".join((type(self).__name__, *parts))


@dataclass(frozen=True)
class Top(Request):
    problem_id: int
    gpu: str
    all_submissions: bool = False
    at: int = 0  # microseconds since 1970; 0 is now
    around: str = ""
    page: int = 0  # 0 is the page with `around`, or else the first


@dataclass(frozen=True)
class Progress(Request):
    problem_id: int
    gpu: str
    person: str
    rivals: str = ""  # joined with commas
    page: int = 1


@dataclass(frozen=True)
class Records(Request):
    problem_id: int
    gpu: str
    page: int = 1


@dataclass(frozen=True)
class Profile(Request):
    person: str
    page: int = 1


@dataclass(frozen=True)
class Problems(Request):
    page: int = 1


@dataclass(frozen=True)
class About(Request):
    problem_id: int


@dataclass(frozen=True)
class ProblemFile(Request):
    problem_id: int
    kind: str  # REFERENCE, DESCRIPTION, or the key of a template's language


REFERENCE, DESCRIPTION = "reference", "description"


@dataclass(frozen=True)
class ShowCode(Request):
    code_id: int


@dataclass(frozen=True)
class ShowSubmission(Request):
    submission_id: int
    gpu: str = ""


@dataclass(frozen=True)
class Compare(Request):
    first_id: int
    second_id: int
    gpu: str = ""
    climb: bool = False  # one step among the author's personal bests, with buttons to the others


_KINDS = {kind.__name__: kind for kind in Request.__subclasses__()}
_PARSERS: dict[object, Callable[[str], object]] = {int: int, str: str, bool: lambda text: text == "1"}


def decode(text: str) -> Request | None:
    name, *parts = text.split(":")
    try:
        kind = _KINDS[name]
        return kind(*(_PARSERS[field.type](part) for field, part in zip(fields(kind), parts, strict=False)))
    except (KeyError, TypeError, ValueError):
        return None
