"""What `group:True` means, for any command."""

from bot.core.errors import Mistake
from bot.core.groups import competitors
from bot.core.model import Person
from bot.core.text import bold_name
from bot.db.groups import Group
from bot.services.visit import Visit


def storable(person: Person) -> Person:
    """For a link or a group, which keeps their id."""
    if person.is_unidentified:
        raise Mistake(
            f"The website has not yet told the bot who {bold_name(person)} is, so that cannot be saved. "
            "Try again once their history has loaded."
        )
    return person


async def group_of(visit: Visit) -> Group:
    """Always that of the server where the command or control was used, so that none is seen from outside."""
    if visit.caller.guild_id is None:
        raise Mistake("A group belongs to a server. Use this in the server whose group you mean.")
    return Group(await visit.services.state.require(), visit.caller.guild_id)


async def group_members(visit: Visit) -> frozenset[Person]:
    """Never empty."""
    members = await (await group_of(visit)).members()
    if not members:
        raise Mistake("This server's group is empty. `/group join` puts you in it.")
    if people := competitors(members, visit.snapshot.people):
        return people
    raise Mistake("Nobody in this server's group has submitted yet. `/group list` shows who is in it.")
