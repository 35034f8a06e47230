"""/help."""

from discord import app_commands
from discord.ext import commands

from bot.features.help.examples import examples_from
from bot.features.help.reply import help_page
from bot.render.contact import with_contact
from bot.render.reply import Reply
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.options import PRIVATE
from cogs.support.respond import respond
from cogs.support.visit import Interaction


class HelpCommands(commands.Cog):
    @app_commands.command(description="The commands, with examples, and the ranking rule")
    @app_commands.describe(private=PRIVATE)
    async def help(self, interaction: Interaction, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            settings = visit.services.settings
            return with_contact(help_page(examples_from(visit.snapshot, visit.now, settings.withhold_code)), settings)

        await respond(interaction, work, private=private, needs_results=False)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(HelpCommands())
