"""An export's rows as a file that a spreadsheet opens safely."""

import csv
import io
import zipfile
from collections.abc import Iterable

from bot.core.errors import Mistake
from bot.core.export import ExportRow, spreadsheet_cell
from bot.core.model import Problem
from bot.features.export.value import CsvExport
from bot.render.blocks import safe_stem
from bot.render.reply import File

_MIB = 1 << 20


def write_csv(problem: Problem, rows: Iterable[ExportRow], size_limit: int) -> CsvExport:
    """The rows as CSV of at most `size_limit` bytes, zipped if need be."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(ExportRow._fields)
    ranked = unranked = 0
    people = set()
    for row in rows:
        writer.writerow(map(spreadsheet_cell, row))
        if row.score is None:
            unranked += 1
        else:
            ranked += 1
            people.add(row.user_id)

    # Without a byte-order mark, Excel reads the file in the computer's own code page.
    file = File(f"{problem.id}-{safe_stem(problem.name)}.csv", text.getvalue().encode("utf-8-sig"))
    if len(file.data) > size_limit:
        file = _zipped(file)
    if len(file.data) > size_limit:
        raise Mistake(
            f"Even compressed, this export is over Discord's limit of {size_limit / _MIB:.3g} MiB here. "
            f"Ask the bot's host to run `kernelrank export {problem.id}`."
        )
    return CsvExport(problem, file, ranked, unranked, len(people))


def _zipped(file: File) -> File:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr(file.name, file.data)
    return File(f"{file.name}.zip", archive.getvalue())
