"""Fills the index in the background. What it has written says where to go on, so it can be killed at any moment."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from time import monotonic

import asyncpg

from bot.core.errors import Busy, SetupError, Unavailable
from bot.db.pool import connect
from bot.runtime.logs import Outage
from bot.runtime.loop import Loop
from bot.services.feed import ResultsFeed
from bot.services.index.files import file_id
from bot.services.index.jobs import RunJob, started_jobs
from bot.services.index.problems import IndexedProblem, ProblemsToIndex
from bot.services.index.store import SETTING, IndexWriter
from bot.sources.kernelbot.database import SourceDatabase

log = logging.getLogger(__name__)

POLLS_PER_AUDIT = 200
FILES_PER_READ, BYTES_PER_READ = 200, 16 << 20
_FILES_WORTH_TIDYING = 200
_IDS_PER_QUESTION = 5000


@dataclass
class _Backlog:
    """The code ids of one problem that are still to be read."""

    problem: IndexedProblem
    finals: list[int]
    others: list[int]


class IndexBuilder:
    """Keeps the index level with the results. Among several processes, one builds at a time."""

    def __init__(
        self,
        feed: ResultsFeed,
        problems: ProblemsToIndex,
        locate: Callable[[], Awaitable[str]],
        run_job: RunJob,
        poll_seconds: float,
    ) -> None:
        self._feed = feed
        self._problems = problems
        self._locate = locate
        self._run_job = run_job
        self._poll_seconds = poll_seconds
        self._url: str | None = None
        self._built: list[tuple[int, int]] | None = None  # the `_summary` of what is known to be complete
        self._next_audit = 0.0
        self._audited: set[int] = set()
        self._asked_at: dict[int, float] = {}  # by problem id
        self._untidy_files = 0
        self._needs_sweep = False
        self._has_retried = False
        self.outage = Outage(log, "The index of code is not being built. %s")
        self._loop = Loop(self._catch_up, self.outage, pause=poll_seconds, longest_back_off=poll_seconds * 20)

    def hurry(self, problems: Sequence[IndexedProblem]) -> None:
        """Builds these next, since somebody found them incomplete."""
        self._asked_at |= dict.fromkeys((problem.problem_id for problem in problems), monotonic())
        self._built = None
        self._loop.wake()

    async def run(self) -> None:
        await self._loop.run()

    def _wanted(self) -> list[IndexedProblem]:
        return self._problems.of(self._feed.current) if self._feed.current else []

    async def _catch_up(self) -> None:
        """Adds what is missing and drops what is no longer wanted, if it is this process's turn."""
        problems = self._wanted()
        source = self._feed.code_source
        source_id = self._problems.source_id
        # A problem that ends can open files that it shared with an earlier one.
        keys = {problem.key for problem in problems}
        is_audit = monotonic() >= self._next_audit or keys != self._audited
        if self._feed.current is None or (_summary(problems) == self._built and not is_audit):
            return
        # Locating it again restarts a private server that has died.
        if self._url is None or self.outage.error:
            self._url = await self._locate()
        async with connect(self._url, SETTING) as connection:
            writer = IndexWriter(connection)
            try:
                if await writer.take_turn():
                    if not self._has_retried:
                        await writer.forget_given_up()
                        self._has_retried = True
                    self._needs_sweep |= await writer.keep_problems(source_id, problems) or is_audit
                    backlogs = await self._plan(writer, source, problems, is_audit)
                    if is_audit:
                        self._next_audit = monotonic() + POLLS_PER_AUDIT * self._poll_seconds
                        self._audited = keys
                    await self._work_off(writer, source, problems, backlogs)
            except asyncpg.UndefinedTableError:
                raise Unavailable("It was deleted, and will be built again.") from None
            except asyncpg.ReadOnlySQLTransactionError:
                raise SetupError(f"The database in {SETTING} is read-only.") from None
            except Busy:
                pass  # people come first; the next poll goes on from here

    async def _plan(
        self, writer: IndexWriter, source: SourceDatabase, problems: Sequence[IndexedProblem], is_audit: bool
    ) -> list[_Backlog]:
        """What is still to be read, problem by problem.

        An audit also asks the code rule again, to drop what was shut and to fetch what has opened.
        """
        held = await writer.code_ids(problems, even_complete=is_audit)
        to_audit = [code_id for each in held.values() for code_id in each.code_ids] if is_audit else []
        is_open: set[int] = set()
        for start in range(0, len(to_audit), _IDS_PER_QUESTION):
            is_open |= await source.open_code(to_audit[start : start + _IDS_PER_QUESTION])
        backlogs = []
        for problem, each in held.items():
            missing = problem.code_ids - each.code_ids
            gone = each.code_ids - problem.code_ids
            await writer.set_complete(problem, not missing)
            if gone:
                await writer.forget_code(problem, gone)
                self._needs_sweep = True
            if is_audit:
                await writer.add_code(problem, dict.fromkeys(each.with_file - gone - is_open))
                missing |= (each.without_file - gone) & is_open
            if missing:
                finals = [code_id for code_id in problem.finals if code_id in missing]
                earlier = missing.difference(finals)
                others = [code_id for code_id in problem.by_climb() if code_id in earlier]
                backlogs.append(_Backlog(problem, finals, others))
        return backlogs

    async def _work_off(
        self, writer: IndexWriter, source: SourceDatabase, problems: Sequence[IndexedProblem], backlogs: list[_Backlog]
    ) -> None:
        """Reads the backlogs, the most urgent first. It stops early if what is wanted changes."""
        while backlogs:
            backlog = max(backlogs, key=self._urgency)
            queue = backlog.finals or backlog.others
            added = await self._add_some(writer, source, backlog.problem, queue[:FILES_PER_READ])
            del queue[:added]
            self.outage.end()
            if not backlog.finals and not backlog.others:
                await writer.set_complete(backlog.problem, True)
                backlogs.remove(backlog)
            if not queue and self._untidy_files >= _FILES_WORTH_TIDYING:
                await writer.tidy()
                self._untidy_files = 0
            if source is not self._feed.code_source or _summary(self._wanted()) != _summary(problems):
                self._loop.wake()
                return
        # Only now: a problem that was imported again has found its files by their hashes.
        if self._needs_sweep:
            await writer.sweep()
        self._built = _summary(problems)
        self._needs_sweep = False

    def _urgency(self, backlog: _Backlog) -> tuple[bool, float, int]:
        """Final bests lead, then the problem last asked about, then the newest."""
        return bool(backlog.finals), self._asked_at.get(backlog.problem.problem_id, 0), backlog.problem.problem_id

    async def _add_some(
        self, writer: IndexWriter, source: SourceDatabase, problem: IndexedProblem, code_ids: list[int]
    ) -> int:
        """Adds the first of these code ids, and returns how many."""
        started = monotonic()
        contents = await _read(source, code_ids)
        rested_at = monotonic() + (monotonic() - started)
        file_ids = {code_id: file_id(content) if content else None for code_id, content in contents.items()}
        files = {id_: contents[code_id] for code_id, id_ in file_ids.items() if id_ is not None}
        known = await writer.known_files(files)

        async with started_jobs(self._run_job, [files[id_] for id_ in files if id_ not in known]) as jobs:
            # The worker reads the next files while PostgreSQL stores the last.
            for job in jobs:
                await writer.keep_turn_until(job)
                await writer.add_files(job.result())
        await writer.add_code(problem, file_ids)
        self._untidy_files += len(files) - len(known)
        # The source gets at least as long a rest as its answer took.
        await asyncio.sleep(rested_at - monotonic())
        return len(contents)


async def _read(source: SourceDatabase, code_ids: list[int]) -> dict[int, bytes]:
    """The first of these files, empty where the public may not see one. The transaction ends before any analysis."""
    contents = dict.fromkeys(code_ids, b"")
    size = 0
    async with aclosing(source.stream_code(code_ids)) as stream:
        async for code in stream:
            contents[code.id] = code.content or b""
            size += len(contents[code.id])
            if size >= BYTES_PER_READ:
                return {code_id: contents[code_id] for code_id in code_ids[: code_ids.index(code.id) + 1]}
    return contents


def _summary(problems: Sequence[IndexedProblem]) -> list[tuple[int, int]]:
    """Changes whenever there is something to build."""
    return [(problem.key, problem.code_ids_hash) for problem in problems]
