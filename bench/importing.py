"""Imports a generated 2 GB file that is one row group, beside a bare COPY of the same code."""

import asyncio
import random
import time
from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pyarrow.parquet as pq

import sql
from bench.measure import peak_of, resident_megabytes
from bot.sources.dataset.exporter import SCHEMA
from tests.helpers import start_cli

ROWS, LINES = 231_000, 330  # about the rows of the dataset's NVFP4 file


def code_files():
    """Text that compresses about as well as source code."""
    rng = random.Random(3)
    words = [f"{rng.getrandbits(32):x}" for _ in range(3000)]
    lines = [f"    {' '.join(rng.choices(words, k=4))} = tl.load(ptr + offsets)\n".encode() for _ in range(20_000)]
    return [b"# %d\n" % number + b"".join(rng.choices(lines, k=LINES)) for number in range(ROWS)]


def write_file(path, code):
    numbers, start = range(len(code)), datetime(2025, 11, 10, tzinfo=UTC)
    same = {"leaderboard_id": 595, "problem_name": "generated", "file_name": "submission.py", "status": "active"}
    same |= {"passed": True, "mode": "leaderboard", "runner": "NVIDIA"}
    columns = {name: [value] * len(code) for name, value in same.items()} | {
        "submission_id": numbers,
        "code_id": numbers,
        "user_id": [str(number % 300) for number in numbers],
        "user_name": [f"user_{number % 300}" for number in numbers],
        "submission_time": [start + timedelta(seconds=7 * number) for number in numbers],
        "score": [2e-5 + number % 9973 * 1e-9 for number in numbers],
        "code": pa.array(code, pa.large_binary()).cast(pa.large_string()),
    }
    pq.write_table(pa.table(columns, SCHEMA), path, row_group_size=ROWS)
    assert pq.ParquetFile(path).num_row_groups == 1


async def fresh(server):
    await server.execute("postgres", "DROP DATABASE IF EXISTS imported", "CREATE DATABASE imported", "CHECKPOINT")


async def run(server, folder, report):
    print("Generating the Parquet file…", flush=True)
    path, code = folder / "generated.parquet", await asyncio.to_thread(code_files)
    write_file(path, code)
    report.add("File", f"{path.stat().st_size / 1e9:.2f} GB, holding {sum(map(len, code)) / 1e9:.2f} GB of code")

    await fresh(server)
    await server.execute("imported", sql.load("schema/kernelbot"), sql.query("sources/dataset/create"))
    async with server.connect("imported") as connection:
        started = time.perf_counter()
        await connection.copy_records_to_table(
            "code_files", records=enumerate(code), columns=["id", "code"], schema_name="leaderboard"
        )
        baseline = time.perf_counter() - started
    del code
    report.add("Baseline: COPY of that code from memory", f"{baseline:.1f} s")

    await fresh(server)
    started = time.perf_counter()
    process = await start_cli(folder, "import", path, "--into", server.url("imported"))

    async with peak_of(lambda: resident_megabytes(process.pid), 0.05) as memory:
        out, err = await process.communicate()
    seconds = time.perf_counter() - started
    assert f"loaded code files: {ROWS:,}" in out.decode(), err
    report.add("Import", f"{seconds:.1f} s, {seconds / baseline:.2f}× as long", "2×", seconds <= 2 * baseline)
    report.add("Import's memory at peak", f"{memory.value:.0f} MB", "400 MB", memory.value <= 400)
    path.unlink()
    await fresh(server)
