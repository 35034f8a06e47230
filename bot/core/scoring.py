"""The rules that turn places on several boards into one total. A competition's TOML chooses one and sets its keys."""

import re
from typing import Annotated, ClassVar, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field, StrictInt

Numbers: TypeAlias = NDArray[np.float64]
Ranks: TypeAlias = NDArray[np.intp]

MOST_BOARDS = 12
Name = Annotated[str, Field(min_length=1, max_length=60)]
_Amount = Annotated[float, Field(strict=True, ge=0.001, le=1e6)]


def _refuse_number(value: object) -> object:
    """pydantic would take 20251201 for seconds since 1970."""
    if re.fullmatch(r"[-+\d][\d.]*", str(value).strip()):
        raise ValueError("a number is no moment")
    return value


_Moment = Annotated[AwareDatetime, BeforeValidator(_refuse_number)]


class StatedFacts(BaseModel):
    """A table of a TOML file, which refuses unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class CountedBoard(StatedFacts):
    """A board that counts for a competition, as its TOML names it."""

    problem: StrictInt | Name  # an id or a name
    gpu: Name | None = None  # by default, the one with most people when entries closed
    weight: _Amount = 1


class Rule(StatedFacts):
    """What every way of scoring a competition has."""

    boards: tuple[CountedBoard, ...] = Field((), max_length=MOST_BOARDS)
    closes: _Moment | None = None  # where entries closed before the boards did
    note: str = Field("", max_length=200)  # how sure the rule is, for under the table

    is_mean: ClassVar[bool] = False  # rather than a sum
    lower_is_better: ClassVar[bool] = False
    ties_share: ClassVar[bool] = True  # or else the earlier of two equal times is ahead

    def points(self, ranks: Ranks, shares: Numbers) -> Numbers:
        """What each entry earns, before its board's weight. `shares` are the limit divided by each time."""
        raise NotImplementedError

    def points_if_absent(self, most_ranked: int) -> float:
        """What a board counts as for someone who did not enter it. `most_ranked` is the size of the largest board."""
        return 0


class PlacePoints(Rule):
    """Points that fall in equal steps from first place, summed."""

    rule: Literal["place_points"]
    places: int = Field(20, strict=True, ge=1, le=10_000)

    ties_share = False

    def points(self, ranks: Ranks, shares: Numbers) -> Numbers:
        return np.maximum(1 - (ranks - 1) / self.places, 0, dtype=np.float64)


class PodiumPoints(Rule):
    """Listed points for the first few places, summed."""

    rule: Literal["podium_points"]
    podium: tuple[_Amount, ...] = Field((5, 3, 1), min_length=1, max_length=20)

    def points(self, ranks: Ranks, shares: Numbers) -> Numbers:
        return np.array([*self.podium, 0.0]).take(ranks - 1, mode="clip")


class MeanRank(Rule):
    """The mean of someone's places."""

    rule: Literal["mean_rank"]

    is_mean = True
    lower_is_better = True

    def points(self, ranks: Ranks, shares: Numbers) -> Numbers:
        return ranks.astype(np.float64)

    def points_if_absent(self, most_ranked: int) -> float:
        # By each board's own size, skipping one with five entries would be as good as sixth place.
        return most_ranked + 1


class SpeedOfLight(Rule):
    """The mean of how close someone came to each limit, in percent."""

    rule: Literal["speed_of_light"]

    is_mean = True

    def points(self, ranks: Ranks, shares: Numbers) -> Numbers:
        # A limit is an estimate. Uncapped, one freak time would outweigh every other board.
        return 100 * np.minimum(shares, 1)


AnyRule = Annotated[PlacePoints | PodiumPoints | MeanRank | SpeedOfLight, Field(discriminator="rule")]
