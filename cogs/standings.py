"""/standings"""

from typing import Annotated

from discord import app_commands
from discord.ext import commands

from bot.features.standings.words import COMPETITION_AND_PERSON, read_standings
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.competition_line import CompetitionLine
from cogs.support.options import GROUP, PRIVATE, MomentOption, UserOption
from cogs.support.respond import respond
from cogs.support.visit import Interaction

CompetitionOption = Annotated[str, CompetitionLine(COMPETITION_AND_PERSON)]


class StandingsCog(commands.Cog):
    @app_commands.command(description="The overall ranking of a competition, over all its problems")
    @app_commands.describe(
        competition="Such as nvfp4, amd-2026 or helion, with a person if you like: nvfp4 me",
        at="The standings as of: 2025-11-20, 2025-11-20 18:30 (UTC) or 3d ago. By default, the deadlines",
        around="Open the page with this person (or me), and see where a speed-up gains most",
        group=GROUP,
        private=PRIVATE,
    )
    async def standings(
        self,
        interaction: Interaction,
        competition: CompetitionOption,
        at: MomentOption | None = None,
        around: UserOption | None = None,
        group: bool = False,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            request = read_standings(visit, competition, at=at, around=around, group=group)
            return await answer(request, visit)

        await respond(interaction, work, private=private)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(StandingsCog())
