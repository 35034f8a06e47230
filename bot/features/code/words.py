"""From what was typed to a view of the card. All three commands take the same words."""

from contextlib import suppress

from bot.core.errors import Mistake
from bot.core.model import LARGEST_ID
from bot.core.requests import FindCode, Request, ShowCodeOf
from bot.features.code.describe import fastest_senders
from bot.features.code.refusals import no_such_code
from bot.services.code_gate import as_mistake
from bot.services.picks import Pick, pick_one
from bot.services.visit import Visit


def read_code(visit: Visit, typed: str) -> Request:
    """For /code, where a bare number is a code id before it is a submission id."""
    number = _bare_number(typed)
    if number is not None and number > LARGEST_ID:
        raise Mistake(no_such_code(number, visit.snapshot))
    if number is not None:
        return FindCode(number)
    pick = pick_one(visit, typed)
    return ShowCodeOf(pick.submission.id, pick.gpu_key)


async def read_submission(visit: Visit, typed: str) -> Pick:
    """For the other two. A number that is no submission's id may be that of a file that this audience may see."""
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
