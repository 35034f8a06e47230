"""/profile"""

from typing import Annotated

from discord import app_commands
from discord.ext import commands

from bot.core.requests import Profile
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.typed import ONE_PERSON
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import ME, Line, line_command
from cogs.support.options import PRIVATE, USER
from cogs.support.respond import respond
from cogs.support.visit import Interaction

ProfileLine = Annotated[str, Line(ONE_PERSON, default=ME)]


class ProfileCommand(commands.Cog):
    @line_command(description="Someone's place on every board they entered")
    @app_commands.describe(user=USER, private=PRIVATE)
    async def profile(self, interaction: Interaction, user: ProfileLine | None = None, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            person = visit.find_person(visit.read(user, ONE_PERSON).person or "me")
            return await answer(Profile(person.key), visit)

        await respond(interaction, work, private=private)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(ProfileCommand())
