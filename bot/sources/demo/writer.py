"""Writes the generated demo data into a database of its own."""

import json
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

import sql
from bot.core.model import Origin
from bot.db.pool import Connection
from bot.sources.demo import story as demo_story
from bot.sources.demo.kernels import reference, starter
from bot.sources.demo.story import DemoBest, DemoProblem, DemoSubmission

# Raise it when the story changes, and demo databases are written again.
VERSION = 3
STAR_CODE_ID = 79741
FIRST_SUBMISSION_ID = 80001

_COLUMNS = {
    "leaderboard": "id name deadline description task",
    "gpu_type": "leaderboard_id gpu_type",
    "templates": "leaderboard_id lang code",
    "user_info": "id user_name",
    "code_files": "id code",
    "submission": "id leaderboard_id user_id code_id file_name submission_time done status mode_category",
    "submission_job_status": "submission_id status created_at",
    "runs": "submission_id start_time end_time mode secret runner score passed result",
}
_STAGES = ("test", "benchmark", "leaderboard")
_FAILS_AT = {"fails": "test", "fails benchmark": "benchmark", "fails leaderboard": "leaderboard"}

_Tables = dict[str, list[tuple[Any, ...]]]


async def ensure_demo(connection: Connection) -> None:
    """Writes the data if it is missing, or if its running competition has ended."""
    async with connection.transaction():
        await connection.execute(sql.query("sources/demo/lock"))
        contents = await connection.fetchrow(sql.query("db/contents"))
        if not (contents and contents["has_leaderboard"]):
            await connection.execute(sql.load("schema/kernelbot"))
        elif await connection.fetchval(sql.query("sources/demo/is_current"), f"{VERSION}/%"):
            return
        await connection.execute(sql.query("sources/demo/clear"))
        await _write(connection, _tables(await connection.fetchval("SELECT date_trunc('hour', now())")))
    await connection.execute("ANALYZE")


async def add_submission(connection: Connection, rng: random.Random | None = None) -> int | None:
    """One more generated result on the demo's running problem. Returns its id, or None if there is no such problem."""
    rng = rng or random.Random()
    async with connection.transaction():
        await connection.execute(sql.query("sources/demo/lock"))
        last = await connection.fetchrow(sql.query("sources/demo/running"), demo_story.RUNNING_ID)
        if not last:
            return None
        problem = demo_story.problems(last["now"])[-1]
        gpu = rng.choice(list(problem.limits))
        bests = [
            DemoBest(*row) for row in await connection.fetch(sql.query("sources/demo/times_to_beat"), problem.id, gpu)
        ]
        entry = demo_story.next_entry(rng, problem, gpu, bests, last["now"])
        submission_id: int = last["submission_id"] + 1
        tables: _Tables = {table: [] for table in _COLUMNS}
        _add(tables, problem, entry, submission_id, last["code_id"] + 1)
        await _write(connection, tables)
    return submission_id


async def _write(connection: Connection, tables: _Tables) -> None:
    for table, rows in tables.items():
        if rows:
            columns = _COLUMNS[table].split()
            await connection.copy_records_to_table(table, records=rows, columns=columns, schema_name="leaderboard")


def _tables(now: datetime) -> _Tables:
    tables: _Tables = {table: [] for table in _COLUMNS}
    tables["user_info"] = [(demo_story.user_id(name), name) for name in demo_story.NAMES]
    sent: list[tuple[DemoProblem, DemoSubmission]] = []
    for problem in demo_story.problems(now):
        description = f"{problem.description}\nThis problem and its results are generated demo data."
        tables["leaderboard"].append((problem.id, problem.name, problem.deadline, description, _task(problem, now)))
        tables["gpu_type"] += [(problem.id, gpu) for gpu in problem.limits]
        for step, language in enumerate(("Python", "Triton")):
            tables["templates"].append((problem.id, language, starter(problem.family, step, "a starter template")))
        sent += [(problem, entry) for entry in demo_story.entries(problem)]

    star = max(n for n, (problem, entry) in enumerate(sent) if problem.id == 595 and entry.name == demo_story.STAR)
    for number, (problem, entry) in enumerate(sent):
        _add(tables, problem, entry, FIRST_SUBMISSION_ID + number, STAR_CODE_ID - star + number)
    return tables


def _add(tables: _Tables, problem: DemoProblem, entry: DemoSubmission, submission_id: int, code_id: int) -> None:
    author = demo_story.user_id(entry.name)
    status = "hacked" if entry.outcome == "hacked" else "active"
    is_done = entry.outcome != "times out"
    mode = entry.outcome if entry.outcome in _STAGES else "leaderboard"
    tables["code_files"].append((code_id, entry.code.encode()))
    tables["submission"].append(
        (submission_id, problem.id, author, code_id, "kernel.py", entry.time, is_done, status, mode)
    )
    if is_done:
        tables["runs"] += [(submission_id, *run) for run in _runs(problem, entry)]
    else:
        tables["submission_job_status"].append((submission_id, "timed_out", entry.time))


def _task(problem: DemoProblem, now: datetime) -> str:
    return json.dumps(
        {
            "lang": "py",
            "files": {"reference.py": reference(problem.family)},
            "benchmarks": problem.shapes,
            "ranking_by": "geom",
            "kernelrank": {"origin": Origin.DEMO, "revision": f"{VERSION}/{now:%Y-%m-%dT%H}"},
        }
    )


def _plan(outcome: str) -> list[tuple[str, bool, bool]]:
    """The runs that make up an outcome: each one's mode, whether it is secret, and whether it passed."""
    if outcome in _STAGES:
        return [(outcome, False, True)]
    if outcome in _FAILS_AT:
        failing = _FAILS_AT[outcome]
        reached = _STAGES[: _STAGES.index(failing) + 1]
        return [(mode, secret, mode != failing) for secret in (False, True) for mode in reached]
    public = [(mode, False, True) for mode in _STAGES]
    if outcome == "fails in secret":
        return [*public, ("test", True, False)]
    return public + [(mode, True, True) for mode in _STAGES]


def _runs(problem: DemoProblem, entry: DemoSubmission) -> Iterator[tuple[Any, ...]]:
    timings = {"benchmark-count": str(len(entry.means))}
    for number, (shape, mean) in enumerate(zip(problem.shapes, entry.means, strict=True)):
        spec = "; ".join(f"{key}: {value}" for key, value in shape.items())
        values = {"spec": spec, "mean": f"{mean * 1e9:.1f}", "err": f"{mean * 6e6:.1f}"}
        timings |= {f"benchmark.{number}.{key}": value for key, value in values.items()}
    for mode, secret, passed in _plan(entry.outcome):
        score = Decimal(f"{entry.score:.9e}") if mode == "leaderboard" and passed else None
        result = json.dumps({} if mode == "test" or secret or not passed else timings)
        yield entry.time, entry.time + timedelta(minutes=1), mode, secret, entry.gpu, score, passed, result
