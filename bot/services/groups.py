"""What `group:True` means, for any command, and who can be stored in a group or a link."""

from bot.core.errors import Mistake
from bot.core.model import Person
from bot.core.text import bold_name
from bot.db.groups import StoredGroup
from bot.services.visit import Visit


def storable(person: Person) -> Person:
    """This person, if they have an id that a link or a group can keep."""
    if person.is_unidentified:
        raise Mistake(
            f"The website has not yet told the bot who {bold_name(person)} is, so that cannot be saved. "
            "Try again once their history has loaded."
        )
    return person


async def group_of(visit: Visit) -> StoredGroup:
    """The group of the server where the command or control was used, so that none is seen from outside."""
    if visit.caller.guild_id is None:
        raise Mistake("A group belongs to a server. Use this in the server whose group you mean.")
    return StoredGroup(await visit.services.state.require(), visit.caller.guild_id)


async def group_members(visit: Visit) -> frozenset[Person]:
    """Those in this server's group who have submitted. It refuses if there are none."""
    group = await group_of(visit)
    members = await group.members()
    if not members:
        raise Mistake("This server's group is empty. `/group join` puts you in it.")
    found = (visit.snapshot.people.by_id(member.competitor_id) for member in members)
    people = frozenset(person for person in found if person)
    if not people:
        raise Mistake("Nobody in this server's group has submitted yet. `/group list` shows who is in it.")
    return people
