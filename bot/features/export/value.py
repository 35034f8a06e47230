"""What /export is about."""

from dataclasses import dataclass

from bot.core.model import Problem
from bot.render.reply import File


@dataclass(frozen=True)
class CsvExport:
    """A problem's results as one file."""

    problem: Problem
    file: File  # CSV, or a zip of it where that would be too large to send
    ranked_rows: int
    unranked_rows: int
    people_ranked: int
