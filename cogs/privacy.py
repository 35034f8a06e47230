"""/privacy, and the buttons that delete the caller's data."""

from contextlib import suppress

from discord import app_commands
from discord.ext import commands

from bot.core.errors import Mistake, SetupError, Unavailable
from bot.core.requests import AskToDeleteMyData, DeleteMyData, ShowMyData
from bot.features.privacy import reply
from bot.features.privacy.store import delete_personal_data, read_personal_data
from bot.render.contact import with_contact
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.respond import respond
from cogs.support.visit import DiscordVisit, Interaction

_NOT_YOURS = "That button was not meant for you, so nothing was done. `/privacy` shows your own data."


class Privacy(commands.Cog):
    @app_commands.command(description="See what the bot stores about you, and delete it")
    async def privacy(self, interaction: Interaction) -> None:
        await respond(interaction, lambda visit: answer(ShowMyData(), visit), private=True, needs_results=False)


@answer.register
async def _show(_request: ShowMyData, visit: Visit) -> Reply:
    def server_name(guild_id: int) -> str | None:
        assert isinstance(visit, DiscordVisit)
        guild = visit.interaction.client.get_guild(guild_id)
        return guild.name if guild else None

    _check_private(visit)
    data = None
    with suppress(Mistake, SetupError, Unavailable):  # the rest, and the contact above all, is still worth having
        data = await read_personal_data(await visit.services.state.require(), visit.user_id)
    return with_contact(reply.overview(data, visit.snapshot, server_name), visit.services.settings)


@answer.register
async def _ask(_request: AskToDeleteMyData, visit: Visit) -> Reply:
    _check_private(visit)
    data = await read_personal_data(await visit.services.state.require(), visit.user_id)
    return reply.question(data, visit.user_id)


@answer.register
async def _delete(request: DeleteMyData, visit: Visit) -> Reply:
    if request.confirmed_by != visit.user_id:
        raise Mistake(_NOT_YOURS)
    await delete_personal_data(await visit.services.state.require(), visit.user_id)
    visit.code.forget_own_analyses()
    return with_contact(reply.deleted(), visit.services.settings)


def _check_private(visit: Visit) -> None:
    if not visit.private:
        raise Mistake("Your data is shown only to you. Use `/privacy`.")


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(Privacy())
