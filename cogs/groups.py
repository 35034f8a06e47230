"""/group: its signatures and suggestions, and Discord's permissions."""

import asyncio
from collections.abc import Sequence
from typing import Annotated, Any

from discord import app_commands
from discord.ext import commands

from bot.core.errors import Busy, Mistake, SetupError, Unavailable
from bot.core.model import Person
from bot.core.people import fold, matching
from bot.core.requests import GroupList
from bot.core.text import display_name
from bot.features.groups import answers, reply
from bot.render.reply import LABEL_LIMIT, MOST_OPTIONS, Reply, label
from bot.services.answers import answer
from bot.services.groups import group_of
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import PersonLine
from cogs.support.options import PRIVATE, USER, TextOption
from cogs.support.respond import respond
from cogs.support.servers import check_bot_is_member, check_manages
from cogs.support.visit import DiscordVisit, Interaction

_SUGGESTING_SECONDS = 2  # Discord allows three
_PRIVATE_BY_DEFAULT = f"{PRIVATE} (the default here)"


class _MemberOption(TextOption):
    async def autocomplete(self, interaction: Interaction, value: Any, /) -> list[app_commands.Choice[Any]]:
        """Suggests the group's members. Unlike other suggestions, these wait for the bot's own database."""
        snapshot = interaction.client.services.feed.current
        typed = str(value).strip()
        if snapshot is None or len(typed.encode()) > LABEL_LIMIT:
            return []
        try:
            async with asyncio.timeout(_SUGGESTING_SECONDS):
                group = await group_of(DiscordVisit(interaction, snapshot, private=True))
                members = await group.members()
        except (Mistake, Busy, Unavailable, SetupError, TimeoutError):
            return []
        people = list(dict.fromkeys(member.person(snapshot.people) for member in members))
        return [app_commands.Choice(name=label(name), value=id_) for name, id_ in _offers(people, typed)]


def _offers(people: Sequence[Person], typed: str) -> list[tuple[str, str]]:
    """The name and id of those who match, best first."""
    names = [fold(display_name(person)) for person in people]
    found = matching(fold(typed), names, MOST_OPTIONS - 1)
    offers = [(display_name(people[index]), people[index].id[:LABEL_LIMIT]) for index in found]
    # Enter takes the first suggestion, and must not remove someone whose name is only alike.
    if found and not names[found[0]].startswith(fold(typed)):
        offers.insert(0, (typed, typed))
    return offers


_MemberName = Annotated[str, _MemberOption()]


class Groups(commands.Cog):
    group = app_commands.Group(name="group", description="This server's own people, for `group:True`")

    @group.command(description="Put yourself in this server's group")
    @app_commands.describe(private=_PRIVATE_BY_DEFAULT)
    async def join(self, interaction: Interaction, private: bool = True) -> None:
        async def work(visit: Visit) -> Reply:
            group = await group_of(visit)
            check_bot_is_member(interaction)
            return reply.joined_reply(await answers.join(visit, group))

        await respond(interaction, work, private=private, shows_results=False)

    @group.command(description="Take yourself out of this server's group")
    @app_commands.describe(private=_PRIVATE_BY_DEFAULT)
    async def leave(self, interaction: Interaction, private: bool = True) -> None:
        async def work(visit: Visit) -> Reply:
            group = await group_of(visit)
            return reply.left_reply(await answers.leave(visit, group))

        await respond(interaction, work, private=private, needs_results=False)

    @group.command(description="Put a competitor in this server's group (needs Manage Server)")
    @app_commands.describe(user=USER, private=PRIVATE)
    async def add(self, interaction: Interaction, user: PersonLine, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            group = await group_of(visit)
            check_manages(interaction, "`/group join` puts you in the group yourself.")
            check_bot_is_member(interaction)
            return reply.added_reply(await answers.add(visit, group, user))

        await respond(interaction, work, private=private, shows_results=False)

    @group.command(description="Take someone out of this server's group (needs Manage Server)")
    @app_commands.describe(user=USER, private=PRIVATE)
    async def remove(self, interaction: Interaction, user: _MemberName, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            group = await group_of(visit)
            check_manages(interaction, "`/group leave` takes you out yourself.")
            return reply.removed_reply(await answers.remove(visit, group, user))

        await respond(interaction, work, private=private, shows_results=False)

    @group.command(name="list", description="Who is in this server's group")
    @app_commands.describe(private=PRIVATE)
    async def list_(self, interaction: Interaction, private: bool = False) -> None:
        await respond(interaction, lambda visit: answer(GroupList(), visit), private=private)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(Groups())
