"""/privacy."""

from discord import app_commands
from discord.ext import commands

from bot.core.requests import ShowMyData
from bot.services.answers import answer
from cogs.support.client import KernelRank
from cogs.support.respond import respond
from cogs.support.visit import Interaction


class Privacy(commands.Cog):
    @app_commands.command(description="See what the bot stores about you, and delete it")
    async def privacy(self, interaction: Interaction) -> None:
        await respond(interaction, lambda visit: answer(ShowMyData(), visit), private=True, needs_results=False)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(Privacy())
