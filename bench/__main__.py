"""The benchmark. It starts its own PostgreSQL, and exits 1 if a promise is broken. See docs/performance.md."""

import argparse
import asyncio
import sys
import tempfile
from pathlib import Path

from bench import asking, bare, bursts, commands, importing, searching, site, small_machine, upkeep
from bench.measure import Report
from bench.rig import RUN_PADDING, generate, measure_baseline, started_bot
from tests.postgres import Server

# These share one bot, in this order.
WITH_BOT = {
    "bare": bare.run,
    "commands": commands.run,
    "load": bursts.steady_load,
    "bursts": bursts.run,
    "upkeep": upkeep.run,
}
BY_THEMSELVES = {
    "ask": asking.on_a_sample,
    "import": importing.run,
    "search": searching.run,
    "site": site.run,
    "small": small_machine.run,
}
PARTS = (*WITH_BOT, "scale", *BY_THEMSELVES)
SIZES = """
    SELECT format('%s submissions, %s runs of %s B', (SELECT count(*) FROM submission), count(*),
                  pg_table_size('runs') / count(*))
    FROM runs
"""


async def measure_bot(server, folder, report, parts):
    world = await generate(server, 500_000, RUN_PADDING)
    report.add("Data", await world.sql(SIZES))
    baseline = await measure_baseline(world)
    report.add("Baseline: the rule as one query", f"{baseline * 1000:.0f} ms")
    async with started_bot(world, folder) as rig:
        start = rig.since_login
        result = f"{start:.2f} s, {start / baseline:.1f} baselines ({rig.since_launch:.2f} s from launch)"
        report.add("Login to first `/top`", result, "5 baselines", start <= 5 * baseline)
        signs = await upkeep.vital_signs(rig)
        for name, part in WITH_BOT.items():
            if name in parts:
                await part(rig, report, baseline)
    peak = rig.peak_memory.value
    report.add("Memory at peak", f"{peak:.0f} MB", "400 MB", peak <= 400)
    if "ask" in parts:
        await asking.at_production_size(world, report)
    if "scale" in parts:
        await upkeep.ten_times(server, folder, report, signs)


async def measure(folder, parts):
    report = Report()
    with Server(folder / "postgres") as server:
        if {*WITH_BOT, "ask", "scale"} & set(parts):
            await measure_bot(server, folder, report, parts)
        for name, part in BY_THEMSELVES.items():
            if name in parts:
                await part(server, folder, report)
    print(f"\n{report}")
    return report.passed


def main():
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="by default, all")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the generated databases here, for next time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="kernelrank-bench-") as temporary:
        return int(not asyncio.run(measure((arguments.keep or Path(temporary)).absolute(), arguments.only)))


sys.exit(main())
