"""/top against a bot that does nothing but send the same reply."""

import asyncio
import json
import statistics
import sys
from asyncio.subprocess import DEVNULL
from pathlib import Path

import psutil

from bench.rig import PROBLEM
from tests.loopback_discord import TOKEN, LoopbackDiscord

RUNS, ROUNDS, EACH = 3, 20, 100


async def run(rig, report, _baseline):
    reply = await rig.discord.slash("top", problem=PROBLEM)
    async with LoopbackDiscord() as other:
        command = (sys.executable, Path(__file__).with_name("bare_bot.py"), other.host, TOKEN, json.dumps(reply.body))
        other.bot = await asyncio.create_subprocess_exec(*command, stderr=DEVNULL)
        try:
            await other.wait_until_ready(lambda: other.bot.returncode is not None)
            same = await other.slash("top", problem=PROBLEM)
            assert (same.text, same.labels) == (reply.text, reply.labels)
            runs = [await in_turns(other, rig.discord) for _ in range(RUNS)]
        finally:
            await other.stop_bot()
    ratios = [ours / bare for (bare, _), (ours, _) in runs]
    (bare, bare_work), (ours, our_work) = runs[-1]
    report.add("A bare bot sending `/top`'s reply", f"{bare * 1000:.2f} ms, {bare_work * 1000:.2f} ms of processor")
    report.add("`/top`, in turns with it", f"{ours * 1000:.2f} ms, {our_work * 1000:.2f} ms of processor")
    result = ", ".join(f"{ratio:.2f}×" for ratio in ratios)
    report.add(f"…as long, in each of {RUNS} runs", result, "1.5×", max(ratios) <= 1.5)


async def in_turns(*discords):
    """For each, the median time and the mean processor time. In turns, so that any drift falls on both."""

    def work(discord):
        return sum(psutil.Process(discord.bot.pid).cpu_times()[:2])

    seconds, before = {discord: [] for discord in discords}, {discord: work(discord) for discord in discords}
    for _ in range(ROUNDS):
        for discord in discords:
            seconds[discord] += [(await discord.slash("top", problem=PROBLEM)).done_s for _ in range(EACH)]
    return [(statistics.median(seconds[each]), (work(each) - before[each]) / (ROUNDS * EACH)) for each in discords]
