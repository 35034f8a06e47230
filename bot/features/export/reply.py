"""The reply to /export."""

from bot.core.text import counted
from bot.features.export.value import CsvExport
from bot.render.phrases import hint, problem_name
from bot.render.reply import Reply, small


def export_reply(export: CsvExport) -> Reply:
    """The file, and what is in it."""
    entries = counted(export.ranked_rows, "entry", "entries")
    contents = f"{entries} by {counted(export.people_ranked, 'person', 'people')}, fastest first"
    if export.unranked_rows:
        contents += f", and then {counted(export.unranked_rows, 'other submission')}"
    blocks = [
        f"### Export · {problem_name(export.problem)}",
        f"{contents}.",
        small(
            "Scores are in seconds. A file that someone sent again has only its fastest row on each GPU, "
            f"so {hint('stats', export.problem)} can count more."
        ),
    ]
    return Reply(blocks, files=[export.file], value=export)
