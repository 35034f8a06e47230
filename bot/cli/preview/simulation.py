"""The real cogs on a simulated Discord, through simcord's public interface alone."""

import asyncio
import sys
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

import simcord

from bot.cli.preview.api import Api
from bot.cli.preview.client import PreviewBot, PreviewCaller, PreviewCourier
from bot.cli.preview.demo import compete, examples, welcome
from bot.cli.preview.people import personas
from bot.cli.preview.server import serving
from bot.cli.preview.stage import Stage
from bot.cli.preview.viewer import Viewer
from bot.config import Settings
from bot.db.local import PREVIEW
from bot.features.watch.announcer import Announcer
from bot.runtime.loop import running
from bot.services.container import open_services


@asynccontextmanager
async def simulated_server(
    settings: Settings,
) -> AsyncIterator[tuple[simcord.Env, list[Viewer], simcord.ChannelHandle]]:
    """Starts the bot in a server of one channel, and gives that world, its members and the channel."""
    # The services start outside the simulation, so they keep real time.
    settings = replace(settings, shard_count=1, shard_ids=())
    async with open_services(settings, state_database=PREVIEW) as services:
        await services.feed.ready()
        cast = personas(await services.feed.snapshot())
        await services.state.ready()
        bot = PreviewBot(services)
        async with simcord.run(bot, settle_timeout=60) as env:
            # Made in this order, while the clock stands still, they get the ids that earlier runs stored.
            manager = env.create_user(cast[0].name)
            guild = env.create_guild("kernelrank preview", owner=manager)
            channel = guild.create_text_channel("leaderboard")
            users = [manager, *(env.create_user(persona.name) for persona in cast[1:])]
            stage = Stage(env, bot)
            viewers = [
                Viewer(env, guild.add_member(user), persona, bot, stage)
                for user, persona in zip(users, cast, strict=True)
            ]
            bot.callers = {viewer.id: PreviewCaller(viewer.caller_id, viewer.name) for viewer in viewers}
            await bot.register_commands()
            await stage.set_clock()
            yield env, viewers, channel


@asynccontextmanager
async def simulation(settings: Settings) -> AsyncIterator[tuple[simcord.Env, Viewer, simcord.ChannelHandle]]:
    """The same, with only the server's manager."""
    async with simulated_server(settings) as (env, viewers, channel):
        yield env, viewers[0], channel


@asynccontextmanager
async def showing(viewers: Sequence[Viewer], channel: simcord.ChannelHandle, port: int = 0) -> AsyncIterator[str]:
    """Serves the page, with its welcome and announcements, and gives its address."""
    manager = viewers[0]
    services = manager.bot.services
    await manager.bot.get_partial_messageable(channel.id).send(welcome(services))
    async with (
        serving(Api(viewers, channel).routes(), port) as url,
        running(manager.stage.keep_time()),
        running(Announcer(services, PreviewCourier(manager.bot)).run()),
        running(compete(services, [manager.guild.id, *(viewer.caller_id for viewer in viewers)])),
    ):
        yield url


async def preview(settings: Settings, port: int, *, open_browser: bool) -> None:
    """Serves the page until cancelled."""
    async with simulated_server(settings) as (_, viewers, channel), showing(viewers, channel, port) as url:
        example = examples(viewers[0].bot.services)[0]
        print(f"The preview is at {url}\nType {example} there. Ctrl-C stops it.", flush=True)
        if open_browser and sys.stdout.isatty():
            await asyncio.to_thread(webbrowser.open, url)
        await asyncio.Event().wait()
