"""The reply to /export."""

from bot.core.text import counted
from bot.features.export.value import CsvExport
from bot.render.phrases import problem_name
from bot.render.reply import Reply, small


def export_reply(export: CsvExport) -> Reply:
    """The file, and what is in it."""
    rows = counted(export.ranked_rows + export.unranked_rows, "row")
    blocks = [
        f"### Export · {problem_name(export.problem)}",
        f"{rows}: {export.ranked_rows:,} ranked, fastest first, then {export.unranked_rows:,} unranked.",
        small("One row per person, code and GPU", "scores are seconds", "no code"),
    ]
    return Reply(blocks, files=[export.file], value=export)
