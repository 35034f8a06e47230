"""Copies the site, one request at a time. Of all the processes that share a store, one does this."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from datetime import timedelta

from bot.db.leader import LeaderLock
from bot.db.pool import Connection
from bot.runtime.logs import Outage
from bot.sources.site.client import SiteClient, SiteFailure
from bot.sources.site.histories import HistoryReader, ranking_alone
from bot.sources.site.schedule import CopyProgress, Pace
from bot.sources.site.store import SCHEMA, SECONDS, SiteStatus, SiteStore

log = logging.getLogger(__name__)

_LONGEST_SLEEP = 10  # seconds; a session that stays idle loses the lock
_READER = LeaderLock(
    "kernelrank.site", idle_seconds=90, settings={"statement_timeout": f"{SECONDS}s", "search_path": SCHEMA}
)


class _NoLongerPublic(Exception):
    """A problem left the public list while it was being read."""


async def poll(connection: Connection, url: str, pace: Pace) -> None:
    """Waits for the lock, and reads the site for as long as the connection holds it."""
    await _READER.take(connection, min(pace.pause.total_seconds(), _LONGEST_SLEEP))
    log.info("This process reads the site.")
    async with aclosing(_Poller(SiteStore(connection), url, pace)) as poller:
        await poller.run()


async def probe(connection: Connection, url: str, pace: Pace) -> None:
    """Reads the list of problems, unless another process is reading the site. Raises SiteFailure."""
    is_leader = await _READER.try_to_take(connection)
    store = SiteStore(connection)
    status = await store.status()
    if is_leader and (status.not_before - status.now).total_seconds() <= _LONGEST_SLEEP:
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

    async def run(self) -> None:
        while True:
            try:
                await self._round()
            except SiteFailure as failure:
                self._outage.report(failure)

    async def read_list(self) -> None:
        await self._store.save_list(await self._client.public_problems(), self._pace.settling)

    async def _round(self) -> None:
        # Only when a request may be sent, so that what was asked about during a long wait still counts.
        status = await self._wait_with_a_fresh_list()
        due = self._pace.next_round(await self._store.progress(), status.now)
        for progress in due:
            try:
                with suppress(_NoLongerPublic):
                    await self._advance(progress)
            except Exception:
                await self._store.note_failure(progress.problem.id, self._pace.back_off(progress.failures + 2))
                raise
        if not due:
            await asyncio.sleep(min(self._pace.pause.total_seconds(), _LONGEST_SLEEP))

    async def _advance(self, progress: CopyProgress) -> None:
        problem = progress.problem
        store = self._store
        if not progress.has_pending_ranking:
            await store.save_ranking(problem.id, await self._client.leaderboard(problem.id))
        rankings = await store.pending(problem.id)
        if problem.is_loading and not progress.has_pending_ranking and any(rankings.values()):
            # Its histories wait until the other problems have a ranking too.
            await store.publish(problem.id, rankings, ranking_alone(problem.id, rankings, {}), is_whole=False)
            return
        last_read = progress.histories_at
        now = (await store.status()).now
        known = await store.known(problem, rankings)
        reader = HistoryReader(self._client, problem.id, rankings, known, progress.failures)
        every_change = last_read is None or now >= last_read + self._pace.slower_attempts
        update = await reader.read(every_change=every_change)
        await store.publish(problem.id, rankings, update, is_whole=True)

    async def _wait_with_a_fresh_list(self) -> SiteStatus:
        """Only the list says what is public, so nothing else is asked for on the strength of an old one."""
        status = await self._wait()
        if status.listed_at and status.now < status.listed_at + self._pace.listing:
            return status
        await self.read_list()
        return await self._wait()

    async def _wait(self) -> SiteStatus:
        while (status := await self._store.status()).now < status.not_before:  # noqa: ASYNC110
            await asyncio.sleep(min((status.not_before - status.now).total_seconds(), _LONGEST_SLEEP))
        return status

    @asynccontextmanager
    async def _turn(self, problem_id: int | None) -> AsyncIterator[None]:
        """The pauses are kept in the store, so that they outlast this process and bind the next."""
        status = await (self._wait() if problem_id is None else self._wait_with_a_fresh_list())
        if problem_id is not None and all(each.problem.id != problem_id for each in await self._store.progress()):
            raise _NoLongerPublic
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
