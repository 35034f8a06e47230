"""/recap"""

from collections.abc import Iterator
from typing import Annotated

from discord import app_commands
from discord.ext import commands

from bot.core.words.terms import Words
from bot.core.words.vocabulary import Kind
from bot.features.recap.words import COMPETITION_OR_PROBLEM, read_recap
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.competition_line import CompetitionLine
from cogs.support.options import GROUP, PRIVATE, Suggestion
from cogs.support.respond import respond
from cogs.support.visit import DiscordVisit, Interaction


class _CompetitionOrProblem(CompetitionLine):
    """Suggests competitions, and problems after them."""

    def offers(self, visit: DiscordVisit, kind: Kind, typed: str, rest: Words) -> Iterator[Suggestion]:
        yield from super().offers(visit, kind, typed, rest)
        if kind is Kind.COMPETITION:
            yield from super().offers(visit, Kind.PROBLEM, typed, rest)


SubjectOption = Annotated[str, _CompetitionOrProblem(COMPETITION_OR_PROBLEM)]


class RecapCog(commands.Cog):
    @app_commands.command(description="A competition's whole story, as a page to keep or publish")
    @app_commands.describe(competition="Such as nvfp4 or trimul, or one problem: 595", group=GROUP, private=PRIVATE)
    async def recap(
        self, interaction: Interaction, competition: SubjectOption, group: bool = False, private: bool = False
    ) -> None:
        async def work(visit: Visit) -> Reply:
            return await answer(read_recap(visit, competition, group=group), visit)

        await respond(interaction, work, private=private)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(RecapCog())
