import csv
import json

import pyarrow.parquet as pq

from bot.core.winners import first_at_deadline
from tests.helpers import cli
from tests.sources.kernelbot.mirrored import load, standings
from tests.world import FUTURE, PUBLIC, day, shapes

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
    assert "End its name with .parquet, .jsonl or .csv" in (await export("595", "out.xlsx")).err
    assert list(tmp_path.iterdir()) == []

    assert "Code withheld and left null: 3 rows" in (await export("595")).out
    lines = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [line["code"] for line in lines] == ["open", None, None, None]
    assert lines[0]["submission_time"] == "2025-11-01T00:00:00+00:00"


TRITON = "import triton\n@triton.jit\ndef k(x):\n    pass\ndef custom_kernel(data):\n    k[(1,)](data)\n"


def climbs(snapshot, problem_id):
    (board,) = snapshot.results[problem_id].boards
    people = [place.attempt.person for place in board.ranking().places()]
    steps = {each.name: [(best.submission_id, best.score) for best in board.bests_of(each)] for each in people}
    return first_at_deadline(board), steps


async def test_all_keeps_a_winning_entry_that_a_late_copy_beat(world, blank, tmp_path):
    await world.problem(777, "unheard_of", day(10))
    await world.submit("ada", 30, 777, at=day(1))
    await world.submit("ada", 10, 777, at=day(2), code=TRITON, result=shapes(("k: 4096; seed: 8135", 10, 0.1)))
    await world.submit("bob", 12, 777, at=day(3))
    await world.submit("bob", 13, 777, at=day(4), code=TRITON + "#")
    await world.submit("bob", 1, 777, at=day(5), runs=PUBLIC)
    await world.set_job(await world.submit("cy", 2, 777, at=day(6)), "hacked")
    await world.submit("ada", 9, 777, at=day(20), code=TRITON)

    exported = await cli(tmp_path, "export", "777", "--all", "--out", "all.parquet", DATABASE_URL=world.reader_url)

    assert exported.status == 0, exported.err
    rows = pq.read_table(tmp_path / "all.parquet").to_pylist()
    assert [(row["outcome"], row["is_late"], row["is_personal_best"]) for row in rows] == [
        *[("counts", False, True)] * 3,
        ("counts", False, False),
        ("no_secret_check", False, False),
        ("flagged", False, False),
        ("counts", True, True),
    ]
    assert [row["tags"] for row in rows[1:4:2]] == ["triton", None]
    (timed,) = json.loads(rows[1]["shape_times"])
    assert (timed["shape"], round(timed["seconds"] * 1e6, 6)) == ({"k": "4096"}, 10)
    assert (await cli(tmp_path, "import", "all.parquet", "--into", blank.url)).status == 0
    blank.reader_url = blank.url
    winners, steps = climbs(await load(blank), 777)
    assert (winners, steps) == climbs(await load(world), 777)
    assert ([each.name for each in winners.people], winners.seconds, len(steps["ada"])) == (["ada"], 10e-6, 3)


async def test_all_as_csv_shows_nothing_of_shut_code_and_no_formula(world, tmp_path):
    await world.problem()
    await world.problem(597, "kept_shut")
    await world.problem(901, "running", FUTURE)
    await world.submit("=1+1", 1, code="@open\r\n核")
    await world.submit("ada", 2, code=TRITON)
    await world.submit("ada", 2, 901, code=TRITON)
    await world.submit("bob", 3, 597, code=TRITON + "#")

    settings = {"DATABASE_URL": world.reader_url, "KERNELRANK_WITHHOLD_CODE": "597"}
    exported = await cli(tmp_path, "export", "595", "597", "--all", "--out", "all.CSV", **settings)

    assert "Wrote 3 rows to all.CSV. Code withheld and left null: 2 rows." in exported.out, exported.err
    with (tmp_path / "all.CSV").open(encoding="utf-8-sig", newline="") as file:
        shown, shared, withheld = csv.DictReader(file)
    assert (shown["user_name"], shown["code"]) == ("'=1+1", "'@open\r\n核")
    assert [shared["code"], shared["tags"], withheld["code"], withheld["tags"], withheld["code_id"]] == [""] * 5


async def test_the_plain_export_of_a_withheld_problem_does_not_tell_who_sent_the_same_file(world, tmp_path):
    await world.problem()
    await world.submit("ada", 1, code=TRITON)
    await world.submit("bob", 2, code=TRITON)

    settings = {"DATABASE_URL": world.reader_url, "KERNELRANK_WITHHOLD_CODE": "595"}
    exported = await cli(tmp_path, "export", "595", "--out", "out.jsonl", **settings)

    assert "Code withheld and left null: 2 rows." in exported.out, exported.err
    lines = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [(line["code_id"], line["code"]) for line in lines] == [(None, None)] * 2
