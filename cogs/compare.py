"""/compare"""

from discord import app_commands
from discord.ext import commands

from bot.features.compare.words import read_comparison
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.options import PRIVATE
from cogs.support.respond import respond
from cogs.support.submission_options import SubmissionOption, SubmissionsOption
from cogs.support.visit import Interaction


class CompareCommands(commands.Cog):
    """Two submissions side by side."""

    @app_commands.command(description="What changed between two submissions, in speed and in code")
    @app_commands.describe(
        first="Before and after: two submission ids, or two names or places and a problem",
        second="After, if `first` has only one",
        private=PRIVATE,
    )
    async def compare(
        self,
        interaction: Interaction,
        first: SubmissionsOption,
        second: SubmissionOption | None = None,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            return await answer(read_comparison(visit, first, second), visit)

        await respond(interaction, work, private=private)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(CompareCommands())
