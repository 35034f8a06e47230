"""/top"""

from typing import Annotated

from discord import app_commands
from discord.ext import commands

from bot.features.top.words import TOP_WORDS, top_request
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import Line
from cogs.support.options import GPU, GROUP, PRIVATE, GpuOption, MomentOption, SinceOption, UserOption
from cogs.support.respond import respond
from cogs.support.visit import Interaction

TopLine = Annotated[str, Line(TOP_WORDS)]


class TopCommand(commands.Cog):
    @app_commands.command(description="The ranking of a problem")
    @app_commands.describe(
        problem="An id or a name, with a GPU or a person if you like: 595, trimul H100 or gemv me",
        gpu=GPU,
        all_submissions="The fastest submissions whoever made them, instead of each person's best",
        at="The standings as of: deadline, 2025-11-20, 2025-11-20 18:30 (UTC) or 3d ago",
        around="Open the page with this person (or me), and see what gains the next place",
        since="Mark who rose and fell since: 1d ago, 2025-11-20 or 2025-11-20 18:30 (UTC)",
        group=GROUP,
        private=PRIVATE,
    )
    async def top(
        self,
        interaction: Interaction,
        problem: TopLine,
        gpu: GpuOption | None = None,
        all_submissions: bool = False,
        at: MomentOption | None = None,
        around: UserOption | None = None,
        since: SinceOption | None = None,
        group: bool = False,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            request = top_request(
                visit, problem, gpu=gpu, all_submissions=all_submissions, at=at, around=around, since=since, group=group
            )
            return await answer(request, visit)

        await respond(interaction, work, private=private)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(TopCommand())
