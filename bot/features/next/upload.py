"""An attached file, as people save them. No message here quotes any of it."""

import codecs
import re

from bot.core.diff import Diff, unified_diff
from bot.core.errors import Mistake
from bot.kernels import Analysis, Reading, Work, source_text
from bot.kernels.analysis import MOST_BYTES

LIMIT = f"{MOST_BYTES // 10**6} MB"
_WHAT_TO_SEND = "Attach the `.py` file that you would submit."
_NOTEBOOK = re.compile(rb'\s*\{\s*"(?:cells|metadata|nbformat)"\s*:')
# UTF-32 comes first, since its little-endian mark starts with UTF-16's.
_WIDE_ENCODINGS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}


def check_size(size: int) -> None:
    """Refuses a file by its stated size, so that it need not be fetched."""
    if size > MOST_BYTES:
        raise Mistake(f"That file has {size:,} bytes, and the limit is {LIMIT}. {_WHAT_TO_SEND}")


def cleaned(data: bytes) -> bytes:
    """The file as UTF-8 with plain line endings, or a Mistake that says what it is instead."""
    check_size(len(data))
    for encoding, marks in _WIDE_ENCODINGS.items():
        if data.startswith(marks):
            data = data.decode(encoding, errors="replace").encode()
            break
    data = source_text(data).encode()
    if not data.strip():
        raise Mistake(f"That file is empty. {_WHAT_TO_SEND}")
    if _NOTEBOOK.match(data):
        raise Mistake(f"That file is a notebook, whose cells are not read. {_WHAT_TO_SEND}")
    return data


def require_understood(analysis: Analysis) -> None:
    """Refuses a file of which too little could be read to say what it lacks."""
    if not is_understood(analysis):
        raise Mistake(f"That file could not be read. {analysis.remark} {_WHAT_TO_SEND}")


def is_understood(analysis: Analysis) -> bool:
    """Whether a tag that was not found is likely not there."""
    return analysis.reading is Reading.READ and analysis.work is not Work.UNKNOWN


def difference(mine: bytes, theirs: bytes, their_name: str) -> Diff:
    """From a cleaned file to an entry, whatever that one's line endings."""
    return unified_diff(mine, source_text(theirs).encode(), "yours", their_name)
