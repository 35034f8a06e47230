"""The one way to code, and to all that is derived from it: analyses, diffs, searches, tallies and per-shape times.

The database decides what may be shown, at each request. The gate notes what it has given out, and asks once more
before the reply is sent, so that no command has to remember to.
"""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from time import perf_counter
from typing import TypeVar

from bot.core.board import Board
from bot.core.errors import Busy, Mistake, Unavailable
from bot.core.model import NO_CODE, Attempt, Code, Problem, Submission
from bot.core.results import Results
from bot.core.shapes import Timing
from bot.core.snapshot import Snapshot
from bot.core.text import plain
from bot.kernels import Analysis, analyse
from bot.kernels.analysis import MOST_BYTES
from bot.kernels.fingerprints import fingerprint
from bot.render.missing import NO_SHAPES, ShapeTimes, lacks_code, source_lacks, why_withheld
from bot.render.numbers import stamp
from bot.services.container import Services
from bot.services.findings import CodeQuery, HitOrder, OpenBests, SearchHits, TagTally
from bot.services.lineage import Families, Lineage
from bot.services.worker import WorkerFailed

log = logging.getLogger(__name__)

T = TypeVar("T")

_RULING_SECONDS = 0.5  # how long the code rule's answer is taken to hold
_SHUT_MEANWHILE = "That code was shut while the reply was being made. Ask again to see when it opens."
_TIMES_SHUT_MEANWHILE = "Those per-shape times were shut while the reply was being made. Ask again to see why."


