"""Sends the line of `kernelrank ask`, a command or a control, to the bot in a simulated server."""

import re
from functools import partial

from discord import app_commands
from discord.ext import commands

from bot.cli.preview.client import PreviewBot
from bot.cli.preview.guild import server_with
from bot.cli.script_answer import Press, read_press
from bot.services.answers import answer
from bot.services.container import Services
from cogs.support.respond import Answered, answered, respond
from cogs.support.visit import Interaction

_WRITES = {"watch", "group", "link", "unlink"}


async def send_line(services: Services, line: str) -> Answered:
    """How the bot answers the server's manager."""
    press = read_press(line)
    command = next(iter(re.findall(r"\w+", line.lower())), "")
    bot = PreviewBot(services, only_command=command)
    async with server_with(bot) as (_, (manager, *_), channel):
        if press:
            await bot.add_cog(_Pressing(press))
            await bot.register_commands()
            send = partial(manager.invoke, channel, ("press", {}))
        else:
            send = partial(manager.ask, channel, line)
        sent = answered(await send())
        # The website's problems are loaded as they are asked about. What changes something is never sent twice.
        may_write = command in _WRITES or (press is not None and not press.request.needs_results)
        if not may_write and await services.feed.ready():
            sent = answered(await send())
        return sent


class _Pressing(commands.Cog):
    """Presses a control of a message that an earlier run printed. Like a control, it grants nothing."""

    def __init__(self, press: Press) -> None:
        self._press = press

    @app_commands.command(description="Press a control")
    async def press(self, interaction: Interaction) -> None:
        request = self._press.request
        await respond(
            interaction, partial(answer, request), private=self._press.private, needs_results=request.needs_results
        )
