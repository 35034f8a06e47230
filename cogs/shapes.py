"""/shapes"""

from typing import Annotated

from discord import app_commands
from discord.ext import commands

from bot.features.shapes.words import BOARD_AND_PERSON, read_shapes
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import Line
from cogs.support.options import PRIVATE, GpuOption, UserOption
from cogs.support.respond import respond
from cogs.support.visit import Interaction

ShapesLine = Annotated[str, Line(BOARD_AND_PERSON)]


class ShapesCog(commands.Cog):
    @app_commands.command(description="Shape by shape: the fastest time, yours, and the speed of light")
    @app_commands.describe(
        problem="An id or a name, with a person or a GPU if you like: 595 or gemv NAME",
        gpu="By default, the busiest one that they entered",
        user="Whose best to set against the fastest; by default, yours",
        private=PRIVATE,
    )
    async def shapes(
        self,
        interaction: Interaction,
        problem: ShapesLine,
        gpu: GpuOption | None = None,
        user: UserOption | None = None,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            return await answer(read_shapes(visit, problem, gpu, user), visit)

        await respond(interaction, work, private=private)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(ShapesCog())
