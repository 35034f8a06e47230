"""The memory that the bot and its private server take together, as they follow the website and answer people."""

import asyncio
import random
import tempfile
from pathlib import Path

from bench.measure import peak_of, proportional_megabytes
from bench.site import (
    PROBLEMS,
    RUNNING,
    SECONDS_PER_POLL,
    SHARE_OF_BESTS,
    SUBMISSIONS_PER_HOUR,
    an_hour,
    generated_site,
)
from bot.db.local import data_folder
from bot.runtime.loop import running
from tests.helpers import until
from tests.loopback_discord import LoopbackDiscord, place

CAP = 512  # MB


def megabytes_with_server(bot, home):
    server = int((data_folder(home) / "postmaster.pid").read_text().split()[0])
    return proportional_megabytes(bot.pid) + proportional_megabytes(server)


async def keep_asking(discord, rng):
    while True:
        problem = rng.randint(1, PROBLEMS)
        await discord.slash("top", problem=problem)
        await discord.slash("records", problem=problem)
        await asyncio.sleep(0.2)


async def run(server, _folder, report):
    async with generated_site(server) as (world, site), LoopbackDiscord(patience=120) as discord:
        with tempfile.TemporaryDirectory(prefix="kernelrank-") as temporary:
            home = Path(temporary)
            environment = {
                "KERNELRANK_HOME": temporary,
                "KERNELRANK_SITE_URL": site.url,
                "KERNELRANK_SITE_SECONDS": str(SECONDS_PER_POLL),
            }
            with (home / "bot.log").open("wb") as log:
                await discord.start_bot(environment, home, log)

            async def is_loaded():
                await asyncio.sleep(1)
                return "⏳" not in (await discord.slash("problems")).text

            async with peak_of(lambda: asyncio.to_thread(megabytes_with_server, discord.bot, home), 0.25) as memory:
                await until(is_loaded, 600)
                await discord.slash("watch add", problem=RUNNING[0], where=place(guild=None))
                async with running(keep_asking(discord, random.Random(5))):
                    await an_hour(world, site, random.Random(4), SUBMISSIONS_PER_HOUR, SHARE_OF_BESTS)
            await discord.stop_bot()
        assert not discord.violations, set(discord.violations)
    measure = "Following the website: memory at peak, with the private server"
    report.promise(measure, f"{memory.value:.0f} MB", f"{CAP} MB", memory.value <= CAP)
