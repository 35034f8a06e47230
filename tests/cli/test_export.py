import json

import pyarrow.parquet as pq

from tests.helpers import cli
from tests.sources.kernelbot.mirrored import load, standings
from tests.world import FUTURE, PUBLIC, day

COLUMNS = "submission_id leaderboard_id problem_name user_id user_name code_id file_name submission_time status"
ODD_CODE = [b"\xff\x00binary", b"\\x41", "核\n".encode()]


async def test_exporting_and_importing_gives_the_same_rankings_and_code(world, blank, tmp_path):
    await world.problem(gpus=("B200", "H100"))
    await world.problem(597, "nvfp4_gemm")
    for number, code in enumerate(ODD_CODE):
        await world.runs(await world.submit(f"=p{number}", 20.123456789012, code=code), 40 - number, gpu="H100")
    await world.submit("=p0", 30, code=ODD_CODE[0])
    await world.submit(await world.person("9", None), 25, at=day(60))
    await world.submit("ada", 1, runs=PUBLIC)
    await world.submit("ada", 0)
    await world.set_job(await world.submit("bob", 2), "hacked")
    await world.submit("cy", 5, 597)

    exported = await cli(tmp_path, "export", "NVFP4", "597", "--out", "out.parquet", DATABASE_URL=world.reader_url)
    assert exported.out.endswith(
        ": nvfp4_gemv, nvfp4_gemm.\nWrote 11 rows to out.parquet. Code withheld and left null: 0 rows.\n"
    )
    assert "11/11" in exported.err
    assert pq.read_schema(tmp_path / "out.parquet").names == [
        *COLUMNS.split(),
        "score",
        "passed",
        "mode",
        "runner",
        "code",
    ]
    assert (await cli(tmp_path, "import", "out.parquet", "--into", blank.url)).status == 0

    blank.reader_url = blank.url
    copy = await load(blank)
    for board in ((595, "B200"), (595, "H100"), (597, "B200")):
        assert standings(copy, *board) == await world.oracle(*board) != []
    assert await blank.sql("SELECT array_agg(code ORDER BY id) FROM code_files WHERE id <= 3") == ODD_CODE


async def test_it_obeys_the_code_rule(world, tmp_path):
    await world.problem()
    await world.problem(597, "kept_shut")
    await world.problem(900, "hidden", closed=True)
    await world.problem(901, "running", FUTURE)
    await world.submit("ada", 1, code="open")
    for micros, problem in enumerate((597, 900, 901), 2):
        await world.submit("ada", micros, code=f"SECRET {problem}")
        await world.submit("bob", micros, problem, code=f"SECRET {problem}")

    async def export(problem, out="out.jsonl"):
        return await cli(
            tmp_path, "export", problem, "--out", out, DATABASE_URL=world.url, KERNELRANK_WITHHOLD_CODE="597"
        )

    running, closed, unknown = await export("901"), await export("900"), await export("902")
    assert (running.status, closed.status) == (1, 1)
    assert "runs until 2100-01-01 00:00 UTC, so its code is not open" in running.err
    assert closed.err.partition(". ")[0] == unknown.err.partition(". ")[0].replace("902", "900")
    assert "End its name with .parquet or .jsonl" in (await export("595", "out.csv")).err
    assert list(tmp_path.iterdir()) == []

    assert "Code withheld and left null: 3 rows" in (await export("595")).out
    lines = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [line["code"] for line in lines] == ["open", None, None, None]
    assert lines[0]["submission_time"] == "2025-11-01T00:00:00+00:00"
