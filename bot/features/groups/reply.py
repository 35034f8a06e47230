"""Replies to /group."""

from collections.abc import Sequence

from bot.core.groups import MOST_MEMBERS, Member
from bot.core.model import Person
from bot.core.people import Directory, fold
from bot.core.requests import GroupList
from bot.core.text import bold_name, display_name
from bot.render.reply import Page, Reply, small

_PAGE_SIZE = 15
_USES = "`group:True` narrows `/top`, `/standings` and `/watch` to the group"


def joined(member: Member, people: Directory, *, is_new: bool) -> Reply:
    person, is_linked = people.by_id(member.competitor_id), member.competitor_id != str(member.discord_id)
    standing = f"You are {'now' if is_new else 'already'} in this server's group"
    if is_linked:
        blocks = [
            f"{standing}, as {bold_name(member.person(people))}, from your `/link`.",
            "Everyone in this server can see that link in `/group list`.",
        ]
    elif person:
        blocks = [f"{standing}, as {bold_name(person)}.", "Everyone in this server can see that in `/group list`."]
    else:
        blocks = [
            f"{standing}, and everyone here can see that in `/group list`.",
            "You will be on its boards once your Discord account has a result. "
            "If you use a GitHub or Google login, `/link` it and join again.",
        ]
    return Reply([*blocks, small(_USES, "`/group leave` takes you out")])


def left(*, link_remains: bool) -> Reply:
    if link_remains:
        return Reply(
            [
                "Your Discord account is not in this server's group now, but the competitor you linked is: "
                "someone else put them there. A link is not verified, so ask a manager to use `/group remove`."
            ]
        )
    return Reply(["You have left this server's group."])


def added(person: Person) -> Reply:
    return Reply([f"{bold_name(person)} is now in this server's group.", small(_USES)])


def removed(person: Person) -> Reply:
    return Reply([f"{bold_name(person)} is no longer in this server's group."])


def listing(request: GroupList, members: Sequence[Member], people: Directory) -> Reply:
    heading = f"### This server's group · {len(members)} of {MOST_MEMBERS}"
    if not members:
        return Reply([heading, "Nobody yet. `/group join` puts you in it, and a manager can `/group add` anyone."])
    page = Page.of(request.page, len(members), _PAGE_SIZE)
    ordered = sorted(members, key=lambda member: fold(display_name(member.person(people))))
    lines = [_line(member, people) for member in ordered[page.start : page.stop]]
    return Reply([heading, *lines, small(_USES)], [page.buttons(GroupList)])


def _line(member: Member, people: Directory) -> str:
    has_submitted = people.by_id(member.competitor_id) is not None
    name = bold_name(member.person(people)) if has_submitted or member.discord_id is None else ""
    parts = (name, f"<@{member.discord_id}>" if member.discord_id else "", "" if has_submitted else "no submissions")
    return f"- {' · '.join(filter(None, parts))}"
