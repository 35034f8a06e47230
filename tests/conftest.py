import asyncio
import logging
import os
from contextlib import AsyncExitStack, asynccontextmanager

import discord
import pytest
import yarl
from hypothesis import HealthCheck, settings

import sql
from bot.cli import run as serve
from bot.config import Settings
from bot.runtime.logs import is_noise
from bot.runtime.loop import running
from bot.services.charts import Charts
from cogs.support.client import KernelRank
from tests.helpers import until
from tests.loopback_discord import TOKEN, LoopbackDiscord
from tests.postgres import FAST, Server
from tests.world import World

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

POLL = 0.05
# Or each of the hundreds of child processes would compile the whole bot again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("postgres"), **FAST) as server:
        asyncio.run(server.execute("postgres", "CREATE DATABASE kernelbot"))
        asyncio.run(server.execute("kernelbot", sql.load("schema/kernelbot"), sql.load("reader_role")))
        yield server


@asynccontextmanager
async def new_world(server, template="template0"):
    async with server.database(template) as name:
        world = World(server, name)
        yield world
        world.disconnect()


@pytest.fixture
async def world(server):
    """A KernelBot database with nothing in it."""
    async with new_world(server, "kernelbot") as world:
        yield world


@pytest.fixture
async def blank(server):
    """A database with no tables."""
    async with new_world(server) as world:
        yield world


@pytest.fixture
async def state(server):
    """Another, for the bot's own schema."""
    async with new_world(server) as world:
        yield world


class Chat(LoopbackDiscord):
    """The real bot in this process, reading as the least-privilege role. It starts at the first command."""

    def __init__(self, world, **settings):
        super().__init__()
        self.world, self.settings = world, settings
        self.client, self._stack = None, AsyncExitStack()

    async def start(self):
        self._ready.clear()
        task = await self._stack.enter_async_context(running(serve.serve(Settings(**self.settings))))
        await self.wait_until_ready(task.done)

    async def stop(self):
        await self._stack.aclose()
        self.client = None

    async def restart(self):
        await self.stop()
        await self.start()

    async def slash(self, name, /, **options):
        if self.client is None:
            await self.start()
        return await super().slash(name, **options)

    async def typed(self, line, **caller):
        if self.client is None:
            await self.start()
        return await super().typed(line, **caller)

    async def suggest(self, name, focus, /, **options):
        await self.slash("problems")
        return [(choice["name"], choice["value"]) for choice in await self.autocomplete(name, focus, **options)]

    async def caught_up(self):
        now = await self.world.sql("SELECT clock_timestamp()")
        await until(lambda: self.client.services.feed.mirror.complete_to > now)


async def _stay_cold(_charts):
    """Most tests draw nothing, and loading matplotlib would be most of their cost."""


@pytest.fixture
async def chat(world, state, tmp_path, monkeypatch, caplog):
    options = {"database_url": world.reader_url, "state_url": state.url, "poll_seconds": POLL, "index_code": False}
    async with Chat(world, home=tmp_path, token=TOKEN, **options) as chat:

        def make_client(*arguments):
            chat.client = KernelRank(*arguments)
            return chat.client

        monkeypatch.setattr(Charts, "warm_up", _stay_cold)
        monkeypatch.setattr(serve, "KernelRank", make_client)
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://{chat.host}/api/v10")
        monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"ws://{chat.host}/gateway"))
        chat.expects_errors = False
        yield chat
        await chat.stop()
    assert chat.violations == []
    records = (record for record in caplog.get_records("call") if not is_noise(record))
    errors = [record for record in records if record.levelno >= logging.ERROR or record.exc_info]
    assert bool(errors) == chat.expects_errors, [logging.Formatter().format(record) for record in errors]


class Host(LoopbackDiscord):
    """The installed bot as a process."""

    def __init__(self, folder, **environment):
        super().__init__()
        self.folder, self.environment = folder, environment

    async def start(self, **changes):
        """A change to None unsets a setting."""
        environment = {name: value for name, value in (self.environment | changes).items() if value is not None}
        with (self.folder / "bot.log").open("ab") as log:
            await self.start_bot(environment, self.folder, log)

    async def kill(self):
        self.bot.kill()
        await self.bot.wait()

    @property
    def log(self):
        return (self.folder / "bot.log").read_text()


@pytest.fixture
async def host(world, state, tmp_path):
    environment = {
        "DATABASE_URL": world.reader_url,
        "KERNELRANK_STATE_URL": state.url,
        "KERNELRANK_HOME": str(tmp_path / "home"),
        "KERNELRANK_POLL_SECONDS": "0.1",
        "KERNELRANK_INDEX": "off",
    }
    async with Host(tmp_path, **environment) as host:
        yield host
    assert host.violations == []
    if (tmp_path / "bot.log").exists():
        assert "Traceback" not in host.log
