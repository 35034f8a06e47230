"""Fills the index in the background. What it has written says where to go on, so it can be killed at any moment."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial
from time import monotonic

import asyncpg

from bot.core.errors import Busy, SetupError, Unavailable
from bot.db.pool import connect
from bot.runtime.logs import Outage
from bot.runtime.loop import Loop
from bot.services.feed import ResultsFeed
from bot.services.index.entry import Entry, file_id, make_entries, text_only_entry
from bot.services.index.scope import Scope, Scopes
from bot.services.index.store import SETTING, Writer
from bot.sources.kernelbot.database import SourceDatabase

log = logging.getLogger(__name__)

POLLS_PER_AUDIT = 200
FILES_PER_READ, BYTES_PER_READ = 200, 16 << 20
_FILES_PER_JOB, _BYTES_PER_JOB = 32, 400_000
_FILES_WORTH_TIDYING = 200
_IDS_PER_QUESTION = 5000

# Runs a job in the worker process. None: the job killed it, or hung.
RunJob = Callable[[Callable[[], list[Entry]]], Awaitable[list[Entry] | None]]


@dataclass
class _Backlog:
    scope: Scope
    finals: list[int]
    others: list[int]


class Builder:
    def __init__(
        self,
        feed: ResultsFeed,
        scopes: Scopes,
        locate: Callable[[], Awaitable[str]],
        run_job: RunJob,
        poll_seconds: float,
    ) -> None:
        self._feed, self._scopes, self._locate, self._run_job = feed, scopes, locate, run_job
        self._poll_seconds = poll_seconds
        self._url: str | None = None
        self._built: list[tuple[int, int]] | None = None
        self._next_audit = 0.0
        self._audited: set[int] = set()
        self._asked_at: dict[int, float] = {}  # by problem id
        self._untidy_files = 0
        self._needs_sweep = False
        self.outage = Outage(log, "The index of code is not being built. %s")
        self._loop = Loop(self._catch_up, self.outage, pause=poll_seconds, longest_back_off=poll_seconds * 20)

    def hurry(self, scopes: Sequence[Scope]) -> None:
        """Somebody found these incomplete."""
        self._asked_at |= dict.fromkeys((scope.problem_id for scope in scopes), monotonic())
        self._built = None
        self._loop.wake()

    async def run(self) -> None:
        await self._loop.run()

    def _wanted(self) -> list[Scope]:
        return self._scopes.of(self._feed.current) if self._feed.current else []

    async def _catch_up(self) -> None:
        scopes, source, source_id = self._wanted(), self._feed.code_source, self._scopes.source_id
        # A problem that ends can open files that it shared with an earlier one.
        scope_ids = {scope.id for scope in scopes}
        is_audit = monotonic() >= self._next_audit or scope_ids != self._audited
        if self._feed.current is None or (_summary(scopes) == self._built and not is_audit):
            return
        # Locating it again restarts a private server that has died.
        if self._url is None or self.outage.error:
            self._url = await self._locate()
        async with connect(self._url, SETTING) as connection:
            writer = Writer(connection)
            try:
                if await writer.take_turn():
                    self._needs_sweep |= await writer.keep_scopes(source_id, scopes) or is_audit
                    backlogs = await self._plan(writer, source, scopes, is_audit)
                    if is_audit:
                        self._next_audit = monotonic() + POLLS_PER_AUDIT * self._poll_seconds
                        self._audited = scope_ids
                    await self._work_off(writer, source, scopes, backlogs)
            except asyncpg.UndefinedTableError:
                raise Unavailable("It was deleted, and will be built again.") from None
            except asyncpg.ReadOnlySQLTransactionError:
                raise SetupError(f"The database in {SETTING} is read-only.") from None
            except Busy:
                pass  # people come first; the next poll goes on from here

    async def _plan(
        self, writer: Writer, source: SourceDatabase, scopes: Sequence[Scope], is_audit: bool
    ) -> list[_Backlog]:
        """An audit also asks the code rule again, to drop what was shut and to fetch what has opened."""
        held = await writer.held(scopes, even_complete=is_audit)
        to_audit = [code_id for each in held.values() for code_id in each.code_ids] if is_audit else []
        is_open: set[int] = set()
        for start in range(0, len(to_audit), _IDS_PER_QUESTION):
            is_open |= await source.open_code(to_audit[start : start + _IDS_PER_QUESTION])
        backlogs = []
        for scope, each in held.items():
            missing, gone = scope.code_ids - each.code_ids, each.code_ids - scope.code_ids
            await writer.set_complete(scope, not missing)
            if gone:
                await writer.forget_code(scope, gone)
                self._needs_sweep = True
            if is_audit:
                await writer.add_code(scope, dict.fromkeys(each.with_file - gone - is_open))
                missing |= (each.without_file - gone) & is_open
            if missing:
                finals = [code_id for code_id in scope.finals if code_id in missing]
                backlogs.append(_Backlog(scope, finals, sorted(missing.difference(finals), reverse=True)))
        return backlogs

    async def _work_off(
        self, writer: Writer, source: SourceDatabase, scopes: Sequence[Scope], backlogs: list[_Backlog]
    ) -> None:
        while backlogs:
            backlog = max(backlogs, key=self._urgency)
            queue = backlog.finals or backlog.others
            del queue[: await self._add_some(writer, source, backlog.scope, queue[:FILES_PER_READ])]
            self.outage.end()
            if not backlog.finals and not backlog.others:
                await writer.set_complete(backlog.scope, True)
                backlogs.remove(backlog)
            if not queue and self._untidy_files >= _FILES_WORTH_TIDYING:
                await writer.tidy()
                self._untidy_files = 0
            if source is not self._feed.code_source or _summary(self._wanted()) != _summary(scopes):
                self._loop.wake()
                return
        # Only now: a problem that was imported again has found its files by their hashes.
        if self._needs_sweep:
            await writer.sweep()
        self._built, self._needs_sweep = _summary(scopes), False

    def _urgency(self, backlog: _Backlog) -> tuple[bool, float, int]:
        return bool(backlog.finals), self._asked_at.get(backlog.scope.problem_id, 0), backlog.scope.problem_id

    async def _add_some(self, writer: Writer, source: SourceDatabase, scope: Scope, code_ids: list[int]) -> int:
        """Adds the first of these code ids, and returns how many."""
        started = monotonic()
        contents = await _read(source, code_ids)
        rested_at = monotonic() + (monotonic() - started)
        file_ids = {code_id: file_id(content) if content else None for code_id, content in contents.items()}
        files = {id_: contents[code_id] for code_id, id_ in file_ids.items() if id_ is not None}
        known = await writer.known_files(files)

        entries: list[Entry] = []
        for job in _jobs([content for id_, content in files.items() if id_ not in known]):
            # The worker reads the next files while PostgreSQL stores the last.
            analysing = asyncio.create_task(self._analyse(job))
            try:
                await writer.add_files(entries)
                entries = await analysing
            finally:
                analysing.cancel()
                await asyncio.gather(analysing, return_exceptions=True)
        await writer.add_files(entries)
        await writer.add_code(scope, file_ids)
        self._untidy_files += len(files) - len(known)
        # The source gets at least as long a rest as its answer took.
        await asyncio.sleep(rested_at - monotonic())
        return len(contents)

    async def _analyse(self, files: Sequence[bytes]) -> list[Entry]:
        if (entries := await self._run_job(partial(make_entries, files))) is not None:
            return entries
        # One file must not stop the index, nor cost the others their tags.
        entries = []
        for content in files:
            alone = await self._run_job(partial(make_entries, [content]))
            entries += alone or [await asyncio.to_thread(text_only_entry, content)]
        return entries


async def _read(source: SourceDatabase, code_ids: list[int]) -> dict[int, bytes]:
    """The first of these files, empty where the public may not see one. The transaction ends before any analysis."""
    contents, size = dict.fromkeys(code_ids, b""), 0
    async with aclosing(source.stream_code(code_ids)) as stream:
        async for code in stream:
            contents[code.id] = code.content or b""
            if (size := size + len(contents[code.id])) >= BYTES_PER_READ:
                return {code_id: contents[code_id] for code_id in code_ids[: code_ids.index(code.id) + 1]}
    return contents


def _jobs(files: Sequence[bytes]) -> Iterator[Sequence[bytes]]:
    start = size = 0
    for end, content in enumerate(files, 1):
        size += len(content)
        if size >= _BYTES_PER_JOB or end - start == _FILES_PER_JOB or end == len(files):
            yield files[start:end]
            start, size = end, 0


def _summary(scopes: Sequence[Scope]) -> list[tuple[int, int]]:
    return [(scope.id, scope.contents) for scope in scopes]
