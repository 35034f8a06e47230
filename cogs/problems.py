"""/problems, /problem and /stats."""

from discord import app_commands
from discord.ext import commands

from bot.core.requests import About, Problems
from bot.features.problems.answers import stats_of
from bot.features.problems.stats_reply import stats_reply
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.typed import read_problem
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import ProblemLine
from cogs.support.options import PRIVATE, PROBLEM
from cogs.support.respond import respond
from cogs.support.visit import Interaction


class CatalogCommands(commands.Cog):
    @app_commands.command(description="Every problem, running ones first")
    @app_commands.describe(private=PRIVATE)
    async def problems(self, interaction: Interaction, private: bool = False) -> None:
        await respond(interaction, lambda visit: answer(Problems(), visit), private=private)

    @app_commands.command(description="A problem's task, shapes, leaders and starter code")
    @app_commands.describe(problem=PROBLEM, private=PRIVATE)
    async def problem(self, interaction: Interaction, problem: ProblemLine, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            return await answer(About(read_problem(visit, problem).problem.id), visit)

        await respond(interaction, work, private=private)

    @app_commands.command(description="How many submissions, people and runs a problem has")
    @app_commands.describe(problem=PROBLEM, private=PRIVATE)
    async def stats(self, interaction: Interaction, problem: ProblemLine, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            return stats_reply(stats_of(read_problem(visit, problem)))

        await respond(interaction, work, private=private)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(CatalogCommands())
