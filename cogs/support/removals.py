"""Deletes the group and subscriptions of a server that has removed the bot."""

import logging
from collections.abc import Iterable

import discord

from bot.db.groups import forget_servers, possible_servers
from bot.db.state import State
from bot.runtime.retry import retrying
from bot.services.feed import LONGEST_BACK_OFF
from bot.services.hub import Services
from cogs.support.server_list import ServerList

log = logging.getLogger(__name__)

_UNKNOWN_USER = 10013  # Discord's code


class Removals:
    def __init__(self, services: Services, client: discord.Client, servers: ServerList) -> None:
        self._services, self._client, self._servers = services, client, servers
        self._dm_owners: set[int] = set()  # the owners that Discord has said are people

    async def run(self) -> None:
        while await self._servers.may_have_shrunk.wait():
            self._servers.may_have_shrunk.clear()
            await retrying(self._services.settings.poll_seconds, LONGEST_BACK_OFF, report=_report)(self._sweep)

    async def _sweep(self) -> None:
        state = await self._services.state.require()
        has_group = await possible_servers(state)
        self._dm_owners.intersection_update(has_group)
        absent = set(filter(self._servers.lacks, has_group))
        servers = {owner_id for owner_id in absent if has_group[owner_id] or owner_id in self._servers.ever_listed}
        await self._forget(state, servers)
        # The rows do not say whether any other owner is a server, or a person who follows a problem in a DM.
        for owner_id in absent - servers - self._dm_owners:
            if await self._is_person(owner_id):
                self._dm_owners.add(owner_id)
            else:
                await self._forget(state, [owner_id])

    async def _is_person(self, owner_id: int) -> bool:
        try:
            await self._client.fetch_user(owner_id)
        except discord.NotFound as error:
            if error.code != _UNKNOWN_USER:
                raise
            return False
        return True

    async def _forget(self, state: State, guild_ids: Iterable[int]) -> None:
        # Asked again, since the bot may have been added back during a wait.
        if gone := list(filter(self._servers.lacks, guild_ids)):
            await forget_servers(state, gone)
            log.info("Servers that removed the bot, and are now forgotten: %d.", len(gone))


def _report(error: Exception) -> None:
    """The state keeper logs why its database is away."""
    if isinstance(error, discord.HTTPException):
        log.warning("Cannot ask Discord which servers removed the bot (status %d). Trying again.", error.status)
