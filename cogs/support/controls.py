"""Answers buttons and menus, however old, and commands that reach no cog."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.core.errors import Mistake
from bot.core.requests import decode
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.delivery import SHOW, read_control
from cogs.support.respond import respond
from cogs.support.visit import Interaction


class Controls(commands.Cog):
    """Answers every button and menu from its id alone, so that none expires."""

    # A listener rather than DynamicItem: that only logs errors, and ignores an id it does not know.
    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        """Replaces the presser's own message, and answers anyone else in private."""
        if interaction.type is not discord.InteractionType.component or interaction.message is None:
            return
        verb, encoded = read_control(interaction)
        request = decode(encoded, interaction.message.content)

        async def work(visit: Visit) -> Reply:
            if request is None:
                raise Mistake("This version of the bot does not know that control. Run the command again.")
            return await answer(request, visit)

        is_private = interaction.message.flags.ephemeral
        origin = interaction.message.interaction_metadata
        is_own = is_private or (origin is not None and origin.user.id == interaction.user.id)
        in_place = verb.startswith(SHOW) and is_own
        needs_results = request is not None and request.needs_results
        private = is_private or not in_place
        await respond(interaction, work, private=private, in_place=in_place, needs_results=needs_results)


async def _on_command_error(interaction: Interaction, error: app_commands.AppCommandError) -> None:
    async def work(_visit: Visit) -> Reply:
        if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            raise Mistake("That command has changed. Reload Discord and try again, or see `/help`.")
        raise error

    await respond(interaction, work, private=True)


async def setup(bot: KernelRank) -> None:
    bot.tree.error(_on_command_error)
    await bot.add_cog(Controls())
