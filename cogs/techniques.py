"""/techniques"""

from discord import app_commands
from discord.ext import commands

from bot.core.requests import Techniques
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.typed import read_board
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import BoardLine
from cogs.support.options import GPU, PRIVATE, PROBLEM_AND_GPU, GpuOption
from cogs.support.respond import respond
from cogs.support.visit import Interaction


class TechniquesCog(commands.Cog):
    @app_commands.command(description="What sets the fastest kernels apart, and how each idea spread")
    @app_commands.describe(problem=PROBLEM_AND_GPU, gpu=GPU, private=PRIVATE)
    async def techniques(
        self, interaction: Interaction, problem: BoardLine, gpu: GpuOption | None = None, private: bool = False
    ) -> None:
        async def work(visit: Visit) -> Reply:
            board = read_board(visit, problem, gpu)
            return await answer(Techniques(board.problem.id, board.key), visit)

        await respond(interaction, work, private=private)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(TechniquesCog())
