"""Copies the site, one request at a time. Of all the processes that share a store, one does this."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from datetime import timedelta

from bot.core.errors import EXPLAINED
from bot.db.leader import LeaderLock
from bot.db.pool import Connection, explained
from bot.db.state import SETTING
from bot.runtime.logs import Outage
from bot.sources.results_source import Cause
from bot.sources.site.client import SiteClient, SiteFailure
from bot.sources.site.histories import HistoryReader, ranking_alone
from bot.sources.site.schedule import CopyProgress, Pace, is_within
from bot.sources.site.store import SCHEMA, SECONDS, SiteStatus, SiteStore

log = logging.getLogger(__name__)

_LONGEST_SLEEP = 10  # seconds; a session that stays idle loses the lock
_READER = LeaderLock(
    "kernelrank.site", idle_seconds=90, settings={"statement_timeout": f"{SECONDS}s", "search_path": SCHEMA}
)


class _NoLongerPublic(Exception):
    """A problem left the public list while it was being read."""


async def poll(connection: Connection, url: str, pace: Pace, on_working: Callable[[], None]) -> None:
    """Waits for the lock, and reads the site for as long as the connection holds it.

    It never returns, so it calls `on_working` whenever the database has done all that was asked of it.
    """
    await _READER.take(connection, min(pace.pause.total_seconds(), _LONGEST_SLEEP), on_working)
    log.info("This process reads the site.")
    async with aclosing(_Poller(SiteStore(connection), url, pace)) as poller:
        await poller.run(on_working)


async def probe(connection: Connection, url: str, pace: Pace) -> None:
    """Reads the list of problems, unless another process is reading the site. Raises SiteFailure."""
    is_leader = await _READER.try_to_take(connection)
    store = SiteStore(connection)
    status = await store.status()
    if is_leader and min(status.not_before - status.now, status.wait).total_seconds() <= _LONGEST_SLEEP:
        async with aclosing(_Poller(store, url, pace)) as poller:
            await poller.read_list()
    elif status.failures:
        until = f"{status.not_before:%H:%M:%S}"
        raise SiteFailure("leaderboard-summaries", f"or another route failed, and is left alone until {until} UTC")


class _Poller:
    def __init__(self, store: SiteStore, url: str, pace: Pace) -> None:
        self._store = store
        self._pace = pace
        self._client = SiteClient(url, self._turn, pace.timeout)
        self._outage = Outage(log, "The site's %s Trying again, with back-off.")

    async def aclose(self) -> None:
        await self._client.aclose()

    async def run(self, on_working: Callable[[], None]) -> None:
        while True:
            try:
                await self._round()
            except SiteFailure as failure:
                self._outage.report(failure)
            on_working()

    async def read_list(self) -> None:
        await self._store.save_list(await self._client.public_problems(), self._pace.settling)

    async def _round(self) -> None:
        # Only when a request may be sent, so that what was asked about during a long wait still counts.
        status = await self._wait_with_a_fresh_list()
        due = self._pace.next_round(await self._store.progress(), status.now)
        for progress in due:
            try:
                with suppress(_NoLongerPublic), explained(SETTING):
                    await self._advance(progress)
            except Exception as error:
                cause = Cause.SITE if isinstance(error, SiteFailure) else Cause.of_own(error)
                # If this cannot be written either, the first error is the one that says why.
                with suppress(*EXPLAINED), explained(SETTING):
                    await self._store.note_failure(
                        progress.problem.id, self._pace.back_off(progress.failures + 2), cause
                    )
                raise
        if not due:
            await asyncio.sleep(min(self._pace.pause.total_seconds(), _LONGEST_SLEEP))

    async def _advance(self, progress: CopyProgress) -> None:
        problem = progress.problem
        store = self._store
        if not progress.has_pending_ranking:
            board = await self._client.leaderboard(problem.id)
            await store.save_ranking(problem.id, board)
            if board.gpu_types is not None and set(board.gpu_types) != set(problem.gpus):
                # Or the results on a GPU that was taken off the list would seem to have been withdrawn.
                await self.read_list()
                await self._require_public(problem.id)
        rankings = await store.pending(problem.id)
        if problem.is_loading and not progress.has_pending_ranking and any(rankings.values()):
            # Its histories wait until the other problems have a ranking too.
            await store.publish(problem.id, rankings, ranking_alone(problem.id, rankings, []), is_whole=False)
            return
        now = (await store.status()).now
        known = await store.known(problem, rankings)
        reader = HistoryReader(self._client, problem.id, rankings, known, progress.failures)
        every_change = not is_within(progress.histories_at, self._pace.slower_attempts, now)
        update = await reader.read(every_change=every_change)
        await store.publish(problem.id, rankings, update, is_whole=True)

    async def _wait_with_a_fresh_list(self) -> SiteStatus:
        """Only the list says what is public, so nothing else is asked for on the strength of an old one."""
        status = await self._wait()
        if is_within(status.listed_at, self._pace.listing, status.now):
            return status
        await self.read_list()
        return await self._wait()

    async def _wait(self) -> SiteStatus:
        while (status := await self._store.status()).now < status.not_before:
            left = status.not_before - status.now
            if left > status.wait:
                # The clock has been set back. How much of the wait had passed is unknown, so it starts again.
                await self._store.hold_off(status.wait)
            else:
                await asyncio.sleep(min(left.total_seconds(), _LONGEST_SLEEP))
        return status

    async def _require_public(self, problem_id: int) -> None:
        if all(each.problem.id != problem_id for each in await self._store.progress()):
            raise _NoLongerPublic

    @asynccontextmanager
    async def _turn(self, problem_id: int | None) -> AsyncIterator[None]:
        """The pauses are kept in the store, so that they outlast this process and bind the next."""
        status = await (self._wait() if problem_id is None else self._wait_with_a_fresh_list())
        if problem_id is not None:
            await self._require_public(problem_id)
        # If this process is killed, the site may still be working on its request.
        await self._store.hold_off(timedelta(seconds=self._pace.timeout) + self._pace.pause)
        try:
            yield
        except SiteFailure as failure:
            failures = status.failures + 1
            wait = max(self._pace.back_off(failures), timedelta(seconds=failure.retry_after))
            await self._store.hold_off(wait, failures)
            raise
        except asyncio.CancelledError:
            # Whatever state the database is in, it must not keep the process from stopping.
            with suppress(Exception):
                async with asyncio.timeout(1):
                    await self._store.hold_off(self._pace.pause)
            raise
        await self._store.hold_off(self._pace.pause, failures=0)
        self._outage.end()
