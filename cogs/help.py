"""/help."""

from functools import partial

from discord import app_commands
from discord.ext import commands

from bot.core.requests import Help
from bot.services.answers import answer
from cogs.support.client import KernelRank
from cogs.support.options import PRIVATE
from cogs.support.respond import respond
from cogs.support.visit import Interaction


class HelpCommands(commands.Cog):
    @app_commands.command(description="The commands, with examples, and the ranking rule")
    @app_commands.describe(private=PRIVATE)
    async def help(self, interaction: Interaction, private: bool = False) -> None:
        await respond(interaction, partial(answer, Help()), private=private, needs_results=False)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(HelpCommands())
