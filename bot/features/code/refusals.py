"""What to tell someone whose typed id leads to no file, or perhaps to the wrong one."""

from bot.core.model import Code
from bot.core.snapshot import Snapshot
from bot.features.code.value import Namesake
from bot.render.missing import lacks_code, source_lacks, why_withheld


def no_such_code(code_id: int, snapshot: Snapshot) -> str:
    """For a number that is neither a code id nor a submission id."""
    if lacks_code(snapshot.results.values()):
        return source_lacks(None)
    return f"No code has the code id {code_id}. Find a submission in `/top`, open it and press Code."


def withheld_code(code: Code, namesake: Namesake | None) -> str:
    """For a file that this audience may not see."""
    if namesake is None:
        return why_withheld(code)
    number = namesake.submission_id
    return f"If you meant submission id {number}, use `/submission {number}` and press Code.\n{why_withheld(code)}"
