"""Two submissions side by side, and a climb. They hold what comes from code only for one who may see it."""

from dataclasses import dataclass, field

from bot.core.diff import Diff
from bot.core.shown import BoardInfo, Entry
from bot.core.submission_info import SubmissionInfo
from bot.kernels import Analysis, Changes
from bot.render.missing import ShapeTimes


@dataclass(frozen=True)
class ComparedSide:
    """One of the two submissions."""

    submission: SubmissionInfo
    shapes: ShapeTimes = field(default_factory=ShapeTimes)  # on the comparison's GPU


@dataclass(frozen=True)
class CodeChange:
    """How the second file differs from the first, or why that is not shown."""

    diff: Diff | None = None
    changes: Changes | None = None
    why_missing: str = ""
    own: Analysis | None = None  # of the reader's side, where only the other is withheld


@dataclass(frozen=True)
class ClimbStep:
    """Where the second submission stands among its author's personal bests."""

    number: int  # step 1 leads from their first best to their second
    best_ids: tuple[int, ...]  # submission ids, the oldest first


@dataclass(frozen=True)
class Comparison:
    """/compare: what changed from `first` to `second`, in speed and in code."""

    first: ComparedSide
    second: ComparedSide
    gpu: str | None  # where their times are compared; None if they share no board
    shared_gpus: tuple[str, ...]  # those where both count first
    code: CodeChange
    step: ClimbStep | None = None  # only if it was opened as a step of a climb
    upload_limit: int | None = None  # bytes


@dataclass(frozen=True)
class Gain:
    """One step of a climb, from a personal best to the next."""

    step: int
    before: Entry
    after: Entry
    changes: Changes | None = None
    first_try: Entry | None = None  # a slower entry before it that already had what is new in its design

    @property
    def speed_up(self) -> float:
        return self.before.seconds / self.after.seconds


@dataclass(frozen=True)
class ClimbStory:
    """One person's way from their first time on a board to their best."""

    board: BoardInfo
    first: Entry
    best: Entry
    steps: int
    gains: tuple[Gain, ...]  # the few that are told, in the order they were made
    why_changes_missing: str = ""
