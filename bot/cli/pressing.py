"""Lets `ask` press a control of a message that an earlier run printed."""

from functools import partial

from discord import app_commands
from discord.ext import commands

from bot.cli.script_answer import Press
from bot.services.answers import answer
from cogs.support.respond import respond
from cogs.support.visit import Interaction


class Pressing(commands.Cog):
    """A command that only the simulated Discord has. Like a control, it grants nothing."""

    def __init__(self, press: Press) -> None:
        self._press = press

    @app_commands.command(description="Press a control")
    async def press(self, interaction: Interaction) -> None:
        request = self._press.request
        await respond(
            interaction, partial(answer, request), private=self._press.private, needs_results=request.needs_results
        )
