"""/progress"""

from typing import Annotated

from discord import app_commands
from discord.ext import commands

from bot.features.progress.page import MOST_RIVALS
from bot.features.progress.words import PROGRESS_WORDS, progress_request
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import ME, Line, line_command
from cogs.support.options import PRIVATE, GpuOption, ProblemOption, SinceOption, UsersOption
from cogs.support.respond import respond
from cogs.support.visit import Interaction

ProgressLine = Annotated[str, Line(PROGRESS_WORDS, default=ME)]


class ProgressCommand(commands.Cog):
    @line_command(description="One person's climb on a problem, as a chart")
    @app_commands.describe(
        user="A name or me, with a problem and rivals if you like: me 595 vs NAME",
        problem="An id, a name or a short name; by default, the one that they last worked on",
        gpu="By default, the busiest one that they entered",
        vs=f"Up to {MOST_RIVALS} more people for the same chart, with commas between",
        since="Zoom in on what came after: 1d ago, 2025-11-20 or 2025-11-20 18:30 (UTC)",
        private=PRIVATE,
    )
    async def progress(
        self,
        interaction: Interaction,
        user: ProgressLine | None = None,
        problem: ProblemOption | None = None,
        gpu: GpuOption | None = None,
        vs: UsersOption | None = None,
        since: SinceOption | None = None,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            request = progress_request(visit, user, problem=problem, gpu=gpu, vs=vs, since=since)
            return await answer(request, visit)

        await respond(interaction, work, private=private)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(ProgressCommand())
