"""Indexes and searches one generated competition, beside LIKE over the same code."""

import asyncio
import itertools
import math
import random
import statistics
import time
from contextlib import suppress

import asyncpg

import sql
from bench.measure import peak_of, proportional_megabytes, timed
from bot.core.text import counted
from tests.helpers import until
from tests.loopback_discord import LoopbackDiscord

PEOPLE, BESTS_EACH = 1000, 15
# Of 228 public submissions: the median and the 90th percentile of their lines, and the longest.
MEDIAN, NINETIETH, LONGEST = 194, 2475, 8696
BLANK = 0.14  # of their lines, which average 39 bytes
KERNEL_LINES = 80
SEARCHES = {
    "rare text": "cute::gemm",
    "common text": "tcgen05.mma",
    "text in half of the files": "__syncthreads",
    "text in no file": "cudaGraphLaunch",
}
CALLERS = (str(number) for number in itertools.count(200_000))

ROWS = """
INSERT INTO leaderboard.leaderboard (id, name, deadline) VALUES (1, 'generated', now() - interval '1 day');
INSERT INTO leaderboard.gpu_type VALUES (1, 'B200');
INSERT INTO leaderboard.user_info (id, user_name) SELECT n, 'user_' || n FROM generate_series(0, {people} - 1) n;
INSERT INTO leaderboard.submission (id, leaderboard_id, user_id, code_id, file_name, submission_time, done)
SELECT id, 1, (id - 1) / {each}, id, 'submission.py', now() - interval '1 day' * (30 - (id - 1) % {each}), true
FROM leaderboard.code_files;
INSERT INTO leaderboard.runs (submission_id, start_time, end_time, mode, secret, runner, score, passed)
SELECT id, now(), now(), 'leaderboard', secret, 'B200', 1e-5 * (1 + id / 3000.0) * (2 - (id - 1) % {each} / 15.0), true
FROM leaderboard.code_files, unnest('{{false,true}}'::boolean[]) secret;
"""


class Author:
    """Writes one person's climb. Each has names of their own, so two people share no chunk of text."""

    def __init__(self, number):
        self.rng = rng = random.Random(number)
        self.is_cuda = number % 2 == 0
        self.names = ["".join(rng.choices("abcdefghiklmnoprstuvw_", k=rng.randint(2, 5))) + "1" for _ in range(60)]
        spread = math.log(NINETIETH / MEDIAN) / statistics.NormalDist().inv_cdf(0.9)
        size = MEDIAN * math.exp(spread * statistics.NormalDist().inv_cdf((number * 337 % PEOPLE + 0.5) / PEOPLE))
        self.body = [self.line() for _ in range(min(max(round(size), 20), LONGEST))]
        self.fixed = ["__syncthreads();"] * self.is_cuda
        self.fixed += ['asm volatile("tcgen05.mma.cta_group::1.kind::f16 [%0];" :: "r"(n));'] * (number % 6 == 0)
        self.fixed += ["cute::gemm(tiled_mma, a, b, c);"] * (number % 50 == 0)

    def line(self):
        a, b, c, d = self.rng.choices(self.names, k=4)
        n = self.rng.choice((2, 4, 16, 32, 128))
        cuda = (f"float {a} = {b}[{c} * {n} + threadIdx.x] * {d};", f"if ({a} < {b}) {c}[{d}] += {a} >> {n};")
        triton = (f"{a} = tl.load({b} + {c} * {n}, mask={d})", f"{a} += {b}[:, None] * {c} + {d} // {n}")
        return self.rng.choice(cuda if self.is_cuda else triton) if self.rng.random() > BLANK else ""

    def next_version(self):
        """A step rewrites six lines in each of three places."""
        for start in self.rng.sample(range(len(self.body) - 6), 3):
            self.body[start : start + 6] = [self.line() for _ in range(6)]
        lines = self.fixed + self.body
        bodies = ["\n    ".join(["b = a;", *lines[n : n + KERNEL_LINES]]) for n in range(0, len(lines), KERNEL_LINES)]
        if not self.is_cuda:
            kernels = "".join(f"@triton.jit\ndef kernel_{n}(a, b):\n    {body}\n\n" for n, body in enumerate(bodies))
            calls = "".join(f"    kernel_{n}[(1,)](*data)\n" for n in range(len(bodies)))
            return f"import triton\nimport triton.language as tl\n\n{kernels}def custom_kernel(data):\n{calls}".encode()
        kernels = "".join(f"__global__ void kernel_{n}(int n) {{\n    {body}\n}}\n" for n, body in enumerate(bodies))
        calls = "".join(f"    kernel_{n}<<<1, 128>>>(n);\n" for n in range(len(bodies)))
        return (
            f"from torch.utils.cpp_extension import load_inline\nSOURCE = '''\n{kernels}void run(int n) {{\n{calls}}}\n"
            "'''\nmodule = load_inline('m', 'void run(int n);', SOURCE, functions=['run'])\n\n"
            "def custom_kernel(data):\n    return module.run(data)\n"
        ).encode()


def code_files():
    for author in map(Author, range(PEOPLE)):
        yield from (author.next_version() for _ in range(BESTS_EACH))


