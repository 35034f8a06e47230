"""Drives the real bot process through a loopback Discord, on generated data."""

import asyncio
import itertools
import random
import statistics
import time
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import sql
from bench.measure import BackendTime, peak_of, resident_megabytes, timed
from tests.helpers import until
from tests.loopback_discord import LoopbackDiscord
from tests.world import World

PROBLEM, GPU = 1, "B200"
RUN_PADDING = 880  # makes a run about 1 kB
CALLERS = (str(number) for number in itertools.cycle(range(100_000, 103_000)))


async def generate(server, submissions, padding):
    name = f"bench{submissions}"
    async with server.connect() as connection:
        is_there = await connection.fetchval(sql.load("schema/has_database"), name)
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


@asynccontextmanager
async def started_bot(world, folder):
    """Also times the start, and watches the memory throughout."""
    environment = {"DATABASE_URL": world.reader_url, "KERNELRANK_STATE_URL": world.server.url("state")}
    async with LoopbackDiscord(patience=120) as discord:
        with (folder / "bot.log").open("ab") as log:
            spawned = time.perf_counter()
            process = await discord.spawn(environment, cwd=folder, stdout=log, stderr=log)
        async with peak_of(lambda: resident_megabytes(process.pid), 0.25) as memory:
            await discord.wait_until_ready(lambda: process.returncode is not None)
            first = await discord.slash("top", problem=PROBLEM)
            answered = time.perf_counter()
            ranking = await world.oracle(PROBLEM, GPU)
            assert f"{len(ranking):,} people ranked" in first.text, first.text
            assert ranking[0][2] in first.text
            await asyncio.sleep(3)  # the chart worker starts
            start = SimpleNamespace(login=answered - discord.logged_in_at, spawn=answered - spawned)
            yield discord, start, memory
        assert not discord.violations, discord.violations


async def repeat(discord, name, options, *, chart=False):
    seconds = []
    for each in options:
        reply = await discord.slash(name, by=next(CALLERS), **each)
        assert not reply.ephemeral, reply.text
        assert not chart or "chart.png" in reply.files, reply.text
        seconds.append(reply.done_s)
    return seconds


async def latencies(discord, world, report, baseline):
    rng, board = random.Random(1), {"problem": PROBLEM}
    ranking = await world.oracle(PROBLEM, GPU)
    people = [row[1] for row in rng.sample(ranking, 200)]
    top = report.speed("`/top`", await repeat(discord, "top", [board] * 500), baseline, 100)

    for what, name, focus, texts in (
        ("problem", "top", "problem", ["", "gen", "generated_1", "genrated"] * 50),
        ("user", "progress", "user", [row[2][: rng.randint(3, 12)] for row in rng.sample(ranking, 200)]),
        ("submission", "submission", "id", [row[2][: rng.randint(7, 12)] for row in rng.sample(ranking, 200)]),
    ):
        seconds = [await timed(discord.autocomplete(name, focus, **{focus: text})) for text in texts]
        report.speed(f"Autocomplete, {what}", seconds, baseline, 100)

    moments = [f"{datetime.now(UTC) - timedelta(days=rng.uniform(3, 60)):%Y-%m-%d %H:%M}" for _ in range(200)]
    for measure, name, options in (
        ("`/top at`, a new moment each time", "top", [board | {"at": moment} for moment in moments]),
        ("`/top around`, a new person each time", "top", [board | {"around": person} for person in people]),
        ("`/profile`, a new person each time", "profile", [{"user": person} for person in people]),
    ):
        report.speed(measure, await repeat(discord, name, options), baseline, 100)

    rivals = [board | {"user": people[n], "vs": ",".join(people[n + 1 : n + 5])} for n in range(50, 150, 5)]
    for measure, name, options in (
        ("`/progress`, a new chart", "progress", [board | {"user": person} for person in people[:40]]),
        ("`/progress vs`, five people, a new chart", "progress", rivals),
        ("`/records`, a new chart", "records", [{"problem": problem} for problem in range(1, 21)]),
    ):
        report.speed(measure, await repeat(discord, name, options, chart=True), baseline, 3)

    scans = await run_scans(world)
    ids = [row[3] for row in rng.sample(ranking, 60)]
    report.speed("`/submission`", await repeat(discord, "submission", [{"id": id_} for id_ in ids]), baseline)
    pairs = [{"first": first, "second": second} for first, second in itertools.pairwise(ids[:30])]
    report.speed("`/compare`, a new chart", await repeat(discord, "compare", pairs, chart=True), baseline)
    scans = await run_scans(world) - scans
    report.add("Scans of `runs` by `/submission` and `/compare`", str(scans), "0", scans == 0)
    report.speed("`/code`", await repeat(discord, "code", [{"id": id_} for id_ in ids[:30]]), baseline)
    return top


