"""The columns that `kernelrank export --all` adds to each row."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

from bot.core.full_export import FullRow
from bot.core.shapes import Timing
from bot.kernels import Reading, analyse
from bot.services.worker import Worker, WorkerFailed
from bot.sources.kernelbot.database import SourceDatabase

_RUNS_PER_QUERY = 100  # each is a row that the database must unpack, while it also judges a competition


class Details:
    """Works out each row's added columns. Ask for the rows in order."""

    def __init__(self, rows: Sequence[FullRow], database: SourceDatabase, worker: Worker) -> None:
        self._rows = rows
        self._database = database
        self._worker = worker
        self._timings: dict[int, tuple[Timing, ...] | None] = {}
        self._tags: dict[int | None, str | None] = {}  # by code id

    async def of(self, position: int, code: bytes | None) -> dict[str, Any]:
        """`code` is the row's, if everyone may see it."""
        row = self._rows[position]
        if position % _RUNS_PER_QUERY == 0:
            run_ids = [each.run_id for each in self._rows[position : position + _RUNS_PER_QUERY] if each.run_id]
            self._timings = await self._database.timings(run_ids, None) if run_ids else {}
        return {
            "deadline": row.deadline,
            "outcome": row.outcome,
            "is_late": row.is_late,
            "is_personal_best": row.is_personal_best,
            "shape_times": _as_json(self._timings.get(row.run_id)),
            "tags": await self._tags_of(row.flat.code_id, code) if code and row.is_personal_best else None,
        }

    async def _tags_of(self, code_id: int | None, code: bytes) -> str | None:
        if code_id not in self._tags:
            try:
                analysis = await self._worker.call(partial(analyse, code))
            except WorkerFailed:
                return None
            is_read = analysis.reading is Reading.READ
            self._tags[code_id] = " ".join((*analysis.toolchains, *analysis.techniques)) if is_read else None
        return self._tags[code_id]


def _as_json(timings: Sequence[Timing] | None) -> str | None:
    if not timings:
        return None
    return json.dumps([{"shape": dict(each.spec), "seconds": each.mean, "error": each.error} for each in timings])
