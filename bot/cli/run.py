"""`kernelrank run`: the bot as a long-lived process."""

import asyncio
import gc
import logging
import resource
from argparse import Namespace
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack

import aiohttp
import discord
from discord import app_commands

from bot.cli.health import health_endpoint
from bot.cli.subcommand import run_with_settings
from bot.config import Settings
from bot.core.errors import SetupError
from bot.features.watch.announcer import Announcer
from bot.runtime.logs import Outage
from bot.runtime.loop import Loop, running
from bot.runtime.memory import collect_seldom, release_large_blocks, trim
from bot.runtime.retry import retrying
from bot.services.container import open_services
from cogs.support.client import KernelRank
from cogs.support.courier import DiscordCourier
from cogs.support.removals import Removals

log = logging.getLogger(__name__)

# Inside the ten seconds that Docker allows between SIGTERM and SIGKILL.
DRAIN_SECONDS = 8
BAD_TOKEN = (
    "Discord refused DISCORD_TOKEN. Reset the token on your application's Bot page, and put the new one in .env."
)
_LONGEST_BACK_OFF = 120
_OPEN_FILES = 8192
_TRIM_SECONDS = 10


def main(_arguments: Namespace) -> int:
    return run_with_settings(serve, is_server=True, log_level=logging.INFO)


async def serve(settings: Settings) -> None:
    """Answers commands and makes announcements until it is cancelled."""
    token = settings.require_token()
    collect_seldom()
    release_large_blocks()
    async with AsyncExitStack() as stack:
        services = await stack.enter_async_context(open_services(settings, wait_for_database=True))
        # Each request to Discord takes a socket, and a burst must leave some for the databases.
        connector = await stack.enter_async_context(aiohttp.TCPConnector(limit=_allow_open_files() // 2))
        bot = await stack.enter_async_context(KernelRank(services, connector))
        await stack.enter_async_context(health_endpoint(bot, settings))
        try:
            await _persist("log in", lambda: bot.login(token))
        except discord.LoginFailure:
            raise SetupError(BAD_TOKEN) from None
        if not settings.shard_ids or 0 in settings.shard_ids:
            await stack.enter_async_context(running(_sync_commands(bot)))
        await stack.enter_async_context(running(_keep_small()))
        await stack.enter_async_context(running(Removals(services, bot, bot.servers).run()))
        gateway = await stack.enter_async_context(running(_connect(bot)))
        await stack.enter_async_context(running(Announcer(services, DiscordCourier(bot)).run()))
        try:
            await asyncio.wait([gateway])
        finally:
            log.info("Stopping, once the replies in flight are sent.")
            await bot.drain(DRAIN_SECONDS)


def _allow_open_files() -> int:
    """Raises the limit on open files, usually 1,024 and on macOS 256. Returns how many to count on."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    return wanted


async def _keep_small() -> None:
    async def give_back() -> None:
        gc.collect()
        trim()

    await asyncio.sleep(_TRIM_SECONDS)
    await Loop(give_back, Outage(log, "Memory is not being given back. %s"), pause=_TRIM_SECONDS).run()


async def _connect(bot: KernelRank) -> None:
    try:
        await _persist("connect", bot.connect)
    except discord.ConnectionClosed as error:
        advice = f"Discord closed the gateway with code {error.code}. Check the KERNELRANK_SHARD settings."
        raise SetupError(BAD_TOKEN if error.code == 4004 else advice) from None


async def _sync_commands(bot: KernelRank) -> None:
    # Discord refuses every command if one names a way of installing that the application has turned off.
    if bot.application and bot.application.user_integration_config is None:
        log.warning("User Install is off on the application's Installation page, so commands work only in servers.")
        installs = app_commands.AppInstallationType(guild=True, user=False)
        contexts = app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=False)
        for command in bot.tree.get_commands():
            command.allowed_installs = installs
            command.allowed_contexts = contexts
    try:
        await _persist("sync the commands", bot.tree.sync)
    except discord.HTTPException as error:
        bot.commands_refused = True
        log.error("Discord refused the commands (%s). Check the application's Installation page, and restart.", error)
    else:
        log.info("Commands synced.")


async def _persist(action: str, attempt: Callable[[], Awaitable[object]]) -> None:
    """Waits out an outage. A crash loop would spend the day's logins, and Discord then resets the token."""

    def report(error: Exception) -> None:
        log.warning("Cannot %s to Discord (%s). Trying again, with back-off.", action, type(error).__name__)

    async for trial in retrying(1, _LONGEST_BACK_OFF, when=_is_outage, report=report):
        with trial:
            await attempt()


def _is_outage(error: Exception) -> bool:
    if isinstance(error, discord.HTTPException):
        # A 403 with no code of Discord's, or with 40333, comes from a proxy on the way.
        return error.status >= 500 or error.status == 429 or (error.status == 403 and error.code in (0, 40333))
    return isinstance(error, OSError | aiohttp.ClientError | discord.GatewayNotFound)
