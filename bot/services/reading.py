"""Reading code and per-shape times for one visit. The database decides what may be shown, at each request."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from hashlib import sha256
from typing import TypeVar

from bot.core.errors import Busy, Mistake, Unavailable
from bot.core.model import NO_CODE, Attempt, Code, Submission, short_key
from bot.kernels import Analysis, analyse
from bot.kernels.analysis import MOST_BYTES
from bot.render.missing import NO_SHAPES, ShapeTimes, source_lacks, why_withheld
from bot.services.visit import Visit
from bot.services.worker import WorkerFailed

log = logging.getLogger(__name__)

T = TypeVar("T")


@contextmanager
def as_mistake() -> Iterator[None]:
    """For a part that a reply can do without: every way to fail becomes a reason to give."""
    try:
        yield
    except Busy:
        raise Mistake("Too many are being made. Try again in a moment.") from None
    except Unavailable:
        raise Mistake("It needs the database, which is not answering.") from None


async def in_worker(visit: Visit, job: Callable[[], T]) -> T:
    try:
        return await visit.services.worker.call(job, user_id=visit.user_id, is_secret=bool(visit.shut_code))
    except WorkerFailed as error:
        log.warning("Code could not be analysed or compared: %s", error)
        raise Mistake("The code could not be worked through. Try again in a moment.") from None


async def read_code(visit: Visit, code_ids: Sequence[int]) -> dict[int, Code]:
    visit.services.code_reads.spend(visit.user_id)
    found = await visit.code_source.code(code_ids, str(visit.user_id), private=visit.private)
    visit.rely_on_open(code.id for code in found.values() if code.is_open)
    visit.shut_code.update(code.id for code in found.values() if not code.is_open)
    return found


async def code_of(visit: Visit, submissions: Sequence[Submission]) -> dict[int, Code]:
    """By submission id. Having sent the same file as a rival must not show that they did."""
    code_ids = list({submission.code_id for submission in submissions} - {NO_CODE})
    found = await read_code(visit, code_ids) if code_ids else {}
    return {
        each.id: code
        if code.is_open or each.id in code.submission_ids
        else replace(code, content=None, is_own=each.person.id == str(visit.user_id))
        for each in submissions
        if (code := found.get(each.code_id))
    }


def contents(submissions: Sequence[Submission], found: dict[int, Code]) -> list[bytes]:
    """The code of each, or a Mistake that says why one cannot be had."""
    codes = [found.get(submission.id) for submission in submissions]
    if shut := [each.id for each, code in zip(submissions, codes, strict=True) if code and code.content is None]:
        # Someone else's first: `private:True` would not get the caller past that.
        first = min(shut, key=lambda id_: found[id_].is_own)
        raise Mistake(why_withheld(found[first], submission_id=first))
    for submission, code in zip(submissions, codes, strict=True):
        if submission.code_id == NO_CODE:
            raise Mistake(source_lacks(submission.problem))
        if not code or not code.content:
            raise Mistake(f"This data has no code for submission {submission.id}.")
    return [code.content for code in codes if code and code.content]


async def analysis_of(visit: Visit, content: bytes) -> Analysis:
    if len(content) > MOST_BYTES:
        return await asyncio.to_thread(analyse, content)  # which only counts its lines, and states the limit
    # A quick answer must not show that a rival has the same file.
    known, key = visit.services.analyses, (visit.user_id if visit.shut_code else None, sha256(content).digest())
    if (analysis := known.get(key)) is None:
        analysis = known[key] = await in_worker(visit, partial(analyse, content))
    return analysis


def attempt_on(submission: Submission, gpu_key: str) -> Attempt | None:
    """The one on that GPU, or else one that counts."""
    return min(submission.attempts, key=lambda each: (short_key(each.gpu) != gpu_key, not each.counts), default=None)


async def shape_times(visit: Visit, attempts: Sequence[Attempt]) -> list[ShapeTimes]:
    run_ids = [attempt.run_id for attempt in attempts if attempt.run_id]
    try:
        found = await visit.source.timings(run_ids, str(visit.user_id) if visit.private else None) if run_ids else {}
    except Busy:
        return [ShapeTimes(why_missing="Too many are asking for per-shape times: try again soon")] * len(attempts)
    except Unavailable:
        return [ShapeTimes(why_missing="Per-shape times need the database, which is not answering")] * len(attempts)

    withheld = "While a problem runs, per-shape times are for their author's Discord account alone"
    if not visit.private and any(attempt.person.id == str(visit.user_id) for attempt in attempts):
        withheld += ": you can see yours with `private:True`"
    timings = (found.get(attempt.run_id, ()) for attempt in attempts)
    return [ShapeTimes(each or (), "" if each else withheld if each is None else NO_SHAPES) for each in timings]
