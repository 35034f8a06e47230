"""Replies to /privacy and its buttons."""

from collections.abc import Callable, Iterator, Sequence

from bot.core.following import Subscription
from bot.core.people import Directory
from bot.core.requests import AskToDeleteMyData, DeleteMyData, ShowMyData
from bot.core.snapshot import Snapshot
from bot.core.text import bold_name, counted, plain
from bot.features.privacy.value import JoinedGroup, PersonalData
from bot.render.phrases import problem_name
from bot.render.reply import Button, Reply, room_after

_MOST_NAMED = 15
_WHAT_IS_STORED = (
    "The bot stores ids for `/link`, `/watch` and `/group`, with what each subscription was last told. "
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


def overview(data: PersonalData | None, snapshot: Snapshot, server_name: Callable[[int], str | None]) -> Reply:
    """`data` is None if it could not be read. The snapshot only supplies names, and may be empty."""
    buttons = []
    if data is None:
        yours = [_UNREADABLE]
    elif data.is_empty:
        yours = ["No link, subscription or place in a group."]
    else:
        yours = [f"- {line}" for line in _lines(data, snapshot, server_name)]
        buttons = [Button("Delete my data…", AskToDeleteMyData())]
    blocks = ["### Privacy", _WHAT_IS_STORED, "### Stored about you", *yours, "### Not deleted from here", _WHAT_STAYS]
    return Reply(blocks, [buttons], boxed=room_after(blocks) < 0)


def question(data: PersonalData, discord_id: int) -> Reply:
    blocks = [
        "### Delete your data?",
        "This deletes your link and your own subscriptions, stops the bot's DMs to you, and takes you out of "
        "the group of every server. It cannot be undone.",
    ]
    if data.link:
        blocks.append(_LINK_STAYS)
    return Reply(blocks, [[Button("Yes, delete it all", DeleteMyData(discord_id)), Button("Cancel", ShowMyData())]])


def deleted() -> Reply:
    return Reply(["### Deleted", "You now have no link, subscription or place in a group, in any server.", _WHAT_STAYS])


def _lines(data: PersonalData, snapshot: Snapshot, server_name: Callable[[int], str | None]) -> Iterator[str]:
    if data.link:
        yield f"Your link to {_competitor(data.link, snapshot.people)}"
    if any(each.channel_id is None for each in data.subscriptions):
        yield "That you asked for a DM when overtaken"
    if followed := [_followed(each, snapshot) for each in data.subscriptions if each.channel_id]:
        yield f"What you follow in DMs: {_some_of(followed)}"
    if data.bookmarks:
        yield f"The places that you were last told of, in {counted(data.bookmarks, 'problem')}"
    if data.unsent_messages:
        yield f"{counted(data.unsent_messages, 'message')} waiting to be sent to you"
    if joined := [_joined(each, snapshot.people, server_name(each.guild_id)) for each in data.joined_groups]:
        yield f"Groups that you joined: {_some_of(joined)}"
    if data.other_groups:
        yield f"Your place in {counted(data.other_groups, 'group')}, where somebody else put you"


def _competitor(competitor_id: str, people: Directory) -> str:
    person = people.by_id(competitor_id)
    return bold_name(person) if person else f"competitor {plain(competitor_id)}"


def _followed(subscription: Subscription, snapshot: Snapshot) -> str:
    if subscription.problem_id is None:
        return "every running problem"
    results = snapshot.results.get(subscription.problem_id)
    return problem_name(results.problem) if results else f"problem {subscription.problem_id}"


def _joined(group: JoinedGroup, people: Directory, server_name: str | None) -> str:
    server = plain(server_name) if server_name else f"server {group.guild_id}"
    if group.member.competitor_id == str(group.member.discord_id):
        return server
    return f"{server} (as {_competitor(group.member.competitor_id, people)})"


def _some_of(names: Sequence[str]) -> str:
    shown = ", ".join(names[:_MOST_NAMED])
    return f"{shown} and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else shown
