"""/search"""

from collections.abc import Iterator
from typing import Annotated

from discord import app_commands
from discord.ext import commands

from bot.features.search.answers import answer_typed
from bot.features.search.suggestions import suggest_queries
from bot.features.search.words import read_options
from bot.render.reply import Reply
from bot.services.findings import HitOrder
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import line_command
from cogs.support.options import PRIVATE, GpuOption, ProblemOption, Suggestion, TextOption
from cogs.support.respond import respond
from cogs.support.visit import Interaction


class _Query(TextOption):
    def suggest(self, visit: Visit, typed: str) -> Iterator[Suggestion]:
        return suggest_queries(typed)


QueryOption = Annotated[str, _Query()]


class SearchCog(commands.Cog):
    @line_command(description="Find open code by idea, toolchain or text")
    @app_commands.describe(
        query="One or more ideas or toolchains, text such as tcgen05.mma, or all; then a problem, if you like",
        problem="By default, all whose code is open",
        gpu="By default, all",
        within="At most this many times the best time of its board, such as 2",
        sort="By default, the fastest first",
        private=PRIVATE,
    )
    @app_commands.choices(sort=[app_commands.Choice(name=each.value, value=each.value) for each in HitOrder])
    async def search(
        self,
        interaction: Interaction,
        query: QueryOption | None = None,
        problem: ProblemOption | None = None,
        gpu: GpuOption | None = None,
        within: app_commands.Range[float, 1.0, 1e6] | None = None,
        sort: str = HitOrder.FASTEST.value,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            return await answer_typed(read_options(visit, query, problem, gpu, within, sort), visit)

        await respond(interaction, work, private=private)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(SearchCog())
