import csv
import io
import zipfile

import pytest

from tests.helpers import rows
from tests.loopback_discord import place
from tests.world import FUTURE, PAST, PUBLIC, day


def read_csv(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


async def test_problems_are_running_first_then_by_competition_and_paged(world, chat):
    await world.problem(399, "amd-fp8-mm", day(-60), ("MI300",))
    await world.problem()
    await world.problem(901, "softmax", FUTURE, ("H100", "B200"))
    for number in range(10):
        await world.problem(10 + number, f"old{number}")
    reply = await chat.slash("problems")
    headings = [line for line in reply.text.split("\n") if line.startswith("###")]
    assert headings == ["### Running now", "### NVFP4", "### AMD 2025", "### Other"]
    assert f"`901` **softmax** · B200, H100 · ends <t:{FUTURE.timestamp():.0f}:d>" in reply.text
    assert "old9" not in reply.text
    assert "old9" in (await chat.press(reply, "›")).text


async def test_a_practice_board_has_no_deadline_and_a_reopened_one_has_two(world, chat):
    await world.problem(540, "matmul_v2", FUTURE.replace(month=12, day=31))
    await world.problem(496, "trimul")
    listed = (await chat.slash("problems")).text
    assert ("2 public problems, 1 running" in listed, "B200 · no deadline" in listed) == (True, True)
    assert "B200 · ended <t:1759190400:d>" in listed
    about = (await chat.slash("problem", problem="trimul")).text
    assert f"took late entries until <t:{PAST.timestamp():.0f}:d>" in about
    assert "[David Berard](https://davidberard98.github.io/gpumode-trimul/)" in about


async def test_problem_with_its_files(world, chat):
    description = "Multiply.\n" * 500
    task = {"ranking_by": "geom", "benchmarks": [{"m": 7168, "seed": 8135}], "files": {"reference.py": "REF = 1"}}
    await world.problem(gpus=("B200", "L4"), description=description, **task)
    await world.sql(
        "INSERT INTO templates (leaderboard_id, lang, code) VALUES (595, 'CUDA', 'int x;'), (595, 'Triton', 't')"
    )
    await world.submit("ada", 10)

    reply = await chat.slash("problem", problem="595")

    for expected in ("Multiply.", f"<t:{PAST.timestamp():.0f}:f>", "geometric mean", "- m=7168\n", "- L4: nobody"):
        assert expected in reply.text
    assert "- B200: 🏆 **ada**, 10.000 µs" in reply.text
    assert (await chat.press(reply, "Reference")).files == {"595-reference.py": b"REF = 1"}
    assert (await chat.press(reply, "CUDA")).files == {"595-cuda.cu": b"int x;"}
    assert (await chat.press(reply, "Full description")).files == {
        "595-description.txt": f"{description}\n\nBenchmark shapes:\nm: 7168".encode()
    }


@pytest.mark.parametrize(
    "task", [{}, {"benchmarks": None, "files": [], "ranking_by": 3}, {"benchmarks": [1, "x", None]}]
)
async def test_a_task_may_lack_anything(world, chat, task):
    await world.problem(name="new", **task)
    reply = await chat.slash("problem", problem="595")
    assert "This data has no description, benchmark shapes or reference code." in reply.text
    assert reply.labels == ["Ranking"]


async def test_stats_count_public_runs_and_counting_scores(world, chat):
    await world.problem()
    await world.submit("ada", 10)
    await world.submit("ada", 50)
    await world.submit("bob", 900, runs=PUBLIC)
    await world.submit("bob", 0)
    await world.submit(
        "cy", None, runs=[("profile.0", False, True), ("profile.1", False, True), ("leaderboard", False, False)]
    )
    reply = await chat.slash("stats", problem="595")
    assert "5 submissions by 3 people" in reply.text
    assert rows(reply) == [
        ["5", "4", "leaderboard"],
        ["4", "0", "benchmark"],
        ["4", "0", "test"],
        ["2", "0", "profile"],
    ]
    assert "- B200: 1 person ranked by 2 entries, from 10.000 µs to 50.000 µs" in reply.text
    assert "Entries are 2 of the 4 timed runs." in reply.text


async def test_export_keeps_the_fastest_of_each_person_code_and_gpu(world, chat):
    await world.problem(gpus=("B200", "L4"), deadline=FUTURE)
    await world.submit("cy", 1, runs=PUBLIC, code="KERNEL c")
    await world.submit("ada", 30, code="KERNEL a")
    await world.runs(await world.submit("ada", 20.123456789, code="KERNEL a", at=day(2)), 90, gpu="L4")
    await world.submit("ada", None, runs=PUBLIC[:1], code="KERNEL a")
    await world.submit("bob", 25, code="KERNEL a")
    await world.set_job(await world.submit("di", 2, code="KERNEL d"), "hacked")

    (running,) = (await chat.slash("export", problem="595")).files.values()
    assert [row["code_id"] for row in read_csv(running)] == [""] * 5
    await world.move_deadline(595, day(28))
    await chat.caught_up()
    reply = await chat.slash("export", problem="595")

    assert "3 entries by 2 people, fastest first, and then 2 other submissions." in reply.text
    data = reply.files["595-nvfp4_gemv.csv"]
    assert data.decode("utf-8-sig").split("\r\n")[:2] == [
        "submission_id,leaderboard_id,problem_name,user_id,user_name,code_id,file_name,submission_time,status,"
        "score,passed,mode,runner",
        "3,595,nvfp4_gemv,4004,ada,2,kernel.py,2025-11-02 00:00:00+00:00,active,2.0123456789e-05,True,leaderboard,B200",
    ]
    assert [(row["submission_id"], row["status"], row["score"], row["runner"]) for row in read_csv(data)[1:]] == [
        ("5", "active", "2.5e-05", "B200"),
        ("3", "active", "9e-05", "L4"),
        ("1", "active", "", ""),
        ("6", "hacked", "", ""),
    ]
    assert b"KERNEL" not in data


async def test_export_cells_stay_text(world, chat):
    await world.problem()
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", '=HYPERLINK("a","b")\n,x']
    for number, formula in enumerate(formulas):
        await world.submit(await world.person(str(number), formula), 10 + number, file_name=formula)
    (data,) = (await chat.slash("export", problem="595")).files.values()
    assert [(row["user_name"], row["file_name"]) for row in read_csv(data)] == [(f"'{f}", f"'{f}") for f in formulas]


async def test_export_is_compressed_and_then_refused_at_the_limit(world, chat):
    await world.problem()
    for number in range(40):
        await world.submit("ada", 10 + number)
    zipped = (await chat.slash("export", problem="595", where=place(upload_limit=2000))).files
    assert len(read_csv(zipfile.ZipFile(io.BytesIO(zipped["595-nvfp4_gemv.csv.zip"])).read("595-nvfp4_gemv.csv"))) == 40
    refused = await chat.slash("export", problem="595", where=place(upload_limit=200))
    assert refused.ephemeral
    assert "kernelrank export 595" in refused.text


async def test_a_description_keeps_its_indentation_and_a_long_shape_can_be_had_whole(world, chat):
    await world.problem(description="def f():\n    return 1", benchmarks=[{"k": [7168] * 40, "n": 5}])
    reply = await chat.slash("problem", problem="595")
    assert "\n" + "\u00a0" * 4 + "return 1" in reply.text
    assert (await chat.press(reply, "Full description")).files["595-description.txt"].endswith(b"7168]; n: 5")


async def test_a_problem_gives_the_speed_of_light_and_its_description_as_markdown(world, chat):
    await world.problem(description="Takes `a_b` and\n```\nM    K\n7168 1\n```\n@everyone [x](https://y.z)")
    await world.submit("ada", 18.55)
    text = (await chat.slash("problem", problem="595")).text
    assert "Takes `a_b` and\n```\nM    K\n7168 1\n```\n\\@\u200beveryone \\[x\\](https\\:" in text
    assert "18.550 µs (1 ranked) · 2.15× slower than the speed of light (8.631 µs)" in text
    assert "#1 is 2.15× slower than the speed of light (8.631 µs)" in (await chat.slash("top", problem="595")).text


async def test_a_test_board_appears_only_when_named(world, chat):
    await world.problem()
    await world.problem(900, "nvfp4_gemv-dev", FUTURE, ("T4",))
    real = await world.submit("ada", 10)
    trial = await world.submit("ada", 5, 900, "T4")
    await world.submit("bob", 5, 900, "T4")

    for command in ("problems", "profile", "progress", "help"):
        text = (await chat.slash(command)).text
        assert ("gemv" in text or "595" in text, "-dev" in text or "900`" in text) == (True, False), command
    assert "except to test boards" in (await chat.slash("profile", user="bob")).text
    assert "-dev" not in (await chat.slash("top", problem="gemvv")).text

    async def offered(command, option, typed):
        return [value for _, value in await chat.suggest(command, option, **{option: typed})]

    assert await offered("top", "problem", "") == await offered("top", "problem", "gemv") == ["595"]
    assert await offered("top", "gpu", "") == ["B200"]
    assert await offered("submission", "id", "ada") == [str(real)]
    assert await offered("submission", "id", "ada 900") == [str(trial)]
    for typed in ("900", "nvfp4_gemv-dev"):
        assert (await offered("top", "problem", typed))[0] == "900"
        assert len(rows(await chat.slash("top", problem=typed))) == 2


async def test_a_long_shape_is_collapsed_and_cut_only_between_values(world, chat):
    await world.problem(benchmarks=[{"g": 8, "k": [7168] * 8, "n": [4096] * 8}, {"m": list(range(71680, 71720))}])
    lines = (await chat.slash("problem", problem="595")).text.split("\n")
    assert "- g=8, k=7168 each, n=4096 each" in lines
    (cut,) = (line for line in lines if line.startswith("- m="))
    assert cut.endswith(", 71694,…")
