"""Deletes the group and subscriptions of a server that has removed the bot."""

import logging
from collections.abc import Iterable

import discord

from bot.core.errors import Unavailable
from bot.db.state import StateDatabase
from bot.features.privacy.store import forget_servers, possible_servers
from bot.runtime.logs import Outage
from bot.runtime.loop import Loop
from bot.services.container import Services
from cogs.support.server_list import ServerList

log = logging.getLogger(__name__)

_UNKNOWN_USER = 10013  # Discord's code


class Removals:
    """Compares the stored owners with the gateway's list of servers, whenever that may have shrunk."""

    def __init__(self, services: Services, client: discord.Client, servers: ServerList) -> None:
        self._services = services
        self._client = client
        self._servers = servers
        self._dm_owners: set[int] = set()  # the owners that Discord has said are people

    async def run(self) -> None:
        """Ends only when it is cancelled."""
        outage = Outage(log, "Servers that removed the bot are not being forgotten. %s")
        pause = self._services.settings.poll_seconds
        await Loop(self._sweep, outage, pause=pause, trigger=self._servers.may_have_shrunk).run()

    async def _sweep(self) -> None:
        await self._services.state.ready()
        state = self._services.state.store
        if state is None:
            raise Unavailable("The bot's own database is away.")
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
        except discord.HTTPException as error:
            if error.code != _UNKNOWN_USER:
                raise Unavailable(f"Discord answered with status {error.status}.") from None
            return False
        return True

    async def _forget(self, state: StateDatabase, guild_ids: Iterable[int]) -> None:
        # Asked again, since the bot may have been added back during a wait.
        gone = [guild_id for guild_id in guild_ids if self._servers.lacks(guild_id)]
        if gone:
            await forget_servers(state, gone)
            log.info("Servers that removed the bot, and are now forgotten: %d.", len(gone))
