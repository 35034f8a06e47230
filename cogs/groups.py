"""/group: who a server counts as its own."""

import asyncio
from contextlib import suppress
from typing import Annotated, Any

from discord import app_commands
from discord.ext import commands

from bot.core.errors import Busy, Mistake, SetupError, Unavailable
from bot.core.groups import Member
from bot.core.people import fold, matching
from bot.core.requests import GroupList
from bot.core.text import bold_name, display_name
from bot.features.groups import reply as groups
from bot.render.reply import LABEL_LIMIT, MOST_OPTIONS, Reply, label
from bot.services.answers import answer
from bot.services.groups import group_of, storable
from bot.services.typed import read_person
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import PersonLine
from cogs.support.options import PRIVATE, USER, TextOption
from cogs.support.respond import respond
from cogs.support.servers import check_bot_is_member, check_manages
from cogs.support.visit import DiscordVisit, Interaction

_SUGGESTING_SECONDS = 2  # Discord allows three


class _Member(TextOption):
    async def autocomplete(self, interaction: Interaction, value: Any, /) -> list[app_commands.Choice[Any]]:
        """Unlike other suggestions, these come from the bot's own database."""
        if snapshot := interaction.client.services.feed.current:
            with suppress(Mistake, Busy, Unavailable, SetupError, TimeoutError):
                async with asyncio.timeout(_SUGGESTING_SECONDS):
                    members = await (await group_of(DiscordVisit(interaction, snapshot, private=True))).members()
                people = list(dict.fromkeys(member.person(snapshot.people) for member in members))
                names = [fold(display_name(person)) for person in people]
                typed = str(value).strip()
                if len(typed.encode()) > LABEL_LIMIT:
                    return []
                found = matching(fold(typed), names, MOST_OPTIONS - 1)
                offers = [(display_name(people[index]), people[index].id[:100]) for index in found]
                # Enter takes the first suggestion, and must not remove someone whose name is only alike.
                if found and not names[found[0]].startswith(fold(typed)):
                    offers.insert(0, (typed, typed))
                return [app_commands.Choice(name=label(name), value=id_) for name, id_ in offers]
        return []


class Groups(commands.Cog):
    group = app_commands.Group(name="group", description="This server's own people, for `group:True`")

    @group.command(description="Put yourself in this server's group")
    @app_commands.describe(private=f"{PRIVATE} (the default here)")
    async def join(self, interaction: Interaction, private: bool = True) -> None:
        async def work(visit: Visit) -> Reply:
            group = await group_of(visit)
            check_bot_is_member(interaction)
            link = visit.services.state.linked_to(visit.user_id)
            member = Member(link or str(visit.user_id), visit.user_id, visit.now)
            return groups.joined(member, visit.snapshot.people, is_new=await group.add(member))

        await respond(interaction, work, private=private)

    @group.command(description="Take yourself out of this server's group")
    @app_commands.describe(private=f"{PRIVATE} (the default here)")
    async def leave(self, interaction: Interaction, private: bool = True) -> None:
        async def work(visit: Visit) -> Reply:
            group = await group_of(visit)
            # Not by the link, or anyone could remove anyone.
            left = await group.remove(lambda member: member.has_id(str(visit.user_id)))
            link = visit.services.state.linked_to(visit.user_id)
            remains = any(member.competitor_id == link for member in await group.members())
            if not left and not remains:
                raise Mistake("You are not in this server's group. `/group list` shows who is.")
            return groups.left(link_remains=remains)

        await respond(interaction, work, private=private, needs_results=False)

    @group.command(description="Put a competitor in this server's group (needs Manage Server)")
    @app_commands.describe(user=USER, private=PRIVATE)
    async def add(self, interaction: Interaction, user: PersonLine, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            group = await group_of(visit)
            check_manages(interaction, "`/group join` puts you in the group yourself.")
            check_bot_is_member(interaction)
            person = storable(read_person(visit, user))
            if not await group.add(Member(person.id, None, visit.now)):
                raise Mistake(f"{bold_name(person)} is already in this server's group.")
            return groups.added(person)

        await respond(interaction, work, private=private)

    @group.command(description="Take someone out of this server's group (needs Manage Server)")
    @app_commands.describe(user=USER, private=PRIVATE)
    async def remove(self, interaction: Interaction, user: Annotated[str, _Member()], private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            group = await group_of(visit)
            check_manages(interaction, "`/group leave` takes you out yourself.")
            # An id or a mention is not looked up, since a member need not be on any board.
            typed_id = user.strip().removeprefix("<@").removeprefix("!").removesuffix(">")
            gone = await group.remove(lambda member: member.has_id(typed_id))
            if not gone:
                person = read_person(visit, user)
                if not (gone := await group.remove(lambda member: member.competitor_id == person.id)):
                    raise Mistake(f"{bold_name(person)} is not in this server's group. `/group list` shows who is.")
            return groups.removed(gone[0].person(visit.snapshot.people))

        await respond(interaction, work, private=private)

    @group.command(name="list", description="Who is in this server's group")
    @app_commands.describe(private=PRIVATE)
    async def list_(self, interaction: Interaction, private: bool = False) -> None:
        await respond(interaction, lambda visit: answer(GroupList(), visit), private=private)


@answer.register
async def _list(request: GroupList, visit: Visit) -> Reply:
    return groups.listing(request, await (await group_of(visit)).members(), visit.snapshot.people)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(Groups())
