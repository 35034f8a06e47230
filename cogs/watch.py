"""/watch: its signatures, and Discord's permissions. bot/features/watch does the rest."""

from collections.abc import Iterable
from typing import Annotated, Literal

from discord import app_commands
from discord.ext import commands

from bot.features.watch import answers, reply
from bot.features.watch.subscription import MOST_FOLLOWED, Digest
from bot.features.watch.words import DEFAULT_TOP, DEFAULT_TOP_OF_DIGEST_OR_GROUP, PROBLEM_OR_ALL
from bot.features.watch.zones import suggest_zones
from bot.render.reply import MOST_OPTIONS, Reply
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import Line, line_command
from cogs.support.options import GROUP, PRIVATE, Suggestion, TextOption
from cogs.support.respond import respond
from cogs.support.servers import check_can_post, check_manages
from cogs.support.visit import DiscordVisit, Interaction

_ToAdd = Annotated[str, Line(PROBLEM_OR_ALL, ("all", "all"))]
# `all` is not offered, or a stray Enter would remove everything.
_ToRemove = Annotated[str, Line(PROBLEM_OR_ALL)]


class _Zone(TextOption):
    def suggest(self, visit: DiscordVisit, typed: str) -> Iterable[Suggestion]:
        return ((name, name) for name in suggest_zones(typed, MOST_OPTIONS))


_ZoneOption = Annotated[str, _Zone()]


class Watching(commands.Cog):
    watch = app_commands.Group(name="watch", description="Follow a competition")

    @line_command(description="Announce records and changes of place in this channel")
    @app_commands.describe(
        problem="A problem, or all: every running problem, future ones too",
        top=f"How many places to follow; by default {DEFAULT_TOP}, "
        f"or {DEFAULT_TOP_OF_DIGEST_OR_GROUP} for a digest or the group",
        digest="One summary a day or a week, instead of each event",
        group=GROUP,
        hour="When the digest comes, from 0 to 23",
        zone="The time zone of that hour, such as Europe/Berlin; by default UTC",
        private=PRIVATE,
    )
    async def add(
        self,
        interaction: Interaction,
        problem: _ToAdd | None = None,
        top: app_commands.Range[int, 1, MOST_FOLLOWED] | None = None,
        private: bool = False,
        digest: Literal["daily", "weekly"] | None = None,
        group: bool = False,
        hour: app_commands.Range[int, 0, 23] | None = None,
        zone: _ZoneOption | None = None,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            _check_manages_here(interaction)
            await answers.check_can_follow(visit, of_group=group)
            await check_can_post(interaction)
            how_often = Digest(digest) if digest else None
            made = await answers.subscribe(visit, problem, top, how_often, of_group=group, hour=hour, zone=zone)
            return reply.subscribed_reply(made)

        await respond(interaction, work, private=private, shows_results=False)

    @watch.command(name="list", description="What this server follows")
    @app_commands.describe(private=PRIVATE)
    async def list_(self, interaction: Interaction, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            _check_manages_here(interaction)
            return reply.list_reply(await answers.list_subscriptions(visit))

        await respond(interaction, work, private=private, shows_results=False)

    @line_command(description="Stop announcing in this channel")
    @app_commands.describe(
        problem="A problem, or all: everything this channel follows",
        suspended="Instead, remove the server's suspended subscriptions, such as those of deleted channels",
        private=PRIVATE,
    )
    async def remove(
        self,
        interaction: Interaction,
        problem: _ToRemove | None = None,
        suspended: bool = False,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            _check_manages_here(interaction)
            return reply.unsubscribed_reply(await answers.unsubscribe(visit, problem, suspended=suspended))

        await respond(interaction, work, private=private, needs_results=False)

    watch.add_command(add)
    watch.add_command(remove)

    @watch.command(description="Turn on or off a DM when you are overtaken")
    @app_commands.describe(private=f"{PRIVATE} (the default here)")
    async def me(self, interaction: Interaction, private: bool = True) -> None:
        async def work(visit: Visit) -> Reply:
            return reply.dms_reply(await answers.toggle_dms(visit))

        await respond(interaction, work, private=private, needs_results=False)


def _check_manages_here(interaction: Interaction) -> None:
    """Outside a server, the subscriptions are the caller's own."""
    if interaction.guild_id is not None:
        check_manages(interaction, "For yourself, use it in a DM with the bot, or `/watch me`.")


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(Watching())
