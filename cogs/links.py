"""/link and /unlink."""

from discord import app_commands
from discord.ext import commands

from bot.features.links import answers
from bot.features.links.reply import link_reply
from bot.render.reply import Reply
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import PersonLine
from cogs.support.options import PRIVATE
from cogs.support.respond import respond
from cogs.support.visit import Interaction

_PRIVATE_BY_DEFAULT = f"{PRIVATE} (the default here)"


class Links(commands.Cog):
    @app_commands.command(description="Say which competitor `me` means, if you use a GitHub or Google login")
    @app_commands.describe(user="Your name on the boards", private=_PRIVATE_BY_DEFAULT)
    async def link(self, interaction: Interaction, user: PersonLine, private: bool = True) -> None:
        async def work(visit: Visit) -> Reply:
            return link_reply(await answers.link(visit, user))

        await respond(interaction, work, private=private, shows_results=False)

    @app_commands.command(description="Make `me` mean your Discord account again")
    @app_commands.describe(private=_PRIVATE_BY_DEFAULT)
    async def unlink(self, interaction: Interaction, private: bool = True) -> None:
        async def work(visit: Visit) -> Reply:
            return link_reply(await answers.unlink(visit))

        await respond(interaction, work, private=private, needs_results=False)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(Links())
