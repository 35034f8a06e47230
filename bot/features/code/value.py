"""The three views of a submission. All start from a `SubmissionInfo`, and hold code only for one who may see it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from bot.core.competitions import WriteUp
from bot.core.people import fold
from bot.core.requests import Explain
from bot.core.submission_info import SubmissionInfo
from bot.kernels import STRATEGIES, Analysis, Evidence
from bot.render.missing import ShapeTimes
from bot.services.lineage import Lineage


@dataclass(frozen=True)
class SubmissionDetails:
    """/submission: its times on one GPU, shape by shape."""

    submission: SubmissionInfo
    gpu: str | None  # that the fields below are about; None if it has no run
    shapes: ShapeTimes
    speed_of_light: float | None  # seconds
    previous_best_id: int | None  # its author's best when it was sent
    leader_id: int | None  # None if it leads, or nobody does
    code_id: int | None  # None where there is none, or it is secret
    has_read_code: bool  # whether this audience may see its code


@dataclass(frozen=True)
class TagUsers:
    """A technique or a toolchain, and how many other people use it."""

    tag: str
    users: int


@dataclass(frozen=True)
class Contrast:
    """A submission's ideas beside those of the final bests of the other people on its board."""

    others: int  # how many of those have open code that could be read
    top_size: int  # how many places make the top
    others_in_top: int
    users: Mapping[str, int]  # how many of the others have each of its ideas
    lacked: tuple[TagUsers, ...]  # it does without these, and most others in the top use them
    has_unread: bool  # whether other people's code is left out, since it is shut or could not be read


class Part(StrEnum):
    """A part of an explanation. Controls carry these words."""

    OVERVIEW = "how"
    IDEAS = "ideas"
    LACKS = "lacks"
    LAUNCHES = "launches"
    NOTES = "notes"
    SHARED = "shared"


@dataclass(frozen=True)
class Explanation:
    """/explain: how its code works."""

    request: Explain
    submission: SubmissionInfo
    gpu: str | None  # None if it has no run
    has_board: bool  # whether the problem has a board for that GPU
    code_id: int
    analysis: Analysis
    contrast: Contrast | None = None
    why_no_contrast: str = ""
    write_ups: tuple[WriteUp, ...] = ()  # of its problem
    lineage: Lineage | None = None  # None where it cannot be had now

    @property
    def part(self) -> Part:
        """The one that was asked for. Controls from before there were parts turn the pages of the ideas."""
        if self.request.part in list(Part):
            return Part(self.request.part)
        return Part.IDEAS if self.request.page > 1 else Part.OVERVIEW

    @property
    def own_write_up(self) -> WriteUp | None:
        """One whose author has the name of this submission's."""
        name = fold(self.submission.person.name)
        return next((each for each in self.write_ups if fold(each.author) == name), None)

    @property
    def ideas(self) -> list[Evidence]:
        """The rarest on its board first, and among equals the strategies."""
        users = self.contrast.users if self.contrast else {}

        def commonness(evidence: Evidence) -> tuple[int, bool]:
            return (users.get(evidence.technique, 0), evidence.technique not in STRATEGIES)

        return sorted(self.analysis.evidence, key=commonness)


@dataclass(frozen=True)
class Namesake:
    """A submission whose id is the number that was typed as a code id, and so may have been meant."""

    submission_id: int


@dataclass(frozen=True)
class CodeFile:
    """/code: a file, on the card of one submission that sent it."""

    code_id: int
    file_name: str
    content: bytes
    is_open: bool  # if not, the reader is its author
    submission: SubmissionInfo | None  # None if the bot has yet to hear of any
    gpu: str | None
    more_submissions: int
    analysis: Analysis | None = None
    line: int = 0  # where it opens; 0 is at what does the work
    match: str = ""  # the text on that line that was searched for
    upload_limit: int | None = None  # bytes
    namesake: Namesake | None = None
