"""What the site's API sends. Only the fields named here are kept, and only those of April 2026 are required."""

from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, JsonValue, field_validator

from bot.core.model import LARGEST_ID

T = TypeVar("T")
Id = Annotated[int, Field(ge=0, le=LARGEST_ID)]
# PostgreSQL's text cannot hold a NUL.
Text = Annotated[str, AfterValidator(lambda text: text.replace("\0", ""))]


class _Reply(BaseModel):
    # A score of NaN is a verdict's business, not a changed shape, and must survive being stored.
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="strings")


class Envelope(_Reply, Generic[T]):
    """What every answer is wrapped in."""

    code: Literal[0]
    data: T


class ProblemSummary(_Reply):
    """A problem, as the list of problems gives it."""

    id: Id
    name: Text
    deadline: AwareDatetime
    visibility: str | None
    gpu_types: tuple[Text, ...] | None


class ProblemSummaries(_Reply):
    leaderboards: list[ProblemSummary]

    @field_validator("leaderboards")
    @classmethod
    def _is_believable(cls, problems: list[ProblemSummary]) -> list[ProblemSummary]:
        """Or one slip of the site's would drop every problem."""
        if not any(each.visibility in ("public", "closed") for each in problems):
            raise ValueError("no problem is either public or closed")
        return problems


class RankingRow(_Reply):
    """A person's best on one GPU. Its `rank` is left out, since the site's breaks ties."""

    submission_id: Id
    submission_time: AwareDatetime
    score: float
    file_name: Text | None
    user_name: Text | None
    user_id: Text | None = None
    submission_count: int


class Leaderboard(_Reply):
    """A problem's details, and its ranking on each GPU."""

    description: Text | None
    reference: Text | None
    starter: JsonValue = None
    lang: Text | None
    gpu_types: tuple[Text, ...] | None = None
    benchmarks: list[dict[str, JsonValue]] | None
    rankings: dict[Text, list[RankingRow]]

    @field_validator("benchmarks")
    @classmethod
    def _without_seeds(cls, shapes: list[dict[str, Any]] | None) -> list[dict[str, Any]]:
        return [{key: value for key, value in shape.items() if "seed" not in key.lower()} for shape in shapes or ()]


class SiteResult(_Reply):
    """One run that counts."""

    submission_id: Id
    submission_time: AwareDatetime
    score: float
    user_id: Text
    user_name: Text | None  # the id, where there is no name
    gpu_type: Text


class Trend(_Reply):
    """Results by GPU and then by person."""

    time_series: dict[str, dict[str, list[SiteResult]]]


class SiteUser(_Reply):
    """Someone found by a search of names."""

    user_id: Text
    username: Text | None  # likewise


class SiteUsers(_Reply):
    users: list[SiteUser]
