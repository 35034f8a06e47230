"""What a source lacks or the code rule withholds, and where to get it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.core.competitions import competition_of
from bot.core.model import NO_CODE, Code, Problem
from bot.core.results import Results
from bot.core.shapes import Timing
from bot.render.numbers import stamp

NO_SHAPES = "This data has no per-shape times for it"


@dataclass(frozen=True)
class ShapeTimes:
    timings: Sequence[Timing] = ()
    why_missing: str = ""

    @classmethod
    def of(cls, given: Sequence[Timing] | str) -> "ShapeTimes":
        """From the form that `Side` and `submission_details` take."""
        return cls(why_missing=given) if isinstance(given, str) else cls(given)


def lacks_code(problems: Iterable[Results]) -> bool:
    """Whether these have submissions, and none has a code id."""
    code_ids = [results.submissions["code_id"] for results in problems if len(results.submissions)]
    return bool(code_ids) and all((each == NO_CODE).all() for each in code_ids)


def source_lacks(problem: Problem | None, *, shapes: bool = False) -> str:
    """One line, for a submission that has no code id."""
    lacks = ["code", *["per-shape times"] * shapes]
    lacks += ["failures"] if shapes and problem and not problem.coverage.has_every_run else []
    what = " or ".join(filter(None, (", ".join(lacks[:-1]), lacks[-1])))
    competition = problem and competition_of(problem.name)
    where = "gpumode.com shows code after a login, once the problem has ended"
    if problem is None or (competition and competition.file):
        where += f", or the bot's host can run `kernelrank import{f' {competition.alias}' if competition else ''}`"
    return f"This source gives no {what}: {where}."


def why_withheld(code: Code, *, submission_id: int | None = None) -> str:
    """Asked about as a submission, it does not give the code id away."""
    if code.opens_at:
        reason = f"opens after its competition ends, {stamp(code.opens_at)} ({stamp(code.opens_at, 'R')})"
    else:
        reason = "is withheld, with no date set for it to open"
    advice = (
        "It is yours, so you can see it with `private:True`."
        if code.is_own
        else "Only the Discord account that sent it can see it."
    )
    subject = f"Code id {code.id}" if submission_id is None else f"The code of submission {submission_id}"
    return f"{subject} {reason}. {advice}"


def over_upload_limit(what: str, size: int, limit: int) -> str:
    return f"The {what} is not attached: it has {size:,} bytes, and Discord allows {limit:,} here"
