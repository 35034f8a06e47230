"""`kernelrank run`: the bot as a long-lived process."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack

import aiohttp
import discord

from bot.app import KernelRank
from bot.config import Settings
from bot.core.errors import SetupError
from bot.health import health_endpoint
from bot.services.hub import open_services, running
from bot.services.memory import release_large_blocks
from bot.watch.announcer import Announcer

log = logging.getLogger(__name__)

# Inside the ten seconds that Docker allows between SIGTERM and SIGKILL.
DRAIN_SECONDS = 8
BAD_TOKEN = (
    "Discord refused DISCORD_TOKEN. Reset the token on your application's Bot page, and put the new one in .env."
)
_LONGEST_BACK_OFF = 120


async def serve(settings: Settings) -> None:
    token = settings.require_token()
    release_large_blocks()
    async with AsyncExitStack() as stack:
        services = await stack.enter_async_context(open_services(settings, wait_for_database=True))
        bot = await stack.enter_async_context(KernelRank(services))
        await stack.enter_async_context(health_endpoint(bot, settings))
        try:
            await _persist("log in", lambda: bot.login(token))
        except discord.LoginFailure:
            raise SetupError(BAD_TOKEN) from None
        if not settings.shard_ids or 0 in settings.shard_ids:
            await stack.enter_async_context(running(_sync_commands(bot)))
        gateway = await stack.enter_async_context(running(_connect(bot)))
        await stack.enter_async_context(running(Announcer(services, bot).run()))
        try:
            await asyncio.wait([gateway])
        finally:
            log.info("Stopping, once the replies in flight are sent.")
            await bot.drain(DRAIN_SECONDS)


async def _connect(bot: KernelRank) -> None:
    try:
        await _persist("connect", bot.connect)
    except discord.ConnectionClosed as error:
        advice = f"Discord closed the gateway with code {error.code}. Check the KERNELRANK_SHARD settings."
        raise SetupError(BAD_TOKEN if error.code == 4004 else advice) from None


async def _sync_commands(bot: KernelRank) -> None:
    try:
        await _persist("sync the commands", bot.tree.sync)
    except discord.HTTPException as error:
        log.error("Discord refused the commands (%s). Turn on User Install on the Installation page.", error)
    else:
        log.info("Commands synced.")


async def _persist(action: str, attempt: Callable[[], Awaitable[object]]) -> None:
    """Waits out an outage. A crash loop would spend the day's logins, and Discord then resets the token."""
    pause = 1
    while True:
        try:
            await attempt()
            return
        except (OSError, aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound) as error:
            if isinstance(error, discord.HTTPException) and error.status < 500 and error.status != 429:
                raise
            log.warning("Cannot %s to Discord (%s). Trying again in %d s.", action, type(error).__name__, pause)
        await asyncio.sleep(pause)
        pause = min(pause * 2, _LONGEST_BACK_OFF)