class CodeGate:
    """What one visit may have of code. A feature knows it as `visit.code`."""

    def __init__(self, services: Services, snapshot: Snapshot, reader_id: int, *, private: bool) -> None:
        self.snapshot = snapshot
        self._services = services
        self._reader_id = reader_id
        self._private = private
        # What the reply is made from, by code id and by run id, with the `perf_counter` at which the rule allowed it.
        self._open_code: dict[int, float] = {}
        self._timed_runs: dict[int, float] = {}
        self._has_shut_code = False
        self._counts_reads = True

    def read_for_publishing(self) -> None:
        """From now on gives only what anyone may see, and counts no reads. The command needs a cooldown of its own."""
        self._private = False
        self._counts_reads = False

    def may_be_open(self, problem: Problem) -> bool:
        """Whether this problem's code is worth asking for. Only the code rule can say that a file is open."""
        return self._services.feed.code_may_be_open(problem)

    def require_may_be_open(self, results: Results) -> None:
        """Gives the reason why a whole problem has no open code. What passes is still put to the code rule."""
        problem = results.problem
        if lacks_code([results]):
            raise Mistake(source_lacks(problem))
        if self.may_be_open(problem):
            return
        if problem.id in self._services.settings.withhold_code or problem.deadline is None:
            raise Mistake(f"The code of {plain(problem.name)} is withheld, with no date set for it to open.")
        raise Mistake(
            f"The code of {plain(problem.name)} opens after it ends, {stamp(problem.deadline)}. "
            "Until then, only an author can `/explain` their own, privately."
        )

    async def require_still_open(self) -> None:
        """Asks the rule again about all that was given out, since a deadline can move while a reply is being made."""
        code_ids = _ruled_long_ago(self._open_code)
        if code_ids and await self._services.feed.code_source.open_code(code_ids) != set(code_ids):
            raise Mistake(_SHUT_MEANWHILE)
        run_ids = _ruled_long_ago(self._timed_runs)
        if run_ids:
            timings = await self._read_timings(run_ids)
            if not all(timings.get(run_id) for run_id in run_ids):
                raise Mistake(_TIMES_SHUT_MEANWHILE)

    # Files.

    async def read(self, code_ids: Sequence[int]) -> dict[int, Code]:
        """The files that exist, by code id. One that this audience may not see has no content."""
        if self._counts_reads:
            self._services.code_reads.spend(self._reader_id)
        source = self._services.feed.code_source
        found = await source.code(code_ids, str(self._reader_id), private=self._private)
        _note(self._open_code, (code.id for code in found.values() if code.is_open), perf_counter())
        if not all(code.is_open for code in found.values()):
            self._has_shut_code = True
        return found

    async def of_submissions(self, submissions: Sequence[Submission]) -> dict[int, Code]:
        """The same by submission id. Having sent the same file as a rival must not show that they did."""
        code_ids = list({submission.code_id for submission in submissions} - {NO_CODE})
        by_code_id = await self.read(code_ids) if code_ids else {}
        found = {}
        for submission in submissions:
            code = by_code_id.get(submission.code_id)
            if code is None:
                continue
            if not code.is_open and submission.id not in code.submission_ids:
                code = replace(code, content=None, is_own=submission.person.id == str(self._reader_id))
            found[submission.id] = code
        return found

    # Work on files that were read through this gate.

    async def in_worker(self, job: Callable[[], T]) -> T:
        """Runs a job on code, such as a diff, away from the event loop."""
        try:
            return await self._services.worker.call(job, user_id=self._reader_id, is_secret=self._has_shut_code)
        except WorkerFailed as error:
            log.warning("Code could not be analysed or compared: %s", error)
            raise Mistake("The code could not be worked through. Try again in a moment.") from None

    async def on_upload(self, job: Callable[[], T]) -> T:
        """Runs a job on a file that the reader attached. It is shared with nobody, and nothing of it is kept."""
        try:
            return await self._services.worker.call(job, user_id=self._reader_id, is_secret=True)
        except WorkerFailed:
            log.warning("An attached file could not be worked through.")  # the reason might quote it
            raise Mistake("That file could not be worked through. Try again in a moment.") from None

    async def analysis_of(self, content: bytes) -> Analysis:
        """The kernels and techniques of a file."""
        if len(content) > MOST_BYTES:
            return await asyncio.to_thread(analyse, content)  # which only counts its lines, and states the limit
        # Shut code is remembered for its reader alone: a quick answer must not show that a rival has the same file.
        owner = self._reader_id if self._has_shut_code else None
        key = (owner, sha256(content).digest())
        analysis = self._services.analyses.get(key)
        if analysis is None:
            analysis = await self.in_worker(partial(analyse, content))
            self._services.analyses[key] = analysis
        return analysis

    async def analysis_if_any(self, code: Code | None) -> Analysis | None:
        """The same for a reply that can do without: a busy worker costs it its tags, and nothing else."""
        if code is None or not code.content:
            return None
        with suppress(Mistake), as_mistake():
            return await self.analysis_of(code.content)
        return None

    def forget_own_analyses(self) -> None:
        """Drops what is remembered of the reader's own shut code."""
        analyses = self._services.analyses
        for key in [key for key in analyses if key[0] == self._reader_id]:
            del analyses[key]

    # The index.

    async def search(
        self, boards: Sequence[Board], query: CodeQuery, *, within: float, order: HitOrder, page: int
    ) -> SearchHits:
        """One page of the open code on these boards that matches. `within` is times the best, or 0 for any."""
        asked_at = perf_counter()
        found = await self._services.index.search(self.snapshot, boards, query, within, order, page)
        _note(self._open_code, found.code_ids, asked_at)
        return found

    async def tally(self, board: Board, *, finals_only: bool = False) -> TagTally:
        """Who on this board uses which tags. With `finals_only`, it does not look for who used them first."""
        tally = await self._services.index.tally(self.snapshot, board, finals_only=finals_only)
        _note(self._open_code, tally.code_ids, perf_counter())
        return tally

    async def final_bests(self, boards: Sequence[Board]) -> OpenBests:
        """Every open final best on these boards, with its tags and its length. No file is read for it."""
        found = await self._services.index.final_bests(self.snapshot, boards)
        _note(self._open_code, found.code_ids, perf_counter())
        return found

    async def lineage(self, submission: Submission, content: bytes) -> Lineage:
        """The open entries of other people that share a submission's code. `content` is as this gate gave it."""
        # Never taken from the index: a quick answer must not show who else has sent the same file.
        file = await self.in_worker(partial(fingerprint, content[: MOST_BYTES + 1]))
        asked_at = perf_counter()
        found = await self._services.index.lineage(self.snapshot, submission, file)
        _note(self._open_code, found.code_ids, asked_at)
        return found

    async def families(self, board: Board) -> Families:
        """The groups of open final bests on this board that share most of their code."""
        asked_at = perf_counter()
        found = await self._services.index.families(self.snapshot, board)
        _note(self._open_code, found.code_ids, asked_at)
        return found

    # Per-shape times.

    async def timings(self, run_ids: Sequence[int]) -> dict[int, tuple[Timing, ...] | None]:
        """Per-shape times by run id, with None where this audience may not see them."""
        found = await self._read_timings(run_ids) if run_ids else {}
        _note(self._timed_runs, (run_id for run_id, timings in found.items() if timings), perf_counter())
        return found

    async def shape_times(self, attempts: Sequence[Attempt]) -> list[ShapeTimes]:
        """The same for a reply that can do without: each attempt's times, or the reason why there are none."""
        try:
            found = await self.timings([attempt.run_id for attempt in attempts if attempt.run_id])
        except Busy:
            return [ShapeTimes(why_missing="Too many are asking for per-shape times: try again soon")] * len(attempts)
        except Unavailable:
            return [ShapeTimes(why_missing="Per-shape times need the database, which is not answering")] * len(attempts)

        withheld = "While a problem runs, per-shape times are for their author's Discord account alone"
        if not self._private and any(attempt.person.id == str(self._reader_id) for attempt in attempts):
            withheld += ": you can see yours with `private:True`"
        times = []
        for attempt in attempts:
            timings = found.get(attempt.run_id, ())
            if timings:
                times.append(ShapeTimes(timings))
            else:
                times.append(ShapeTimes(why_missing=withheld if timings is None else NO_SHAPES))
        return times

    async def _read_timings(self, run_ids: Sequence[int]) -> dict[int, tuple[Timing, ...] | None]:
        private_to = str(self._reader_id) if self._private else None
        return await self._services.feed.source.timings(run_ids, private_to)


