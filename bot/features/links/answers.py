"""What /link and /unlink do. Neither has a button, so neither has a Request."""

from bot.core.errors import Mistake
from bot.core.model import Person
from bot.features.links.value import OwnLink
from bot.services.groups import storable
from bot.services.typed import read_person
from bot.services.visit import Visit


async def link(visit: Visit, line: str) -> OwnLink:
    """Makes `me` mean the competitor who is named. Nothing verifies that, so it grants nothing."""
    state = await visit.services.state.require()
    person = storable(read_person(visit, line))
    before = _linked(visit)
    await state.link(visit.user_id, person.id)
    return OwnLink(person, before)


async def unlink(visit: Visit) -> OwnLink:
    """Makes `me` mean the caller's Discord account again."""
    state = await visit.services.state.require()
    before = _linked(visit)
    if not await state.unlink(visit.user_id):
        raise Mistake("You have no link to remove. `/link` makes one.")
    return OwnLink(None, before)


def _linked(visit: Visit) -> Person | None:
    competitor_id = visit.services.state.linked_to(visit.user_id)
    return visit.snapshot.people.by_id(competitor_id) if competitor_id else None
