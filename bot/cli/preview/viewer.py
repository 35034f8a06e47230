"""A member of the simulated server, and what they can do there."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import discord
import simcord

from bot.cli.command_line import Invocation, as_client_sends, readings
from bot.cli.preview.client import PreviewBot
from bot.cli.preview.commands import check_limits, with_local_files
from bot.cli.preview.people import Persona
from bot.cli.preview.stage import Stage
from bot.core.errors import SetupError
from bot.core.people import fold
from bot.core.snapshot import Snapshot
from bot.core.text import display_name, plain


class Viewer(simcord.MemberActor):
    """Where a method takes a `channel`, None stands for the viewer's DMs with the bot."""

    def __init__(
        self, env: simcord.Env, member: simcord.MemberActor, persona: Persona, bot: PreviewBot, stage: Stage
    ) -> None:
        super().__init__(env, member.guild, member.user)
        self.persona = persona
        self.caller_id = persona.competitor_id or member.id
        self.bot = bot
        self.stage = stage

    def sees(self, channel: simcord.ChannelHandle | None) -> list[discord.Message]:
        """The messages there, oldest first, without other people's private replies."""
        if channel is None:
            return self.user.dm_channel.history(viewer=self.user)
        return channel.history(viewer=self)

    async def invoke(self, channel: simcord.ChannelHandle | None, invocation: Invocation) -> discord.Interaction:
        """Sends a command, and waits for its reply."""
        check_limits(invocation, self.bot.tree)
        name, options = invocation
        slash = self.user.slash if channel is None else partial(self.slash, channel)
        return await self.stage.interact(partial(slash, name, **options))

    async def suggestions(
        self, channel: simcord.ChannelHandle | None, filled: Invocation, option: str, text: str
    ) -> list[Mapping[str, Any]]:
        """What the bot offers for `text` in one option, given the others."""
        name, others = filled
        autocomplete = self.user.autocomplete if channel is None else partial(self.autocomplete, channel)
        return await self.stage.suggest(partial(autocomplete, name, option, text, **others))

    async def use(self, message: discord.Message, custom_id: str, value: str | None = None) -> discord.Interaction:
        """Presses a button, or picks `value` from a menu."""
        actor = self if message.guild else self.user
        if value is None:
            return await self.stage.interact(partial(actor.click, message, custom_id=custom_id))
        return await self.stage.interact(partial(actor.select, message, [value], custom_id=custom_id))

    async def send(self, channel: simcord.ChannelHandle, content: str = "", **options: Any) -> discord.Message:
        """Runs a line that starts with a slash as a client would, and returns the reply."""
        if not content.startswith("/"):
            return await super().send(channel, content, **options)
        try:
            interaction = await self.invoke(channel, as_client_sends(content, self.bot.tree))
        except SetupError as error:
            return await self.bot.get_partial_messageable(channel.id).send(plain(str(error), 1000))
        return self._replies(channel, interaction)[0]

    async def run(self, channel: simcord.ChannelHandle, line: str) -> list[discord.Message]:
        """The messages that answer a line, read as `ask` reads it."""
        return self._replies(channel, await self.ask(channel, line))

    async def ask(self, channel: simcord.ChannelHandle, line: str) -> discord.Interaction:
        """Sends readings of the line until the bot does not refuse one, and returns the last."""
        for invocation in readings(line, self.bot.tree, self._is_name):
            interaction = await self.invoke(channel, with_local_files(invocation, self.bot.tree))
            if interaction.extras.get("outcome") != "refused":
                break
        return interaction

    def _replies(self, channel: simcord.ChannelHandle, interaction: discord.Interaction) -> list[discord.Message]:
        return [message for message in self.sees(channel) if cause_of(message) == interaction.id]

    def _is_name(self, text: str) -> bool:
        people = (self.bot.services.feed.current or Snapshot()).people
        return any(fold(display_name(person)) == fold(text) for person in people.suggest(text, 1))


def cause_of(message: discord.Message) -> int | None:
    """The id of the interaction that a message answers."""
    return message.interaction_metadata.id if message.interaction_metadata else None
