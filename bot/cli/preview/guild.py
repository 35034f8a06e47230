"""The real cogs in a simulated Discord server, through simcord's public interface alone."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TypeAlias

import simcord

from bot.cli.preview.client import PreviewBot, PreviewCaller
from bot.cli.preview.people import personas
from bot.cli.preview.stage import Stage
from bot.cli.preview.viewer import Viewer

# The simulated world, the server's members with its manager first, and its one channel.
SimulatedServer: TypeAlias = tuple[simcord.Env, list[Viewer], simcord.ChannelHandle]


@asynccontextmanager
async def server_with(bot: PreviewBot) -> AsyncIterator[SimulatedServer]:
    """Starts the bot there. Its services must have been started outside, so that they keep real time."""
    cast = personas(await bot.services.feed.snapshot())
    async with simcord.run(bot, settle_timeout=60) as env:
        # Made in this order, while the clock stands still, they get the ids that earlier runs stored.
        manager = env.create_user(cast[0].name)
        guild = env.create_guild("kernelrank preview", owner=manager)
        channel = guild.create_text_channel("leaderboard")
        users = [manager, *(env.create_user(persona.name) for persona in cast[1:])]
        stage = Stage(env, bot)
        viewers = [
            Viewer(env, guild.add_member(user), persona, bot, stage) for user, persona in zip(users, cast, strict=True)
        ]
        bot.callers = {viewer.id: PreviewCaller(viewer.caller_id, viewer.name) for viewer in viewers}
        await bot.register_commands()
        await stage.set_clock()
        yield env, viewers, channel
