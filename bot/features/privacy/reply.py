"""Replies to /privacy and its buttons."""

from collections.abc import Iterator, Sequence

from bot.core.requests import AskToDeleteMyData, DeleteMyData, ShowMyData
from bot.core.text import bold_name, counted, plain, some_of
from bot.features.privacy.value import (
    DataDeleted,
    DeletionQuestion,
    FollowedInDm,
    JoinedGroup,
    LinkedCompetitor,
    PersonalData,
    PrivacyOverview,
)
from bot.render.contact import with_contact
from bot.render.numbers import stamp
from bot.render.phrases import problem_name
from bot.render.reply import Button, Reply, room_after

_MOST_NAMED = 15
_WHAT_IS_STORED = (
    "The bot stores ids for `/link`, `/watch` and `/group`, with each subscription's options and last news. "
    "Its log has your Discord id and the name of each command, but nothing that you typed. "
    "It does not read your messages."
)
_WHAT_STAYS = (
    "Names, results and code on the boards belong to the competition, and only its organisers can remove them. "
    "The log and any backups stay until the host's time for keeping them is up."
)
_UNREADABLE = "The bot's own database is off or not answering, so yours cannot be shown or deleted now."
_LINK_STAYS = (
    "If somebody else put the competitor you linked in a group, that stays, because a link is not verified. "
    "A manager there can use `/group remove`."
)


def overview_reply(overview: PrivacyOverview) -> Reply:
    """What the bot stores of anyone, what it has of the caller, and a button to delete that."""
    buttons = []
    if overview.data is None:
        yours = [_UNREADABLE]
    elif overview.data.is_empty:
        yours = ["No link, subscription or place in a group."]
    else:
        yours = [f"- {line}" for line in _lines(overview.data)]
        buttons = [Button("Delete my data…", AskToDeleteMyData())]
    blocks = [
        "### Stored about you",
        *yours,
        "### Stored about anyone",
        _WHAT_IS_STORED,
        "### What this cannot delete",
        _WHAT_STAYS,
    ]
    return with_contact(Reply(blocks, [buttons], boxed=room_after(blocks) < 0), overview.host)


def question_reply(question: DeletionQuestion) -> Reply:
    """Asks for confirmation, with a button that works only for the person who is asked."""
    blocks = [
        "### Delete your data?",
        "This deletes your link and your own subscriptions, stops the bot's DMs to you, and takes you out of "
        "the group of every server. It cannot be undone.",
    ]
    if question.has_link:
        blocks.append(_LINK_STAYS)
    confirm = Button("Yes, delete it all", DeleteMyData(question.discord_id))
    return Reply(blocks, [[confirm, Button("Cancel", ShowMyData())]])


def deleted_reply(deleted: DataDeleted) -> Reply:
    """Says what has gone, and what the bot cannot delete."""
    gone = "You now have no link, subscription or place in a group, in any server."
    return with_contact(Reply(["### Deleted", gone, _WHAT_STAYS]), deleted.host)


def _lines(data: PersonalData) -> Iterator[str]:
    if data.link:
        yield f"Your link to {_competitor(data.link)}"
    if data.has_overtake_dms:
        yield "That you asked for a DM when overtaken"
    if data.followed:
        yield f"What you follow in DMs: {_listed([_followed(each) for each in data.followed])}"
    if data.digest_times:
        times = [f"{hour:02}:00 {plain(zone)}" for hour, zone in data.digest_times]
        yield f"When your digests come: {_listed(times)}"
    if data.blocked_at:
        yield f"That Discord blocked a message to you {stamp(data.blocked_at, 'R')}"
    if data.bookmarked_problems:
        yield f"The places that you were last told of, in {counted(data.bookmarked_problems, 'problem')}"
    if data.unsent_messages:
        yield f"{counted(data.unsent_messages, 'message')} waiting to be sent to you"
    if data.joined_groups:
        yield f"Groups that you joined: {_listed([_joined(each) for each in data.joined_groups])}"
    if data.other_groups:
        yield f"Your place in {counted(data.other_groups, 'group')}, where somebody else put you"


def _competitor(competitor: LinkedCompetitor) -> str:
    if competitor.person:
        return bold_name(competitor.person)
    return f"competitor {plain(competitor.id)}"


def _followed(followed: FollowedInDm) -> str:
    if followed.problem_id is None:
        return "every running problem"
    return problem_name(followed.problem) if followed.problem else f"problem {followed.problem_id}"


def _joined(group: JoinedGroup) -> str:
    server = plain(group.server_name) if group.server_name else f"server {group.guild_id}"
    if group.joined_as is None:
        return server
    return f"{server} (as {_competitor(group.joined_as)})"


def _listed(names: Sequence[str]) -> str:
    return some_of(names, _MOST_NAMED, before_last=", ")
