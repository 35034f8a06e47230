"""The copy of the site, in the `kernelrank_site` schema of the bot's own PostgreSQL."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from asyncpg import Record
from pydantic import TypeAdapter

import sql
from bot.core.model import UNIDENTIFIED, Origin, Problem
from bot.db.pool import Connection
from bot.db.state import check_state
from bot.db.versions import StoredSchema
from bot.sources.results_source import Cause
from bot.sources.site.histories import EarlierReadings, HistoryUpdate, Rankings, RowSummary
from bot.sources.site.replies import Leaderboard, ProblemSummary, RankingRow
from bot.sources.site.schedule import CopyProgress
from bot.sources.site.stand_ins import StandIn

SCHEMA = "kernelrank_site"
BEGIN = f"BEGIN; SET LOCAL search_path = {SCHEMA};"
SECONDS = 60  # for a statement

_RANKINGS = TypeAdapter(dict[str, list[RankingRow]])
_SUMMARIES = TypeAdapter(list[ProblemSummary])


def query(name: str) -> str:
    """A named query of `sql/sources/site/`."""
    return sql.query(f"sources/site/{name}")


_FORMAT = StoredSchema("The copy of the site", f"{SCHEMA}.site", [query("create"), query("add_waits_and_causes")])


@dataclass(frozen=True)
class SiteStatus:
    """How the reading of the site as a whole is going."""

    listed_at: datetime | None  # when the list of problems was last read
    not_before: datetime  # of the next request
    wait: timedelta  # how far off that was when it was set
    failures: int  # in a row
    now: datetime  # by the store's clock


class SiteStore:
    """Reads and writes the copy, on a connection whose search path is the schema."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def prepare(self, site_url: str) -> None:
        """Makes or upgrades the schema. Call it in a transaction."""
        await check_state(self._connection)  # refuses KernelBot's own database
        await self._connection.execute(query("take_turn"))
        await _FORMAT.upgrade(self._connection)
        await self._connection.execute(query("views"))
        await self._change("note_url", site_url)
        await self._change("drop_unlisted")  # format 1 could hold them

    async def status(self) -> SiteStatus:
        (row,) = await self._fetch("status")
        return SiteStatus(*row)

    async def progress(self) -> list[CopyProgress]:
        """How far the copy of each public problem has got."""
        found = []
        for id_, name, deadline, gpus, loading, settling, *rest, cause in await self._fetch("progress"):
            problem = Problem(
                id_, name, deadline, gpus=tuple(gpus), origin=Origin.SITE, is_loading=loading, is_settling=settling
            )
            as_of, is_pending, histories_at, asked_at, failures, retry_at = rest
            found.append(
                CopyProgress(problem, as_of, is_pending, histories_at, asked_at, failures, retry_at, Cause(cause))
            )
        return found

    async def hold_off(self, wait: timedelta, failures: int | None = None) -> None:
        """Forbids any process a request for this long."""
        await self._change("hold_off", wait, failures)

    async def note_asked(self, problem_ids: Sequence[int]) -> None:
        """Notes that someone wants these problems, which moves them up the queue."""
        await self._change("note_asked", problem_ids)

    async def note_failure(self, problem_id: int, wait: timedelta, cause: Cause) -> None:
        """Leaves one problem alone for this long."""
        await self._change("note_failure", problem_id, wait, cause.value)

    async def save_list(self, public: list[ProblemSummary], settling: timedelta) -> None:
        """Keeps these problems, and forgets all others."""
        async with self._connection.transaction():
            await self._change("take_turn")
            if await self._change("save_list", _SUMMARIES.dump_json(public).decode(), settling):
                await self._change("drop_unlisted")
            await self._change("forget_people")

    async def save_ranking(self, problem_id: int, board: Leaderboard) -> None:
        """Saves a problem's details, and its ranking as pending until `publish`."""
        starter = board.starter.replace("\0", "") if isinstance(board.starter, str) else None
        details = (board.description or "", board.lang, board.reference, starter, json.dumps(board.benchmarks))
        await self._change("save_ranking", problem_id, _RANKINGS.dump_json(board.rankings).decode(), *details)

    async def pending(self, problem_id: int) -> Rankings:
        """The ranking that was saved and awaits its histories, on the GPUs that the problem lists."""
        ((text, gpus),) = await self._fetch("pending", problem_id)
        return {gpu: rows for gpu, rows in _RANKINGS.validate_json(text).items() if gpu in gpus}

    async def known(self, problem: Problem, rankings: Rankings) -> EarlierReadings:
        """What earlier readings found out about the people in these rankings."""
        ranked = [row.submission_id for rows in rankings.values() for row in rows]
        stand_ins = [] if problem.is_loading else await self._fetch("stand_ins", problem.id, UNIDENTIFIED)
        return EarlierReadings(
            {row[0]: row[1] for row in await self._fetch("authors", problem.id, ranked, UNIDENTIFIED)},
            [StandIn(*row) for row in stand_ins],
            {row[0]: RowSummary(row[1], row[2]) for row in await self._fetch("row_summaries", problem.id)},
            {row[0]: row[1] for row in await self._fetch("names", UNIDENTIFIED)},
        )

    async def publish(self, problem_id: int, rankings: Rankings, update: HistoryUpdate, *, is_whole: bool) -> None:
        """Makes a reading visible, at once, so that nobody sees a ranking and a history that disagree."""
        # The list may have been read again since the ranking was.
        gpus = {row[0] for row in await self._fetch("gpus", problem_id)}
        points = [point for point in update.points if point.gpu_type in gpus]
        rows = [row for rows in rankings.values() for row in rows]
        ids = [point.submission_id for point in points]
        entries = (ids, [point.user_id for point in points], [point.submission_time for point in points])
        results = (ids, [point.gpu_type for point in points], [point.score for point in points])
        async with self._connection.transaction():
            await self._change("take_turn")
            changes = [
                await self._change("save_names", list(update.names), list(update.names.values())),
                await self._change("save_entries", problem_id, *entries),
                await self._change("drop_entries", problem_id, ids, list(update.summaries), UNIDENTIFIED),
                await self._change("drop_results", *results),
                await self._change("save_results", *results),
            ]
            await self._change("save_file_names", [r.submission_id for r in rows], [r.file_name or "" for r in rows])
            summaries = [(problem_id, user_id, *summary) for user_id, summary in update.summaries.items()]
            await self._connection.executemany(query("save_row_summary"), summaries)
            await self._change("publish", problem_id, is_whole, any(changes), update.has_asked)

    async def _fetch(self, name: str, *args: object) -> list[Record]:
        return await self._connection.fetch(query(name), *args, timeout=SECONDS)

    async def _change(self, name: str, *args: object) -> bool:
        """Whether any row changed."""
        return not (await self._connection.execute(query(name), *args, timeout=SECONDS)).endswith(" 0")
