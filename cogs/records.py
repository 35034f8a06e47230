"""/records"""

from discord import app_commands
from discord.ext import commands

from bot.core.moments import parse_since
from bot.core.requests import Records
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.typed import read_board
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import BoardLine
from cogs.support.options import GPU, PRIVATE, PROBLEM_AND_GPU, GpuOption, SinceOption
from cogs.support.respond import respond
from cogs.support.visit import Interaction


class RecordsCommand(commands.Cog):
    @app_commands.command(description="How the record on a problem fell, and who held it")
    @app_commands.describe(
        problem=PROBLEM_AND_GPU,
        gpu=GPU,
        since="Zoom in on the records since: 1d ago, 2025-11-20 or 2025-11-20 18:30 (UTC)",
        private=PRIVATE,
    )
    async def records(
        self,
        interaction: Interaction,
        problem: BoardLine,
        gpu: GpuOption | None = None,
        private: bool = False,
        since: SinceOption | None = None,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            board = read_board(visit, problem, gpu)
            start = int(parse_since(since, board.problem, visit.now).timestamp()) if since else 0
            return await answer(Records(board.problem.id, board.key, since=start), visit)

        await respond(interaction, work, private=private)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(RecordsCommand())
