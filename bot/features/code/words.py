"""From what was typed into /submission or /explain to a submission."""

from contextlib import suppress

from bot.core.errors import Mistake
from bot.core.model import LARGEST_ID
from bot.features.code.describe import fastest_senders
from bot.services.code_gate import as_mistake
from bot.services.picks import Pick, pick_one
from bot.services.visit import Visit


async def read_submission(visit: Visit, typed: str) -> Pick:
    """By id, person or place. A number that is no submission's id may be that of a file that may be seen."""
    number = _bare_number(typed)
    if number is not None and number <= LARGEST_ID and visit.snapshot.submission(number) is None:
        with suppress(Mistake), as_mistake():
            code = (await visit.code.read([number])).get(number)
            senders = fastest_senders(code, visit.snapshot) if code and code.content is not None else []
            if senders:
                return Pick(senders[0])
    return pick_one(visit, typed)


def _bare_number(typed: str) -> int | None:
    digits = typed.strip()
    return int(digits) if digits.isascii() and digits.isdecimal() else None
