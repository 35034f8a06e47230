"""Makes an export, within the limits that keep exports from crowding out other commands."""

import asyncio

from bot.core.errors import Busy, Mistake
from bot.core.export import export_rows
from bot.core.results import Results
from bot.features.export.csv_file import write_csv
from bot.features.export.value import CsvExport
from bot.services.visit import GONE, Visit


async def export_of(results: Results, visit: Visit) -> CsvExport:
    """A problem's results as anyone may see them: with no code ids while its code is shut."""
    problem = results.problem
    services = visit.services
    if services.export_slots.locked():
        raise Busy
    services.exports.spend(visit.user_id)
    async with services.export_slots:
        file_names = await visit.source.file_names(problem.id)
        if file_names is None:
            raise Mistake(GONE)
        rows = export_rows(results, file_names)
        if not visit.code.may_be_open(problem):
            rows = (row._replace(code_id=None) for row in rows)
        return await asyncio.to_thread(write_csv, problem, rows, visit.caller.upload_limit)
