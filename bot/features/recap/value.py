"""What a recap tells. It is meant to be published, so it holds only what anyone may see, whoever asks."""

from dataclasses import dataclass
from datetime import datetime

from bot.core.competitions import WriteUp
from bot.core.model import Origin, Person
from bot.core.requests import Recap
from bot.core.shown import BoardInfo, Entry, RankedEntry
from bot.features.compare.value import ClimbStory
from bot.features.records.value import LongestLead
from bot.features.standings.value import StandingsPage
from bot.render.reply import File
from bot.services.ideas import Separation
from bot.services.lineage import Families

FAST = 1.25  # times the board's best: what counts as a fast kernel


@dataclass(frozen=True)
class RecordHistory:
    """How a board's record fell until entries closed."""

    first: Entry
    count: int
    holder_count: int
    lead_changes: tuple[Entry, ...]  # each entry that took first place from someone else, the oldest first
    longest: LongestLead | None
    picture: File | None = None


@dataclass(frozen=True)
class KernelOutline:
    """One open file, in brief."""

    entry: Entry
    line_count: int
    toolchains: tuple[str, ...]
    ideas: tuple[str, ...]


@dataclass(frozen=True)
class IdeaSpread:
    """How many people took up an idea, and how soon."""

    tag: str
    first: Entry
    people: int
    within_a_week: int  # of the first, who is counted too


@dataclass(frozen=True)
class CodeFindings:
    """What the index knows of a board. Like /techniques, it covers everyone, and late entries too."""

    separation: Separation
    spreads: tuple[IdeaSpread, ...]
    picture: File | None  # of how the first of them spread
    families: Families
    shortest: KernelOutline | None


@dataclass(frozen=True)
class BoardRecap:
    """One board until entries closed, among the group if there is one."""

    board: BoardInfo
    is_decided: bool
    ranked: int  # how many people
    entries: int
    late_entries: int
    places: tuple[RankedEntry, ...]  # the first few
    firsts: tuple[Person, ...]  # more than one on a tie
    unusual_lead: float | None
    late_leader: Entry | None  # the entry that has beaten the winner since
    records: RecordHistory | None  # None while the history is loading
    climb: ClimbStory | None = None  # of the first of `firsts`, if they ever improved
    best_kernel: KernelOutline | None = None
    findings: CodeFindings | None = None


@dataclass(frozen=True)
class Improver:
    """A member's largest speed-up on one board, from their first entry to their best."""

    board: BoardInfo
    first: Entry
    best: Entry

    @property
    def speed_up(self) -> float:
        return self.first.seconds / self.best.seconds


@dataclass(frozen=True)
class Totals:
    """Over all the boards, without late entries."""

    people: int
    entries: int
    late_entries: int
    submissions: int | None  # anything sent to the problems, at any time; None for a group


@dataclass(frozen=True)
class WholeRecap:
    """A competition or a problem, from its first entry until entries closed, or so far."""

    request: Recap
    name: str
    made_at: datetime
    is_running: bool
    totals: Totals
    standings: StandingsPage | None  # None for a problem
    boards: tuple[BoardRecap, ...]  # those with an entry in time
    improvers: tuple[Improver, ...]  # only for a group
    write_ups: tuple[WriteUp, ...]
    omissions: tuple[str, ...]  # what is left out, and why
    origins: tuple[Origin, ...]
    data_notes: tuple[str, ...]  # the small print on the data, as plain text

    @property
    def is_decided(self) -> bool:
        return not self.is_running and all(each.is_decided for each in self.boards)
