"""What each command and control asks for. They stand together since features link to each other.

bot/core/request_ids.py has the rules for changing one.
"""

from dataclasses import dataclass

from bot.core.request_ids import Request as Request
from bot.core.request_ids import decode as decode


@dataclass(frozen=True)
class Top(Request):
    problem_id: int
    gpu: str
    all_submissions: bool = False
    at: int = 0  # microseconds since 1970; 0 is now
    around: str = ""
    page: int = 0  # 0 is the page with `around`, or else the first
    since: int = 0  # microseconds since 1970; 0 marks no moves
    group: bool = False  # that of the server where it is asked


@dataclass(frozen=True)
class Progress(Request):
    problem_id: int
    gpu: str
    person: str
    rivals: str = ""  # joined with commas
    page: int = 1
    since: int = 0  # seconds since 1970, since microseconds would not fit beside four rivals; 0 is the start


@dataclass(frozen=True)
class Records(Request):
    problem_id: int
    gpu: str
    page: int = 1
    since: int = 0  # seconds since 1970; 0 is the start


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
    submission_id: int = 0  # whose card it is shown on; 0 is the fastest that sent it
    gpu: str = ""


@dataclass(frozen=True)
class FindCode(Request):
    """A number that was typed: a code id, or else a submission id."""

    number: int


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


EVERY_PROBLEM = -1


@dataclass(frozen=True)
class ShowLine(Request):
    """A code file, opened at a kernel or at a match."""

    code_id: int
    line: int
    submission_id: int = 0  # as for ShowCode
    gpu: str = ""
    match: str = ""  # what was searched for


@dataclass(frozen=True)
class Explain(Request):
    submission_id: int
    gpu: str = ""
    page: int = 1
    part: str = ""  # of the explanation; empty is the first, or past page 1 the ideas


@dataclass(frozen=True)
class Story(Request):
    """The biggest gains of one person's climb."""

    problem_id: int
    gpu: str
    person: str


@dataclass(frozen=True)
class Techniques(Request):
    problem_id: int
    gpu: str


@dataclass(frozen=True)
class Spread(Request):
    """Who took up one tag on a board, and when."""

    problem_id: int
    gpu: str
    tag: str


@dataclass(frozen=True)
class Next(Request):
    """What whoever asks could try next."""

    problem_id: int
    gpu: str


@dataclass(frozen=True)
class IdeaExample(Request):
    """The place where an entry uses an idea."""

    submission_id: int
    gpu: str
    tag: str


@dataclass(frozen=True)
class Search(Request):
    query: str = ""
    problem_id: int = EVERY_PROBLEM
    gpu: str = ""  # every GPU
    within: float = 0  # times the best of its board; 0 is any time
    sort: str = "fastest"
    page: int = 1


@dataclass(frozen=True)
class ShowCodeOf(Request):
    """For a submission whose code id is not to be given away."""

    submission_id: int
    gpu: str = ""


@dataclass(frozen=True)
class Standings(Request):
    competition: str  # the `short_key` of its alias
    at: int = 0  # microseconds since 1970; 0 is each deadline, or now
    around: str = ""
    group: bool = False
    page: int = 0  # 0 is the page with `around`, or else the first
    first_board: int = 0  # only in older messages, whose button for more boards now shows them all
    view: str = ""  # "boards" or "method"; by default the totals


@dataclass(frozen=True)
class Recap(Request):
    competition: str = ""  # the `short_key` of its alias; empty for a problem
    problem_id: int = 0
    group: bool = False


@dataclass(frozen=True)
class ShowShapes(Request):
    problem_id: int
    gpu: str
    person: str = ""  # by default, whoever asks
    page: int = 1
    to_limit: bool = False  # the speed of light in the table, in place of the fastest times


@dataclass(frozen=True)
class Submissions(Request):
    person: str
    problem_id: int = 0  # 0 is all of them
    page: int = 1


@dataclass(frozen=True)
class GroupList(Request):
    page: int = 1


@dataclass(frozen=True)
class ShowMyData(Request):
    needs_results = False


@dataclass(frozen=True)
class AskToDeleteMyData(Request):
    needs_results = False


@dataclass(frozen=True)
class DeleteMyData(Request):
    needs_results = False

    confirmed_by: int  # who was asked. The press counts only if it is theirs


@dataclass(frozen=True)
class Help(Request):
    needs_results = False

    page: str = ""  # the name of a topic or another page, in lower case; by default the first page
