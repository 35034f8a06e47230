"""Small generated files in the dataset's layouts."""

from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq

from bot.sources.dataset.exporter import SCHEMA
from tests.world import day

UNRANKED = {"score": None, "passed": None, "mode": None, "runner": None}


def flat(submission_id, user="ada", micros=10, **changes):
    return {
        "submission_id": submission_id,
        "leaderboard_id": 595,
        "problem_name": "nvfp4_gemv",
        "user_id": f"id-{user}",
        "user_name": user,
        "code_id": submission_id + 1000,
        "file_name": "kernel.py",
        "submission_time": day(submission_id % 20),
        "status": "active",
        "score": micros / 1e6,
        "passed": True,
        "mode": "leaderboard",
        "runner": "NVIDIA",
        "code": f"# code {submission_id}\n",
    } | changes


def per_run(submission_id, run_id, user=1, micros=10, **changes):
    naive = datetime.fromisoformat("2025-05-01 12:00")
    result = {"benchmark-count": "1", "benchmark.0.spec": "k: 7168; seed: 8135", "benchmark.0.mean": f"{micros * 1000}"}
    return {
        "submission_id": submission_id,
        "leaderboard_id": 399,
        "user_id": user,
        "code_id": submission_id + 1000,
        "run_id": run_id,
        "submission_time": naive,
        "run_start_time": naive,
        "run_end_time": naive,
        "file_name": "kernel.py",
        "run_mode": "leaderboard",
        "code": b"# \xff code",
        "run_score": micros / 1e6,
        "run_passed": True,
        "run_result": result | {"benchmark.0.err": None, "benchmark.0.error": "LOG-TEXT", "test.0.error": "LOG-TEXT"},
        "run_compilation": {"stderr": "LOG-TEXT"},
        "run_meta": {"stdout": "LOG-TEXT"},
        "run_system_info": {"hostname": "LOG-TEXT"},
        "__index_level_0__": run_id,
    } | changes


def write(path, rows, **options):
    is_flat = set(rows[0]) == set(SCHEMA.names)
    pq.write_table(pa.Table.from_pylist(rows, SCHEMA if is_flat else None), path, **options)
    return path