async def run_scans(world):
    await asyncio.sleep(11)  # an idle server process reports its counts within ten seconds
    return await world.sql("SELECT seq_scan FROM pg_stat_user_tables WHERE relname = 'runs'")


async def load(discord, world, report, rate=200, seconds=30):
    rng = random.Random(2)
    people = [row[1] for row in await world.oracle(PROBLEM, GPU)]
    codes = await world.sql("SELECT array_agg(code_id) FROM submission WHERE leaderboard_id <= 16 AND id < 5000")
    asking, started = [], time.perf_counter()
    for number in range(rate * seconds):
        await asyncio.sleep(started + number / rate - time.perf_counter())
        if number % 50 == 0:
            name, options = "progress", {"user": rng.choice(people), "problem": PROBLEM}
        elif number % 50 == 25:
            name, options = "code", {"id": rng.choice(codes)}
        else:
            name, options = "top", {"problem": rng.randint(1, 20)}
        asking.append(asyncio.create_task(discord.slash(name, by=next(CALLERS), **options)))
    replies = await asyncio.gather(*asking)
    answered = sum(reply.done_s is not None and not reply.ephemeral for reply in replies)
    charts = sum("chart.png" in reply.files for reply in replies)
    p99 = statistics.quantiles([reply.ack_s or 3 for reply in replies], n=100)[98]
    result = f"{answered:,} of {len(replies):,} answered, {charts} of {len(replies) // 50} charts drawn"
    report.add(f"{rate} commands a second for {seconds} s", result, "all answered", answered == len(replies))
    report.add("…99% acknowledged within", f"{p99 * 1000:.0f} ms", "250 ms", p99 <= 0.25)


async def database_time(world, report, *, arriving, seconds=100):
    """Long enough for two audits."""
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
    report.add(measure, result, "2%, 4", share < 0.02 and connections.value <= 4)


async def freshness(discord, world, report):
    async def shows(text, **options):
        await asyncio.sleep(0.1)
        return text in (await discord.slash("top", problem=PROBLEM, **options)).text

    name = f"new{int(time.time())}"
    submission = await world.submit(name, 1, PROBLEM)
    seconds = await timed(until(lambda: shows(name), 120))
    report.add("A new result appears after", f"{seconds:.1f} s", "10 s", seconds <= 10)
    await world.disqualify(submission)

    ranking = await world.oracle(PROBLEM, GPU)
    _, user_id, _, old, score = min(ranking[100:], key=lambda row: row[3])
    await world.disqualify(old)

    async def is_gone():
        return not await shows(f"with {score * 1e6:#.5g} µs", around=user_id)

    assert not await is_gone()
    seconds = await timed(until(is_gone, 120))
    report.add("An old result, far down, is disqualified after", f"{seconds:.1f} s", "60 s", seconds <= 60)


async def run(server, folder, report, *, with_scale):
    world = await generate(server, 500_000, RUN_PADDING)
    sizes = "SELECT format('%s submissions, %s runs of %s B', (SELECT count(*) FROM submission), count(*), "
    report.add("Data", await world.sql(sizes + "pg_table_size('runs') / count(*)) FROM runs"))
    baseline = await measure_baseline(world)
    report.add("Baseline: the rule as one query", f"{baseline * 1000:.0f} ms")
    async with started_bot(world, folder) as (discord, start, memory):
        loaded = resident_megabytes(discord.bot.pid)
        result = f"{start.login:.2f} s, {start.login / baseline:.1f} baselines ({start.spawn:.2f} s from launch)"
        report.add("Login to first `/top`", result, "5 baselines", start.login <= 5 * baseline)
        top = await latencies(discord, world, report, baseline)
        await load(discord, world, report)
        await database_time(world, report, arriving=False)
        await database_time(world, report, arriving=True)
        await freshness(discord, world, report)
    result = f"{loaded:.0f} MB loaded, {memory.value:.0f} MB at peak"
    report.add("Memory, with the chart worker", result, "400 MB", memory.value <= 400)
    world.disconnect()
    if with_scale:
        await ten_times(await generate(server, 5_000_000, 0), folder, report, top, start.login, loaded)


async def ten_times(world, folder, report, top, start, memory):
    async with started_bot(world, folder) as (discord, large_start, _):
        large_memory = resident_megabytes(discord.bot.pid)
        large_top = statistics.median(await repeat(discord, "top", [{"problem": PROBLEM}] * 500))
    for measure, result, ratio, limit in (
        ("`/top`", f"{large_top * 1000:.1f} ms", large_top / top, 2),
        ("login to first `/top`", f"{large_start.login:.1f} s", large_start.login / start, 10),
        ("memory", f"{large_memory:.0f} MB", large_memory / memory, 10),
    ):
        report.add(
            f"Ten times the submissions: {measure}", f"{result}, {ratio:.1f}× as much", f"{limit}×", ratio <= limit
        )
    world.disconnect()
