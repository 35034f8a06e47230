"""Starts the preview: the services, the simulated server and its page."""

import asyncio
import sys
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import simcord

from bot.cli.preview.api import Api
from bot.cli.preview.client import PreviewBot
from bot.cli.preview.courier import PreviewCourier
from bot.cli.preview.demo import compete, examples, welcome
from bot.cli.preview.guild import SimulatedServer, server_with
from bot.cli.preview.server import serving
from bot.cli.preview.viewer import Viewer
from bot.config import Settings
from bot.db.local import PREVIEW
from bot.features.watch.announcer import Announcer
from bot.runtime.loop import running
from bot.services.container import open_services


@asynccontextmanager
async def simulated_server(settings: Settings) -> AsyncIterator[SimulatedServer]:
    """Starts the services, and the bot in a server of one channel."""
    async with open_services(settings.unsharded, state_database=PREVIEW) as services:
        await services.feed.ready()
        await services.state.ready()
        async with server_with(PreviewBot(services)) as server:
            yield server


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
