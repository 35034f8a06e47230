"""`kernelrank ask` from start to exit, beside a Python that only imports asyncpg and numpy."""

import statistics
import sys
import tempfile
from pathlib import Path

from bench.importing import write_file
from bench.measure import timed
from bench.rig import PROBLEM
from tests.helpers import cli

SAMPLE_ROWS = 3135  # as in the public sample
BASELINE = "import asyncpg, numpy"
# What `ask` cannot do without, since it runs the real cogs.
LIBRARIES = f"{BASELINE}, discord.ext.commands, simcord, pydantic_settings, tabulate"


async def seconds_of(folder, *arguments, **options):
    async def succeed():
        outcome = await cli(folder, *arguments, PYTHONDONTWRITEBYTECODE="", **options)
        assert outcome.status == 0, outcome.err
        assert arguments[0] != "ask" or "people ranked" in outcome.out, outcome.out

    return await timed(succeed())


async def in_turns(folder, problem, rounds, **settings):
    """The medians of `ask`, the baseline and the libraries. The first round only fills caches."""
    turns = [
        (
            await seconds_of(folder, "ask", f"/top {problem}", **settings),
            await seconds_of(folder, "-c", BASELINE, program=sys.executable),
            await seconds_of(folder, "-c", LIBRARIES, program=sys.executable),
        )
        for _ in range(rounds + 1)
    ]
    return map(statistics.median, zip(*turns[1:], strict=True))


async def on_a_sample(_server, _folder, report):
    with tempfile.TemporaryDirectory(prefix="kernelrank-") as temporary:
        folder = Path(temporary)
        write_file(folder / "sample.parquet", [b"# %d\n" % number for number in range(SAMPLE_ROWS)])
        await seconds_of(folder, "import", "sample.parquet")
        ask, baseline, libraries = await in_turns(folder, 595, 9)
    report.add(f'Baseline: `python -c "{BASELINE}"`', f"{baseline:.2f} s")
    report.add(
        "…with discord.py, simcord, pydantic and tabulate", f"{libraries:.2f} s, {libraries / baseline:.1f}× as long"
    )
    result = f"{ask:.2f} s, {ask / baseline:.1f}× as long"
    report.add(f'`ask "/top 595"` on {SAMPLE_ROWS:,} imported rows', result, "4×", ask <= 4 * baseline)


async def at_production_size(world, report):
    with tempfile.TemporaryDirectory(prefix="kernelrank-") as temporary:
        ask, baseline, _ = await in_turns(Path(temporary), PROBLEM, 3, DATABASE_URL=world.reader_url)
    report.add('`ask "/top"` at production size', f"{ask:.2f} s, {ask / baseline:.1f}× that Python")
