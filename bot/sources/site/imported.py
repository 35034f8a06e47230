"""What imported files add to the site's results, by submission id: code and per-shape times."""

from collections.abc import Sequence

from asyncpg import Record

from bot.db.pool import Connection, Pool
from bot.sources.kernelbot.database import COMMAND_SECONDS, SourceDatabase
from bot.sources.site.store import BEGIN, SECONDS, query

_RESULTS_AT_ONCE = 2000


class ImportedCode(SourceDatabase):
    """The import's code, shut wherever the site says that its problem is closed or still runs."""

    def __init__(self, url: str, withhold_code: Sequence[int], site: Pool) -> None:
        super().__init__(url, withhold_code)
        self._site = site

    async def revisions(self) -> dict[int, str | None]:
        """The import's revision of each problem. None for generated data."""
        return {row["id"]: row["revision"] for row in await self.ask("imported_problems")}

    async def ask(self, name: str, *args: object) -> list[Record]:
        """Runs a query of `sql/sources/site/` on the import's database."""
        async with self._for_mirror.transaction(self._begin, SECONDS, patient=True) as connection:
            return await connection.fetch(query(name), *args)

    async def _narrowed(self, code_ids: Sequence[int]) -> tuple[list[int], list[int]]:
        code_ids, withheld = await super()._narrowed(code_ids)
        async with self._site.transaction(BEGIN, COMMAND_SECONDS) as connection:
            ((joined, finished),) = await connection.fetch(query("joined_code"), code_ids)
        on_site = set(joined)
        unfinished = (await self.revisions()).keys() - finished
        return [code_id for code_id in code_ids if code_id in on_site], [*withheld, *unfinished]


async def join(site: Pool, imported: ImportedCode | None) -> dict[int, str | None]:
    """Brings every problem up to date with the import, or with there being none. Returns the import's revisions."""
    revisions = await imported.revisions() if imported else {}
    async with site.transaction(BEGIN, SECONDS) as connection:
        problems = await connection.fetch(query("joinable"))
    for problem_id, edition, joined in problems:
        revision = revisions.get(problem_id)
        if joined != (revision and f"{edition} {revision}"):
            async with site.transaction(BEGIN, SECONDS, streaming=True) as connection:
                await connection.execute(query("take_turn"))
                await _join_problem(connection, problem_id, imported if revision else None)
                await connection.execute(query("note_joined"), problem_id, edition, revision)
    return revisions


async def _join_problem(site: Connection, problem_id: int, imported: ImportedCode | None) -> None:
    results = await site.fetch(query("results"), problem_id)
    for start in range(0, len(results), _RESULTS_AT_ONCE):
        ids, submission_ids, gpus, scores = _columns(results[start : start + _RESULTS_AT_ONCE], 4)
        code, timings = [], []
        if imported:
            code = await imported.ask("imported_code_ids", problem_id, submission_ids)
            timings = await imported.ask("imported_timings", ids, submission_ids, gpus, scores)
        await site.execute(query("save_code_ids"), submission_ids, *_columns(code, 3))
        await site.execute(query("save_timings"), ids, *_columns(timings, 2))


def _columns(rows: Sequence[Record], count: int) -> list[list[object]]:
    return [[row[column] for row in rows] for column in range(count)]
