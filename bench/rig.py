"""The real bot process on a loopback Discord, over generated data."""

import asyncio
import itertools
import statistics
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import sql
from bench.measure import peak_of, proportional_megabytes, timed
from tests.loopback_discord import LoopbackDiscord
from tests.world import World

PROBLEM, GPU = 1, "B200"
RUN_PADDING = 880  # makes a run about 1 kB
CALLERS = (str(number) for number in itertools.cycle(range(100_000, 103_000)))


async def generate(server, submissions, padding):
    name = f"bench{submissions}"
    async with server.connect() as connection:
        is_there = await connection.fetchval(sql.query("db/has_database"), name)
    if not is_there:
        print(f"Generating {submissions:,} submissions…", flush=True)
        await server.execute("postgres", "DROP DATABASE IF EXISTS unfinished", "CREATE DATABASE unfinished")
        await server.execute(
            "unfinished",
            sql.load("schema/kernelbot"),
            sql.load("reader_role"),
            f"SET bench.submissions = {submissions}; SET bench.width = {padding}",
            Path(__file__).with_name("generate.sql").read_text(),
            "VACUUM (FREEZE, ANALYZE)",
            "CHECKPOINT",
        )
        await server.execute("postgres", f"ALTER DATABASE unfinished RENAME TO {name}")
    await server.execute("postgres", "DROP DATABASE IF EXISTS state", "CREATE DATABASE state")
    return World(server, name)


async def measure_baseline(world, repeats=9):
    await world.oracle(PROBLEM, GPU)
    return statistics.median([await timed(world.oracle(PROBLEM, GPU)) for _ in range(repeats)])


@dataclass
class Rig:
    discord: LoopbackDiscord
    world: World
    ranking: list  # of the largest problem: rank, user id, name, submission id, score
    since_login: float  # seconds to the first /top
    since_launch: float
    peak_memory: SimpleNamespace

    def memory(self):
        return proportional_megabytes(self.discord.bot.pid)

    def ask(self, name, **options):
        """As a new caller each time."""
        return self.discord.slash(name, by=next(CALLERS), **options)

    async def repeat(self, name, options, *, chart=False):
        """The seconds that each took."""
        seconds = []
        for each in options:
            reply = await self.ask(name, **each)
            assert not reply.ephemeral, reply.text
            assert not chart or "chart.png" in reply.files, reply.text
            seconds.append(reply.done_s)
        return seconds


@asynccontextmanager
async def started_bot(world, folder):
    environment = {
        "DATABASE_URL": world.reader_url,
        "KERNELRANK_STATE_URL": world.server.url("state"),
        "KERNELRANK_HOME": str(folder / "home"),
        "KERNELRANK_COMPETITIONS": str(Path(__file__).with_name("competitions.toml")),
        "KERNELRANK_INDEX": "off",  # bench/searching.py measures the index
    }
    async with LoopbackDiscord(patience=120) as discord:
        with (folder / "bot.log").open("wb") as log:
            spawned = time.perf_counter()
            process = await discord.spawn(environment, cwd=folder, stdout=log, stderr=log)
        async with peak_of(lambda: asyncio.to_thread(proportional_megabytes, process.pid), 1) as memory:
            await discord.wait_until_ready(lambda: process.returncode is not None)
            first = await discord.slash("top", problem=PROBLEM)
            answered = time.perf_counter()
            ranking = await world.oracle(PROBLEM, GPU)
            assert f"{len(ranking):,} people ranked" in first.text, first.text
            assert ranking[0][2] in first.text
            await asyncio.sleep(3)  # the chart worker starts
            yield Rig(discord, world, ranking, answered - discord.logged_in_at, answered - spawned, memory)
        assert not discord.violations, set(discord.violations)
    world.disconnect()
