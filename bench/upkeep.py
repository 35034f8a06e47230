"""What keeping the mirror fresh costs the database, how fresh it is, and how it grows."""

import asyncio
import statistics
import time
from datetime import UTC, datetime

from bench.measure import BackendTime, peak_of, timed
from bench.rig import GPU, PROBLEM, generate, started_bot
from tests.helpers import until


async def run(rig, report, _baseline):
    await database_time(rig.world, report, arriving=False)
    await database_time(rig.world, report, arriving=True)
    await freshness(rig, report)


async def database_time(world, report, *, arriving, seconds=50):
    """Just long enough for an audit to be included."""
    async with world.server.connect(world.name) as connection:
        backends, added = BackendTime(connection), []
        async with peak_of(backends.sample, 0.5) as connections:
            for second in range(seconds):
                if arriving:
                    who, problem = str(100_000 + second), 1 + second % 20
                    added.append(await world.submit(who, 60, problem, at=datetime.now(UTC)))
                await asyncio.sleep(1)
        await backends.sample()
    share = backends.seconds / seconds
    measure = f"Database time, {'a result each second' if arriving else 'idle'}"
    result = f"{share:.2%} of a core, {connections.value} connections"
    report.promise(measure, result, "2%, 4", share < 0.02 and connections.value <= 4)


async def freshness(rig, report):
    discord, world = rig.discord, rig.world

    async def shows(text, **options):
        await asyncio.sleep(0.1)
        return text in (await discord.slash("top", problem=PROBLEM, **options)).text

    name = f"new{int(time.time())}"
    submission = await world.submit(name, 1, PROBLEM)
    seconds = await timed(until(lambda: shows(name), 120))
    report.promise("A new result appears after", f"{seconds:.1f} s", "10 s", seconds <= 10)
    await world.disqualify(submission)

    ranking = await world.oracle(PROBLEM, GPU)
    _, user_id, _, old, score = min(ranking[100:], key=lambda row: row[3])
    await world.disqualify(old)

    async def is_gone():
        return not await shows(f"with {score * 1e6:#.5g} µs", around=user_id)

    assert not await is_gone()
    seconds = await timed(until(is_gone, 120))
    report.promise("An old result, far down, is disqualified after", f"{seconds:.1f} s", "60 s", seconds <= 60)


async def vital_signs(rig):
    memory = rig.memory()
    return statistics.median(await rig.repeat("top", [{"problem": PROBLEM}] * 500)), rig.since_login, memory


async def ten_times(server, folder, report, usual_signs):
    async with started_bot(await generate(server, 5_000_000, 0), folder) as rig:
        top, start, memory = await vital_signs(rig)
    for measure, result, ratio, limit in (
        ("`/top`", f"{top * 1000:.1f} ms", top / usual_signs[0], 2),
        ("login to first `/top`", f"{start:.1f} s", start / usual_signs[1], 10),
        ("memory", f"{memory:.0f} MB", memory / usual_signs[2], 10),
    ):
        report.add(
            f"Ten times the submissions: {measure}", f"{result}, {ratio:.1f}× as much", f"{limit}×", ratio <= limit
        )
