"""Replies to /group."""

from bot.core.requests import GroupList
from bot.core.text import bold_name, counted, some_of
from bot.features.groups.value import (
    PAGE_SIZE,
    GroupPage,
    JoinedAs,
    LeftGroup,
    ListedMember,
    MemberAdded,
    MemberRemoved,
)
from bot.render.reply import Page, Reply, small

_USES = "Add `group:True` to `/top`, `/standings` or `/watch` for just the group"
_MOST_MENTIONS = 2
_EMPTY = "Nobody is in this server's group yet. `/group join` puts you in it, and a manager can `/group add` anyone."
_LINK_REMAINS = (
    "Your Discord account is not in this server's group now, but the competitor you linked is: "
    "someone else put them there. A link is not verified, so ask a manager to use `/group remove`."
)


def joined_reply(joined: JoinedAs) -> Reply:
    """Says who the caller is in the group, and what the server can now see."""
    when = "now" if joined.is_new else "already"
    opening = f"You are {when} in this server's group"
    if joined.is_through_link:
        blocks = [
            f"{opening}, as {bold_name(joined.person)}, from your `/link`.",
            "Everyone in this server can see that link in `/group list`.",
        ]
    elif joined.has_submitted:
        blocks = [
            f"{opening}, as {bold_name(joined.person)}.",
            "Everyone in this server can see that in `/group list`.",
        ]
    else:
        blocks = [
            f"{opening}, and everyone here can see that in `/group list`.",
            "You will be on its boards once your Discord account has a result. "
            "If you use a GitHub or Google login, `/link` it and join again.",
        ]
    if joined.in_place_of:
        blocks.insert(1, f"That replaces your entry as {bold_name(joined.in_place_of)}.")
    return Reply([*blocks, small(_USES, "`/group leave` takes you out")], value=joined)


def left_reply(left: LeftGroup) -> Reply:
    """Says that the caller is out, or what is still in."""
    text = _LINK_REMAINS if left.link_remains else "You have left this server's group. Nothing else has changed."
    return Reply([text], value=left)


def added_reply(added: MemberAdded) -> Reply:
    """Says who is in."""
    return Reply([f"{bold_name(added.person)} is now in this server's group.", small(_USES)], value=added)


def removed_reply(removed: MemberRemoved) -> Reply:
    """Says who is out, and who is not yet."""
    lines = []
    for person in removed.people:
        if person in removed.still_in:
            lines.append(
                f"That member is out, but {bold_name(person)} is still in this server's group, through another entry. "
                "Remove them by name to take out all."
            )
        else:
            lines.append(f"{bold_name(person)} is no longer in this server's group.")
    return Reply(lines, value=removed)


def list_reply(group: GroupPage) -> Reply:
    """One line for each competitor, and buttons for the other pages."""
    if not group.members:
        return Reply([_EMPTY])
    heading = f"### This server's group · {counted(group.total, 'person', 'people')}"
    lines = [_line(member) for member in group.members]
    buttons = Page.of(group.page, group.total, PAGE_SIZE).buttons(GroupList)
    return Reply([heading, *lines, small(_USES)], [buttons])


def _line(member: ListedMember) -> str:
    parts = []
    if member.person:
        parts.append(bold_name(member.person))
    if member.discord_ids:
        parts.append(some_of([f"<@{each}>" for each in member.discord_ids], _MOST_MENTIONS))
    if not member.has_submitted:
        parts.append("no submissions")
    return f"- {' · '.join(parts)}"
