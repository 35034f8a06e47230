"""The Discord client."""

import asyncio
import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

import cogs
from bot.services.answers import load_features
from bot.services.container import Services
from cogs.support.server_list import ServerList

COGS = [module.name for module in pkgutil.iter_modules(cogs.__path__) if not module.ispkg]
TO_POST = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
)


class KernelRank(commands.AutoShardedBot):
    """The bot: it loads every cog, and holds the services that they share."""

    def __init__(self, services: Services, connector: aiohttp.BaseConnector | None = None) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=True),
            max_messages=None,
            connector=connector,
            enable_debug_events=True,  # for on_socket_raw_receive
            shard_count=services.settings.shard_count,
            shard_ids=list(services.settings.shard_ids) or None,  # type: ignore[arg-type]
        )
        self.services = services
        self.servers = ServerList()
        self.is_draining = False
        self.commands_refused = False  # Discord would not register them
        self._in_flight: set[asyncio.Future[None]] = set()

    async def setup_hook(self) -> None:
        load_features()
        await self.load_cogs(*COGS)

    async def load_cogs(self, *names: str) -> None:
        """Loads these modules of `cogs`, and the one that answers every control."""
        for name in (*names, "support.controls"):
            # A login that is tried again runs this again.
            if f"cogs.{name}" not in self.extensions:
                await self.load_extension(f"cogs.{name}")

    async def on_socket_raw_receive(self, message: str) -> None:
        self.servers.note(message)

    def is_member_of(self, guild_id: int) -> bool:
        """Whether the bot is in this server."""
        return self.get_guild(guild_id) is not None and not self.servers.lacks(guild_id)

    @property
    def is_connected(self) -> bool:
        """Whether every shard of this process has its gateway connection."""
        return bool(self.shards) and not any(shard.is_closed() for shard in self.shards.values())

    @property
    def invite_url(self) -> str:
        """The link that adds the bot to a server, with the permissions that it needs to post."""
        return discord.utils.oauth_url(self.application_id or 0, permissions=TO_POST)

    @contextmanager
    def replying(self) -> Iterator[None]:
        """Marks work that a shutdown waits for."""
        done = asyncio.get_running_loop().create_future()
        self._in_flight.add(done)
        try:
            yield
        finally:
            self._in_flight.remove(done)
            done.set_result(None)

    async def drain(self, seconds: float) -> None:
        """Lets replies in flight finish, while new commands are told to come back."""
        self.is_draining = True
        loop = asyncio.get_running_loop()
        deadline = loop.time() + seconds
        # Twice: the second time for those that were being turned away.
        for _ in range(2):
            if self._in_flight:
                await asyncio.wait(self._in_flight, timeout=max(deadline - loop.time(), 0))
