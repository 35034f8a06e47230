"""/export."""

from discord import app_commands
from discord.ext import commands

from bot.features.export.answers import export_of
from bot.features.export.reply import export_reply
from bot.render.reply import Reply
from bot.services.typed import read_problem
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import ProblemLine
from cogs.support.options import PRIVATE, PROBLEM
from cogs.support.respond import respond
from cogs.support.visit import Interaction


class ExportCommands(commands.Cog):
    @app_commands.command(description="A problem's results as CSV, without code")
    @app_commands.describe(problem=PROBLEM, private=PRIVATE)
    async def export(self, interaction: Interaction, problem: ProblemLine, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            return export_reply(await export_of(read_problem(visit, problem), visit))

        await respond(interaction, work, private=private)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(ExportCommands())