def contents(submissions: Sequence[Submission], found: Mapping[int, Code]) -> list[bytes]:
    """The bytes of each, from what `of_submissions` found, or a Mistake that says why one cannot be had."""
    shut = [each.id for each in submissions if each.id in found and found[each.id].content is None]
    if shut:
        # Someone else's first: `private:True` would not get the caller past that.
        first = min(shut, key=lambda submission_id: found[submission_id].is_own)
        raise Mistake(why_withheld(found[first], submission_id=first))
    files = []
    for submission in submissions:
        if submission.code_id == NO_CODE:
            raise Mistake(source_lacks(submission.problem))
        code = found.get(submission.id)
        if not code or not code.content:
            raise Mistake(f"This data has no code for submission {submission.id}.")
        files.append(code.content)
    return files


@contextmanager
def as_mistake() -> Iterator[None]:
    """For a part that a reply can do without: every way to fail becomes a reason to give."""
    try:
        yield
    except Busy:
        raise Mistake("Too many are being made. Try again in a moment.") from None
    except Unavailable:
        raise Mistake("It needs the database, which is not answering.") from None


def _note(allowed: dict[int, float], ids: Iterable[int], ruled_at: float) -> None:
    allowed.update(dict.fromkeys(ids, ruled_at))


def _ruled_long_ago(allowed: Mapping[int, float]) -> list[int]:
    now = perf_counter()
    return [id_ for id_, ruled_at in allowed.items() if now - ruled_at > _RULING_SECONDS]
