"""The installed bot as a process, under the system's limit on open files."""

import asyncio

from cogs.support.delivery import QUICK_UPLOAD
from tests import loopback_discord
from tests.helpers import until

LIMITED = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, ({}, {}))"


async def start_limited(world, host, monkeypatch, soft, hard):
    await world.problem()
    await world.submit("ada", 10, code=b"#" * (QUICK_UPLOAD + 1))
    monkeypatch.setattr(loopback_discord, "LAUNCHER", LIMITED.format(soft, hard) + loopback_discord.LAUNCHER)
    await host.start()
    await host.slash("records", problem="595")


async def test_a_low_limit_is_raised(world, host, monkeypatch):
    await start_limited(world, host, monkeypatch, 64, 256)
    held = host.fail("PATCH webhooks", None, times=100)
    crowd = asyncio.gather(*(host.slash("code", id=1, by=str(n + 1)) for n in range(held.times)))
    await until(lambda: held.hits == held.times)
    held.released.set()
    assert all(reply.files for reply in await crowd)


async def test_a_burst_leaves_sockets_for_the_databases(world, host, monkeypatch):
    await start_limited(world, host, monkeypatch, 80, 80)
    replies = await asyncio.gather(*(host.slash("code", id=1, by=str(n + 1)) for n in range(100)))
    assert all(reply.files for reply in replies)
    assert "WARNING" not in host.log
