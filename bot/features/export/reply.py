"""/export"""

import csv
import io
import zipfile
from collections.abc import Iterable

from bot.core.errors import Mistake
from bot.core.export import ExportRow
from bot.core.model import Problem
from bot.core.text import counted
from bot.render.blocks import safe_stem
from bot.render.phrases import problem_name
from bot.render.reply import File, Reply, small

_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")
_MIB = 1 << 20


def csv_export(problem: Problem, rows: Iterable[ExportRow], size_limit: int) -> Reply:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(ExportRow._fields)
    total = ranked = 0
    for row in rows:
        writer.writerow(map(_cell, row))
        total, ranked = total + 1, ranked + (row.score is not None)

    # Without a byte-order mark, Excel reads the file in the computer's own code page.
    file = File(f"{problem.id}-{safe_stem(problem.name)}.csv", text.getvalue().encode("utf-8-sig"))
    if len(file.data) > size_limit:
        file = _zipped(file)
    if len(file.data) > size_limit:
        raise Mistake(
            f"Even compressed, this export is over Discord's limit of {size_limit / _MIB:.3g} MiB here. "
            f"Ask the bot's host to run `kernelrank export {problem.id}`."
        )
    blocks = [
        f"### Export · {problem_name(problem)}",
        f"{counted(total, 'row')}: {ranked:,} ranked, fastest first, then {total - ranked:,} unranked.",
        small("One row per person, code and GPU", "scores are seconds", "no code"),
    ]
    return Reply(blocks, files=[file])


def _cell(value: object) -> object:
    """A leading apostrophe makes a spreadsheet take the cell as text."""
    if isinstance(value, str) and (value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r", "\n"))):
        return f"'{value}"
    return value


def _zipped(file: File) -> File:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr(file.name, file.data)
    return File(f"{file.name}.zip", archive.getvalue())
