"""What the /group commands do. The cog has already checked Discord's permissions."""

from collections.abc import Sequence

from bot.core.errors import Mistake
from bot.core.groups import Member
from bot.core.people import Directory, fold
from bot.core.requests import GroupList
from bot.core.text import bold_name, display_name
from bot.db.groups import StoredGroup
from bot.features.groups.reply import list_reply
from bot.features.groups.store import add_member, remove_members
from bot.features.groups.value import (
    PAGE_SIZE,
    GroupPage,
    JoinedAs,
    LeftGroup,
    ListedMember,
    MemberAdded,
    MemberRemoved,
)
from bot.render.reply import Page
from bot.services.answers import answers
from bot.services.groups import group_of, storable
from bot.services.typed import read_person
from bot.services.visit import Visit


@answers(GroupList, list_reply)
async def look_up(request: GroupList, visit: Visit) -> GroupPage:
    """One page of this server's group."""
    group = await group_of(visit)
    people = visit.snapshot.people
    entries: dict[str, list[Member]] = {}
    for member in await group.members():
        entries.setdefault(member.competitor_id, []).append(member)
    in_order = sorted(entries.values(), key=lambda alike: fold(display_name(alike[0].person(people))))
    page = Page.of(request.page, len(in_order), PAGE_SIZE)
    listed = [_listed(alike, people) for alike in in_order[page.start : page.stop]]
    return GroupPage(listed, page.number, len(in_order))


def _listed(entries: Sequence[Member], people: Directory) -> ListedMember:
    """One line for all the entries of one competitor."""
    has_submitted = people.by_id(entries[0].competitor_id) is not None
    discord_ids = [each.discord_id for each in entries if each.discord_id is not None]
    is_named = has_submitted or not discord_ids
    return ListedMember(entries[0].person(people) if is_named else None, discord_ids, has_submitted)


async def join(visit: Visit, group: StoredGroup) -> JoinedAs:
    """Puts the caller in, as the competitor whom they linked, if any."""
    own_id = str(visit.user_id)
    competitor_id = visit.services.state.linked_to(visit.user_id) or own_id
    member = Member(competitor_id, visit.user_id, visit.now)
    people = visit.snapshot.people
    before = next((each for each in await group.members() if each.discord_id == visit.user_id), None)
    is_new = await add_member(group, member)
    return JoinedAs(
        member.person(people),
        has_submitted=people.by_id(competitor_id) is not None,
        is_through_link=competitor_id != own_id,
        is_new=is_new,
        in_place_of=people.by_id(before.competitor_id) if before and is_new else None,
    )


async def leave(visit: Visit, group: StoredGroup) -> LeftGroup:
    """Takes the caller's account out. It does not go by their link, or anyone could remove anyone."""
    removed = await remove_members(group, lambda member: member.has_id(str(visit.user_id)))
    link = visit.services.state.linked_to(visit.user_id)
    link_remains = any(member.competitor_id == link for member in await group.members())
    if not removed and not link_remains:
        raise Mistake("You are not in this server's group. `/group list` shows who is.")
    return LeftGroup(link_remains)


async def add(visit: Visit, group: StoredGroup, line: str) -> MemberAdded:
    """Puts in the competitor who is named."""
    person = storable(read_person(visit, line))
    if not await add_member(group, Member(person.id, None, visit.now)):
        raise Mistake(f"{bold_name(person)} is already in this server's group.")
    return MemberAdded(person)


async def remove(visit: Visit, group: StoredGroup, line: str) -> MemberRemoved:
    """Takes out whoever is named."""
    # An id or a mention is not looked up, since a member need not be on any board.
    typed_id = line.strip().removeprefix("<@").removeprefix("!").removesuffix(">")
    removed = await remove_members(group, lambda member: member.has_id(typed_id))
    if not removed:
        person = read_person(visit, line)
        removed = await remove_members(group, lambda member: member.competitor_id == person.id)
        if not removed:
            raise Mistake(f"{bold_name(person)} is not in this server's group. `/group list` shows who is.")
    people = list(dict.fromkeys(member.person(visit.snapshot.people) for member in removed))
    staying = {member.competitor_id for member in await group.members()}
    return MemberRemoved(people, [person for person in people if person.id in staying])
