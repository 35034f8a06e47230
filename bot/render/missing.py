"""What a source lacks or the code rule withholds, and where to get it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.core.competitions import competition_of
from bot.core.model import NO_CODE, Code, Problem
from bot.core.results import Results
from bot.core.shapes import Timing
from bot.core.text import some_of
from bot.render.numbers import stamp

NO_SHAPES = "This data has no per-shape times for it"


@dataclass(frozen=True)
class ShapeTimes:
    """One run's per-shape times, or the reason why there are none."""

    timings: Sequence[Timing] = ()
    why_missing: str = ""


def lacks_code(problems: Iterable[Results]) -> bool:
    """Whether these have submissions, and none has a code id."""
    code_ids = [results.submissions["code_id"] for results in problems if len(results.submissions)]
    return bool(code_ids) and all((each == NO_CODE).all() for each in code_ids)


def source_lacks(problem: Problem | None, *, shapes: bool = False) -> str:
    """Says that the source gives no code, and where else to get it. With `shapes`, it lacks those times too."""
    lacks = ["code"]
    if shapes:
        lacks.append("per-shape times")
        if problem and not problem.coverage.has_every_run:
            lacks.append("failures")
    what = some_of(lacks, len(lacks), before_last=" or ")

    where = "gpumode.com shows code after a login, once the problem has ended"
    competition = competition_of(problem.name) if problem else None
    if problem is None:
        where += ", or the bot's host can run `kernelrank import`"
    elif competition and competition.file:
        where += f", or the bot's host can run `kernelrank import {competition.alias}`"
    return f"This source gives no {what}: {where}."


def why_withheld(code: Code, *, submission_id: int | None = None) -> str:
    """Says when a file opens, and who can see it until then. Given `submission_id`, it keeps the code id secret."""
    if code.opens_at:
        reason = f"opens after its competition ends, {stamp(code.opens_at)} ({stamp(code.opens_at, 'R')})"
    else:
        reason = "is withheld, with no date set for it to open"
    if code.is_own:
        advice = "It is yours, so you can see it with `private:True`."
    else:
        advice = "Only the Discord account that sent it can see it."
    subject = f"Code id {code.id}" if submission_id is None else f"The code of submission {submission_id}"
    return f"{subject} {reason}. {advice}"


def over_upload_limit(what: str, size: int, limit: int | None) -> str:
    """Says why a file is not attached. Empty if it fits."""
    if limit is None or size <= limit:
        return ""
    return f"The {what} is not attached: it has {size:,} bytes, and Discord allows {limit:,} here"