async def generate(server):
    async with server.connect() as connection:
        if await connection.fetchval(sql.query("db/has_database"), "searching"):
            return
    print(f"Generating {PEOPLE * BESTS_EACH:,} code files…", flush=True)
    await server.execute("postgres", "DROP DATABASE IF EXISTS unfinished", "CREATE DATABASE unfinished")
    await server.execute("unfinished", sql.load("schema/kernelbot"), sql.load("reader_role"))
    async with server.connect("unfinished") as connection:
        # The faster compression, where there is a choice, which favours the baseline.
        with suppress(asyncpg.InvalidParameterValueError):
            await connection.execute("SET default_toast_compression = lz4")
        await connection.copy_records_to_table(
            "code_files", records=enumerate(code_files(), 1), columns=["id", "code"], schema_name="leaderboard"
        )
    await server.execute("unfinished", ROWS.format(people=PEOPLE, each=BESTS_EACH), "VACUUM (FREEZE, ANALYZE)")
    await server.execute("postgres", "ALTER DATABASE unfinished RENAME TO searching", "CHECKPOINT")


async def indexed(connection, files):
    async def has_them():
        with suppress(asyncpg.UndefinedTableError):
            last = "SELECT FROM kernelrank_index.code OFFSET $1 LIMIT 1"
            return await connection.fetchrow(last, files - 1) is not None

    await until(has_them, 3600)


async def measure_build(server, discord, report, started):
    async with server.connect("searched") as index:
        await indexed(index, PEOPLE)
        seconds = time.perf_counter() - started
        report.add(f"{PEOPLE:,} final bests searchable, from the start", f"{seconds:.0f} s", "60 s", seconds <= 60)
        reply = await discord.slash("search", by=next(CALLERS))
        assert f"{PEOPLE:,} entries" in reply.text, reply.text
        assert "people are missing" not in reply.text, reply.text

        await indexed(index, PEOPLE * BESTS_EACH)
        seconds = time.perf_counter() - started
        report.add(f"All {PEOPLE * BESTS_EACH:,} personal bests", f"{seconds:.0f} s", "240 s", seconds <= 240)
        await index.execute("SELECT pg_advisory_lock(hashtext('kernelrank.index'))")  # the builder has tidied up
        size = await index.fetchval("SELECT pg_database_size(current_database())")
        report.add("The index's size", f"{size / 1e6:.0f} MB")


async def measure_searches(server, discord, report):
    """Returns the quickest of the baselines."""

    async def search(**options):
        replies = [await discord.slash("search", by=next(CALLERS), **options) for _ in range(21)]
        assert "not complete" not in replies[-1].text
        return [reply.done_s for reply in replies], replies[-1].text

    baselines = []
    async with server.connect("searching") as source:
        like = "SELECT count(DISTINCT (id - 1) / $2) FROM leaderboard.code_files WHERE code LIKE $1"
        for kind, text in SEARCHES.items():
            arguments = f"%{text}%".encode(), BESTS_EACH
            people = await source.fetchval(like, *arguments)
            baseline = statistics.median([await timed(source.fetchval(like, *arguments)) for _ in range(3)])
            baselines.append(baseline)
            report.add(f"Baseline: LIKE, {kind}", f"{baseline * 1000:,.0f} ms")
            seconds, reply = await search(query=text)
            assert (counted(people, "entry", "entries") if people else "No open code matches") in reply, reply
            report.speed(f"`/search`, {kind}", seconds, baseline, 20)
    report.speed("`/search`, a technique", (await search(query="inline-asm"))[0], baseline, 20)
    report.speed("`/search all within:2 sort:shortest`", (await search(within=2, sort="shortest"))[0], baseline, 20)
    return min(baselines)


async def measure_learning(discord, report, baseline):
    """For a new person each time, so that no analysis has been kept."""
    people = random.Random(6).sample(range(PEOPLE // 10, PEOPLE), 42)
    advice = [await discord.slash("next", problem=1, by=str(person)) for person in people[:21]]
    assert all("Read first" in reply.text for reply in advice), advice[0].text
    report.speed("`/next`", [reply.done_s for reply in advice], baseline, 5)
    finals = [(person + 1) * BESTS_EACH for person in people[21:]]
    explained = [await discord.slash("explain", id=final, by=next(CALLERS)) for final in finals]
    assert not any(reply.ephemeral for reply in explained), explained[0].text
    report.speed("`/explain`, with lineage", [reply.done_s for reply in explained], baseline, 5)
    recap = await discord.slash("recap", competition=1, by=next(CALLERS))
    assert any(name.endswith(".html") for name in recap.files), recap.text
    report.add("`/recap`", f"{recap.done_s:.1f} s", "5 s", recap.done_s <= 5)


async def run(server, folder, report):
    await generate(server)
    await server.execute("postgres", "DROP DATABASE IF EXISTS searched", "CREATE DATABASE searched")
    async with server.connect("searching") as source:
        size = await source.fetchval("SELECT sum(length(code)) FROM leaderboard.code_files")
    report.add("Generated code", f"{size / 1e6:.0f} MB")

    environment = {
        "DATABASE_URL": server.url("searching", "kernelrank_reader"),
        "KERNELRANK_STATE_URL": server.url("searched"),
        "KERNELRANK_HOME": str(folder / "home"),
    }
    async with LoopbackDiscord(patience=120) as discord:
        with (folder / "bot.log").open("ab") as log:
            started = time.perf_counter()
            process = await discord.spawn(environment, cwd=folder, stdout=log, stderr=log)
        async with peak_of(lambda: asyncio.to_thread(proportional_megabytes, process.pid), 1) as memory:
            await discord.wait_until_ready(lambda: process.returncode is not None)
            await measure_build(server, discord, report, started)
        report.add("Memory at peak while indexing", f"{memory.value:.0f} MB")
        baseline = await measure_searches(server, discord, report)
        await measure_learning(discord, report, baseline)
        assert not discord.violations, discord.violations
