"""/submissions"""

from typing import Annotated

from discord import app_commands
from discord.ext import commands

from bot.features.submissions.words import PERSON_AND_PROBLEM, read_submissions
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import ME, Line, line_command
from cogs.support.options import PRIVATE, ProblemOption
from cogs.support.respond import respond
from cogs.support.visit import Interaction

SubmissionsLine = Annotated[str, Line(PERSON_AND_PROBLEM, default=ME)]


class SubmissionsCog(commands.Cog):
    @line_command(description="Someone's latest submissions, and why any was not ranked")
    @app_commands.describe(
        user="A name or me, with a problem if you like", problem="By default, all of them", private=PRIVATE
    )
    async def submissions(
        self,
        interaction: Interaction,
        user: SubmissionsLine | None = None,
        problem: ProblemOption | None = None,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            return await answer(read_submissions(visit, user, problem), visit)

        await respond(interaction, work, private=private)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(SubmissionsCog())
