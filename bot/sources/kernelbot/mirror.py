"""Keeps submissions and runs in memory, equal to the database's, at almost no cost to it.

No index finds a submission's secret runs, so any ranking query scans every run. The mirror reads them once
and after that only by primary key.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime, timedelta
from enum import IntEnum
from time import monotonic

import asyncpg
import numpy as np

from bot.core.closing import with_closing_times
from bot.core.competitions import Competition, competitions
from bot.core.model import EPOCH, Origin, Person, Problem
from bot.core.rows import FIRST_MODES, RUN, SUBMISSION, Job, Names, Rows, between
from bot.core.snapshot import Snapshot
from bot.sources.kernelbot.database import SourceDatabase
from bot.sources.kernelbot.packed import Numbering, unpack_runs, unpack_submissions
from bot.sources.kernelbot.table import BLOCK, Checksums, MirroredTable, differing_ranges
from bot.sources.kernelbot.uses import CodeUses

# Ids become visible out of order, and `done` is set late, so each poll reads this many known rows again.
OVERLAP = 500
# The places on each board whose deletion or disqualification is noticed by a poll, not only by an audit.
GUARDED_PLACES = 21
_IDS_PER_QUERY = 150_000
_SCAN_SECONDS = 60


class Depth(IntEnum):
    """How much a sync reads."""

    POLL = 0  # the newest rows, and a checksum of the leaders
    AUDIT = 1  # also names, and a checksum of everything
    RELOAD = 2  # every row


class Mirror:
    """A copy of one database's results, which `sync` brings up to date."""

    def __init__(self, source: SourceDatabase, known: Sequence[Competition] | None = None) -> None:
        """`known` say when entries closed. By default they are the packaged competitions."""
        self._source = source
        self._competitions = known or competitions()
        self._submissions = MirroredTable(SUBMISSION, "checksum")
        self._runs = MirroredTable(RUN, "id")
        self._people = Numbering()
        self._gpus = Numbering()
        self._modes = Numbering(FIRST_MODES)
        self._named: dict[str, Person] = {}
        self._problems: list[Problem] = []
        self._live_jobs: list[int] = []
        self._changed: set[int] = set()  # problems, since the last snapshot
        self._pulse: asyncpg.Record | None = None
        self._clock = (EPOCH, monotonic())
        self._owed = Depth.RELOAD  # how deep the next read must go
        self._run_edits = 0
        self.snapshot: Snapshot | None = None
        self.complete_to = EPOCH  # all that was committed before this is in the snapshot

    def now(self) -> datetime:
        """The database's clock, which is the one deadlines are judged by."""
        told, when = self._clock
        return told + timedelta(seconds=monotonic() - when)

    async def sync(self, depth: Depth = Depth.POLL) -> None:
        """Publishes a new snapshot if anything changed. Work that a failure cuts short is done by the next call."""
        self._owed = max(self._owed, depth)
        pulse = await self._take_pulse()
        # At audits only, or a long backfill upstream would keep the mirror reloading.
        if depth is Depth.AUDIT and pulse["run_edits"] != self._run_edits:
            self._owed = Depth.RELOAD
        started = pulse["now"]
        while True:
            await self._read(pulse)
            self._owed = Depth.POLL
            # An import rewrites a problem in one transaction. Never publish part of that.
            if self._changed:
                pulse = await self._take_pulse()
            if self._owed is Depth.POLL:
                break
        names = Names(tuple(map(self._named.__getitem__, self._people)), tuple(self._gpus), tuple(self._modes))
        self.snapshot = await asyncio.to_thread(
            (self.snapshot or Snapshot()).updated,
            self._problems,
            self._submissions.rows,
            self._runs.rows,
            names,
            self._changed,
        )
        # Only KernelBot never puts other code under an id that it has used. An import or the demo may.
        if any(problem.origin is not Origin.LIVE for problem in self._problems):
            self._source.code_uses = None
        elif self._changed or self._source.code_uses is None:
            self._source.code_uses = await asyncio.to_thread(CodeUses.of, self._submissions.rows)
        self._changed = set()
        self.complete_to = started

    async def _take_pulse(self) -> asyncpg.Record:
        """Reads the clock, the last ids, and enough to tell whether the problems have changed."""
        (pulse,) = await self._source.fetch("pulse")
        self._clock = (pulse["now"], monotonic())
        if self._pulse and pulse["problems"] != self._pulse["problems"]:
            self._owed = max(self._owed, Depth.AUDIT)
        self._pulse = pulse
        return pulse

    async def _read(self, pulse: asyncpg.Record) -> None:
        if self._owed >= Depth.AUDIT:
            await self._read_problems()
            # Before the rows, so that a job which ends meanwhile is never seen as neither live nor done.
            await self._read_live_jobs()
        if self._owed is Depth.RELOAD:
            self._run_edits = pulse["run_edits"]
        await self._read_up_to(pulse["last_submission"], self._submissions, self._read_submissions)
        if self._changed:
            # A job may have ended since the pulse, and must not be seen as done without its last runs.
            (pulse,) = await self._source.fetch("pulse")
        await self._read_up_to(pulse["last_run"], self._runs, self._read_runs)
        if self._owed is Depth.POLL and await self._leaders_changed():
            self._owed = Depth.AUDIT
        if self._owed is Depth.AUDIT:
            await self._repair(self._submissions, self._read_submissions, "submission_checksums", None)
            await self._repair(self._runs, self._read_runs, "run_checksums")
        await self._read_names([id_ for id_ in self._people if self._owed >= Depth.AUDIT or id_ not in self._named])

    async def _read_up_to(
        self, last_id: int, table: MirroredTable, read: Callable[[int, int], Awaitable[None]]
    ) -> None:
        low = 0 if self._owed is Depth.RELOAD else max(min(table.last_id, last_id) - OVERLAP, 0)
        high = max(table.last_id, last_id)
        # Rows that are already here are compared a part at a time, not held twice.
        parts = _parts(low, high) if len(table.rows) else [(low, high)]
        for part in parts:
            await read(*part)

    async def _read_problems(self) -> None:
        revisions = {problem.id: problem.revision for problem in self._problems}
        problems = [_to_problem(row) for row in await self._source.fetch("problems")]
        self._problems = with_closing_times(problems, self._competitions)
        # An import may have changed what no checksum covers.
        if any(revisions.get(problem.id, problem.revision) != problem.revision for problem in self._problems):
            self._owed = Depth.RELOAD

    async def _read_live_jobs(self) -> None:
        (has_heartbeats,) = await self._source.fetch("has_heartbeats")
        rows = await self._source.fetch("live_jobs", seconds=_SCAN_SECONDS) if has_heartbeats[0] else []
        live = [row["submission_id"] for row in rows]
        flipped = set(live) ^ set(self._live_jobs)
        self._live_jobs = live
        if flipped:
            low, high = min(flipped), max(flipped)
            known = self._submissions.rows
            await self._keep_submissions(low, high, known[between(known, low, high)].copy())

    async def _read_submissions(self, low: int, high: int) -> None:
        rows = await self._read_range("submissions", low, high, lambda sent: unpack_submissions(sent, self._people))
        await self._keep_submissions(low, high, rows)

    async def _keep_submissions(self, low: int, high: int, rows: Rows) -> None:
        job = rows["job"]
        job[job == Job.LIVE] = Job.OTHER
        job[(job == Job.OTHER) & np.isin(rows["id"], self._live_jobs)] = Job.LIVE
        changed = await asyncio.to_thread(self._submissions.replace, low, high, rows)
        self._changed.update(np.unique(changed["problem_id"]).tolist())

    async def _read_runs(self, low: int, high: int) -> None:
        rows = await self._read_range("runs", low, high, lambda sent: unpack_runs(sent, self._gpus, self._modes))
        changed = await asyncio.to_thread(self._runs.replace, low, high, rows)
        # A run whose submission has not been read yet takes effect when that arrives.
        self._changed.update(await asyncio.to_thread(self._problems_of, changed))

    def _problems_of(self, runs: Rows) -> list[int]:
        submissions = self._submissions.with_ids(runs["submission_id"])
        return [int(problem_id) for problem_id in np.unique(submissions["problem_id"])]

    async def _read_range(
        self, query: str, low: int, high: int, unpack: Callable[[list[asyncpg.Record]], Rows]
    ) -> Rows:
        seconds = _SCAN_SECONDS if high - low > BLOCK else 5

        async def read_part(first: int, last: int) -> Rows:
            return unpack(await self._source.fetch(query, first, last, seconds=seconds))

        reads = [asyncio.create_task(read_part(*part)) for part in _parts(low, high)]
        try:
            parts = await asyncio.gather(*reads)
        finally:
            for read in reads:
                read.cancel()
        return np.concatenate(parts, dtype=parts[0].dtype)

    async def _leaders_changed(self) -> bool:
        boards = self.snapshot.boards() if self.snapshot else ()
        ids = [id_ for board in boards for id_ in board.ranking().submission_ids(GUARDED_PLACES)]
        theirs = _to_checksums(await self._source.fetch("submission_checksums", BLOCK, ids))
        return theirs != self._submissions.checksums(ids)

    async def _repair(
        self, table: MirroredTable, read: Callable[[int, int], Awaitable[None]], query: str, *args: object
    ) -> None:
        """Reads again each block of rows whose checksum is not the database's."""
        theirs = _to_checksums(await self._source.fetch(query, BLOCK, *args, seconds=_SCAN_SECONDS))
        for low, high in differing_ranges(await asyncio.to_thread(table.checksums), theirs):
            await read(low, high)

    async def _read_names(self, user_ids: list[str]) -> None:
        if not user_ids:
            return
        names = {row["id"]: row["name"] for row in await self._source.fetch("people", user_ids)}
        for user_id in user_ids:
            person = Person(user_id, names.get(user_id, ""))
            # An unchanged person stays the same object, which makes comparing snapshots quick.
            if self._named.get(user_id) != person:
                self._named[user_id] = person


def _parts(low: int, high: int) -> list[tuple[int, int]]:
    """Ranges for short queries, which hold back neither a replica nor vacuum."""
    step = max(_IDS_PER_QUERY, (high - low) // 256)
    return [(first, min(first + step - 1, high)) for first in range(low, high + 1, step)]


def _to_checksums(rows: list[asyncpg.Record]) -> Checksums:
    return {row["block"]: (row["rows"], row["total"]) for row in rows}


def _to_problem(row: asyncpg.Record) -> Problem:
    return Problem(
        id=row["id"],
        name=row["name"],
        deadline=row["deadline"],
        gpus=tuple(row["gpus"]),
        description=row["description"],
        ranking_by=row["ranking_by"],
        shapes=tuple(row["shapes"]),
        has_reference=row["has_reference"],
        templates=tuple(row["templates"]),
        origin=Origin(row["origin"]) if row["origin"] in tuple(Origin) else Origin.LIVE,
        revision=row["revision"] or "",
        is_generated=row["origin"] == Origin.DEMO or row["generated"] == "true",
        is_loading=row["loading"] == "true",
        is_settling=row["settling"] == "true",
    )
