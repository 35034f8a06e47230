"""A visit that came from Discord."""

from functools import partial
from typing import TypeAlias

import discord

from bot.core.model import Submission
from bot.core.snapshot import Snapshot
from bot.services.picks import pick_one
from bot.services.visit import Caller, Visit
from cogs.support.client import KernelRank

Interaction: TypeAlias = discord.Interaction[KernelRank]


def _server_name(client: KernelRank, guild_id: int) -> str | None:
    guild = client.get_guild(guild_id)
    return guild.name if guild else None


class DiscordVisit(Visit):
    """Cogs and suggestions may look at the interaction. Features get a plain `Visit`, and cannot."""

    def __init__(
        self, interaction: Interaction, snapshot: Snapshot, private: bool, asked: set[int] | None = None
    ) -> None:
        caller = Caller(
            interaction.user.id,
            interaction.guild_id,
            interaction.channel_id,
            interaction.filesize_limit,
            partial(_server_name, interaction.client),
        )
        super().__init__(interaction.client.services, caller, snapshot, private=private, asked=asked)
        self.interaction = interaction

    def find_submission(self, typed: str) -> Submission:
        """By its id, or by a person or a place and a problem. Kept for cogs written against the first release."""
        return pick_one(self, typed).submission
