"""What /shapes is about."""

from dataclasses import dataclass
from enum import StrEnum

from bot.core.model import Person
from bot.core.requests import ShowShapes
from bot.core.shapes import Spec
from bot.core.shown import BoardInfo, RankedEntry
from bot.core.winners import DeadlinePlace, Winners

# Each is a row that the database must unpack, while it also judges a competition.
MOST_COMPARED = 100


class HiddenTimes(StrEnum):
    """Whose per-shape times are withheld while a competition runs."""

    OTHERS = "others"  # all but those of the person compared
    UNLESS_PRIVATE = "unless_private"  # the caller's own too, since others would see the reply
    ALL = "all"  # the person compared is not the caller's Discord account


@dataclass(frozen=True)
class ShapeBest:
    """One shape's times. Each is None where it is unknown or withheld."""

    spec: Spec
    limit_seconds: float | None  # the speed of light
    own_seconds: float | None  # of the person compared
    fastest_seconds: float | None
    holder: RankedEntry | None  # the entry that is fastest on this shape


@dataclass(frozen=True)
class ShapeGain:
    """What closing the gap on one shape would do."""

    shape_index: int
    is_to_limit: bool  # rather than to the fastest time
    ratio: float  # their time over that one
    seconds: float | None  # the score that it would give; None towards the limit, or if scoring is unknown
    rank: int | None = None  # of that score


@dataclass(frozen=True)
class ComparedPerson:
    """Whose times are set against the fastest."""

    person: Person
    is_me: bool
    best: RankedEntry | None  # None: not ranked
    at_deadline: DeadlinePlace | None  # only if late entries have moved them


@dataclass(frozen=True)
class BoardShapes:
    """A board, shape by shape."""

    request: ShowShapes
    board: BoardInfo
    boards: tuple[BoardInfo, ...]  # of the same problem
    leader: RankedEntry | None
    winners: Winners | None  # only where a late entry leads
    subject: ComparedPerson | None
    shapes: tuple[ShapeBest, ...]  # of every page
    limit_seconds: float | None  # the score of a kernel at the speed of light on every shape
    best_of_each_seconds: float | None  # the score of one that was the fastest on every shape
    most_to_gain: ShapeGain | None
    people_read: int  # whose per-shape times were asked for
    people_compared: int  # those of them whose times are here
    hidden: HiddenTimes | None
