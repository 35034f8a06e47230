"""The three views of a submission. All start from a `SubmissionInfo`, and hold code only for one who may see it."""

from dataclasses import dataclass

from bot.core.requests import Explain
from bot.core.submission_info import SubmissionInfo
from bot.kernels import Analysis
from bot.render.missing import ShapeTimes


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
    analysis: Analysis | None


@dataclass(frozen=True)
class TagUsers:
    """A technique or a toolchain, and how many other people use it."""

    tag: str
    users: int


@dataclass(frozen=True)
class Contrast:
    """What sets a submission apart from the final bests of the other people on its board."""

    others: int  # how many of those have open code that could be read
    top_size: int  # how many places make the top
    others_in_top: int
    rare: tuple[TagUsers, ...]  # it uses these, and at most a third of the others do; the rarest first
    lacked: tuple[TagUsers, ...]  # it does without these, and most others in the top use them
    why_incomplete: str = ""


@dataclass(frozen=True)
class Explanation:
    """/explain: its kernels and techniques."""

    request: Explain
    submission: SubmissionInfo
    gpu: str | None  # None if it has no run
    has_board: bool  # whether the problem has a board for that GPU
    code_id: int
    analysis: Analysis
    contrast: Contrast | None = None
    why_no_contrast: str = ""


@dataclass(frozen=True)
class Namesake:
    """A submission whose id is the number that was typed as a code id, and so may have been meant."""

    submission_id: int
    code_id: int | None  # None where there is none, or it is secret


@dataclass(frozen=True)
class CodeFile:
    """/code: a file, and the submissions that sent it."""

    code_id: int
    file_name: str
    content: bytes
    is_open: bool  # if not, the reader is its author
    submissions: tuple[SubmissionInfo, ...]  # the fastest few
    more_submissions: int
    analysis: Analysis | None = None
    line: int = 0  # where it opens; 0 is at the main kernel
    upload_limit: int | None = None  # bytes
    namesake: Namesake | None = None
    typed_submission_id: int | None = None  # what was typed, if no code has that id and a submission does
