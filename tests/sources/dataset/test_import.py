import asyncio
import os
import signal
import subprocess
from datetime import datetime

import pytest

import sql
from bot.cli.import_ import import_sources
from bot.config import Settings
from bot.core.errors import SetupError
from tests.helpers import REAL_DATA, cli, finish, names, needs_real_data, rows, start_cli, until
from tests.loopback_discord import MANAGE_GUILD, place
from tests.postgres import FAST, Server
from tests.sources.dataset.files import UNRANKED, flat, per_run, write
from tests.sources.dataset.tables import dump
from tests.world import World, day


@needs_real_data
async def test_the_real_sample(load, chat):
    assert "loaded submissions: 3,132\n  loaded runs: 3,135" in await load(REAL_DATA / "kernelbot-data-sample")
    top = await chat.slash("top", problem="595")
    assert "77 people ranked" in top.text
    assert rows(top)[:4] == [
        ["1", "18.504", "late", "gau.nernst"],
        ["2", "18.547", "late", "s.am._"],
        ["3", "18.700", "late", "shellsmile15795"],
        ["4", "19.582", "+5.82%", "_spatters"],
    ]
    climb = await chat.slash("progress", user="gau.nernst", problem="595")
    assert "with **18.504 µs**, **3.00×** faster than the first result, 55.447 µs" in climb.text
    assert "\n15 passing attempts" in climb.text
    assert rows(await chat.slash("top", problem="595", at="deadline"))[0] == ["1", "18.550", "–", "s.am._"]


async def test_quirks_of_the_flat_layout(load, world, chat, tmp_path):
    google = "123456789012345678901"
    entries = [
        flat(1, micros=18.123456789012345),
        flat(1, micros=30, runner="B200"),  # a submission id repeats across runners
        flat(2, "bob", 20, code_id=1001, code="# code 1\n"),  # and a code id across rows
        flat(3, "cy", **UNRANKED),
        flat(4, "", 25, user_id=google),
        flat(5, "di", 1, status="hacked"),
        flat(6, "ed", 40, code="\\x" + b"hex = 1\n".hex()),
        flat(7, "nul\0", 50, code=None, file_name=None),
    ]
    report = await load(write(tmp_path / "a.parquet", [entry | {"extra": 1} for entry in entries], row_group_size=3))

    assert "loaded submissions: 7\n  loaded runs: 7" in report
    assert await world.sql("SELECT count(*) FILTER (WHERE NOT secret) || '/' || count(*) FROM runs") == "7/7"
    assert await world.sql("SELECT min(score)::float8 FROM runs WHERE submission_id = 1") == entries[0]["score"]
    top = await chat.slash("top", problem="gemv")
    assert names(top) == ["ada", "bob", "678901", "ed", "nul"]
    assert "unofficial" in top.text
    assert "GPU Mode and the KernelBot dataset" in top.text
    assert "Ended <t:1764399540:f>" in top.text
    assert names(await chat.slash("top", problem="595", gpu="B200")) == ["ada"]
    assert "also sent in 1 other submission" in (await chat.slash("code", id=1001)).text
    assert list((await chat.slash("code", id=1006)).files.values()) == [b"hex = 1\n"]
    assert "this data leaves it out" in (await chat.slash("code", id=1007)).text
    assert "this data has no ranked run" in (await chat.slash("submission", id=3)).text
    assert "it was flagged" in (await chat.slash("submission", id=5)).text
    assert "no per-shape times" in (await chat.slash("compare", first=1, second=6)).text
    assert " failed" not in (await chat.slash("progress", user="ada", problem="595")).text


async def test_quirks_of_the_per_run_layout(load, world, chat, tmp_path):
    no_run = dict.fromkeys(("run_id", "run_mode", "run_score", "run_passed", "run_result", "run_start_time"))
    entries = [
        per_run(1, 1, run_mode="test", run_score=None),
        per_run(1, 2, micros=12),
        per_run(1, 3, micros=11),  # perhaps the secret run: nothing says
        per_run(2, 4, user=2, run_passed=False),
        per_run(3, 5, user=3) | no_run,
    ]
    await load(write(tmp_path / "submissions.parquet", entries), write(tmp_path / "b.parquet", [flat(9, user_id="1")]))

    top = await chat.slash("top", problem="fp8-mm")
    assert "amd-fp8-mm · MI300" in top.text
    assert rows(top) == [["1", "11.000", "–", "anonymous", "1"]]
    assert "1 submission to 1 problem" in (await chat.slash("profile", user="1")).text
    assert await world.sql("SELECT count(*) FROM user_info") == 4
    details = await chat.slash("submission", id=1)
    assert rows(details) == [["11.000", "?", "7168"]]
    assert "<t:1746100800:f>" in details.text  # the naive time, as UTC
    assert list((await chat.slash("code", id=1001)).files.values()) == [b"# \xff code"]
    assert await world.sql("SELECT count(*) FROM runs WHERE submission_id < 9") == 4
    assert "LOG-TEXT" not in str(await dump(world)) + await world.sql(
        "SELECT string_agg(e::text, '') FROM kernelrank_import.entry e"
    )


async def test_a_clone_skips_subsets_and_older_revisions_have_code_as_text(load, world, tmp_path):
    full = [per_run(1, 1, code="text"), per_run(2, 2, code="more")]
    write(tmp_path / "submissions.parquet", full)
    subset = write(tmp_path / "successful_submissions.parquet", [full[0] | {"user_id": 77}])
    write(tmp_path / "deduplicated_submissions.parquet", [per_run(3, 3)])
    report = await load(tmp_path)
    assert report.count(": skipped, as") == 2
    await load(subset)  # by itself, it must not split a person in two or double a run
    assert [len(rows) for rows in (await dump(world)).values()] == [1, 1, 1, 2, 2, 2]
    assert await world.sql("SELECT code FROM code_files WHERE id = 1001") == b"text"


@pytest.mark.parametrize("zone", ["", "Z"])
@pytest.mark.parametrize("order", [1, -1])
async def test_a_leaderboards_file_gives_facts_and_none_is_invented(load, chat, tmp_path, zone, order):
    deadline = datetime.fromisoformat(f"2100-01-01 00:00{zone}")
    listed = [
        {
            "id": id_,
            "name": f"p{id_}",
            "deadline": deadline,
            "description": "Add.",
            "gpu_types": ["MI250"],
            "reference": "REF",
        }
        for id_ in (900, 901)
    ]
    unknown = [
        flat(5, leaderboard_id=950, problem_name="mystery"),
        flat(6, leaderboard_id=776, problem_name="cholesky"),
    ]
    files = [
        write(tmp_path / "leaderboards.parquet", listed),
        write(tmp_path / "runs.parquet", [per_run(1, 1, leaderboard_id=900), per_run(2, 2, leaderboard_id=960)]),
        write(tmp_path / "flat.parquet", unknown),
    ]
    report = "".join([await load(file) for file in files[::order]])

    assert "skipped runs whose GPU is unknown" in report
    assert "skipped listed problems with no submissions" in report
    assert "p900 · MI250\n" in (await chat.slash("top", problem="900")).text
    assert chat.client.services.feed.current.results[900].problem.deadline.timestamp() == 4102444800
    assert (await chat.slash("code", id=1001)).files  # published, though its deadline is in 2100
    assert (await chat.press(await chat.slash("problem", problem="900"), "Reference")).files == {
        "900-reference.py": b"REF"
    }
    assert "No deadline in this data" in (await chat.slash("top", problem="mystery")).text
    assert "Ended <t:1785369600:f>" in (await chat.slash("top", problem="cholesky")).text
    assert "has no GPUs" in (await chat.slash("top", problem="960")).text


async def test_importing_again_changes_nothing_and_a_revision_replaces_its_file(load, world, server, chat, tmp_path):
    other = write(tmp_path / "other.parquet", [flat(9, "cy", 50, code_id=1002, code="# code 2\n")])
    path = write(
        tmp_path / "a.parquet", [flat(1), flat(2, "bob"), flat(3, "di", leaderboard_id=597, problem_name="gemm")]
    )
    await load(path, other)
    before = await dump(world)
    assert "already imported" in await load(path)
    assert await dump(world) == before
    assert names(await chat.slash("top", problem="595")) == ["ada", "bob", "cy"]

    await load(write(path, [flat(1, micros=60, user_name="ada2", code="new")]))

    await chat.caught_up()
    assert names(await chat.slash("top", problem="595")) == ["cy", "ada2"]
    async with server.database() as name:
        fresh = World(server, name)
        assert await import_sources(Settings(tmp_path), [str(other), str(path)], fresh.url)
        assert await dump(world, with_run_ids=False) == await dump(fresh, with_run_ids=False)
        fresh.disconnect()


async def test_unusable_rows_are_counted_with_their_reason(load, tmp_path):
    entries = [flat(1), flat(1), flat(2, user_id=None, **UNRANKED), flat(3, submission_time=None, **UNRANKED)]
    report = await load(write(tmp_path / "a.parquet", entries))
    assert [line.strip() for line in report.splitlines() if "skipped" in line] == [
        "skipped rows with no score and no user_id: 1",
        "skipped rows with no score and no submission_time: 1",
        "skipped rows that repeat a run: 1",
    ]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:-100], "truncated"),
        (lambda data: data[:4] + bytes(200) + data[204:], "damaged"),
        (lambda _: b"", "empty"),
        (lambda _: b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "git lfs pull"),
        (lambda _: b"submission_id,score\n1,2\n", "is CSV"),
        (lambda _: b'{"submission_id": 1}\n', "is JSON"),
    ],
)
async def test_a_bad_file_is_named_and_keeps_no_other_out(load, world, tmp_path, spoil, cause):
    good = write(tmp_path / "good.parquet", [flat(1)])
    (tmp_path / "bad.parquet").write_bytes(spoil(good.read_bytes()))
    assert cause in await load(tmp_path, succeeds=False)
    assert await world.sql("SELECT array_agg(name) FROM kernelrank_import.file") == ["good.parquet"]


async def test_an_unknown_layout_or_source(load, tmp_path):
    entry = flat(1)
    del entry["runner"]
    assert "flat layout, but it lacks runner" in await load(write(tmp_path / "a.parquet", [entry]), succeeds=False)
    with pytest.raises(SetupError, match=r"no file, folder or competition\. The competitions are .*nvfp4"):
        await load("nvfp5")


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (sql.load("schema/kernelbot"), "That is a KernelBot database"),
        ("CREATE TABLE public.notes ()", "not empty"),
        ("CREATE SCHEMA kernelrank_import; CREATE TABLE kernelrank_import.format AS SELECT 2 AS version", "format 2"),
    ],
    ids=["live", "other", "newer"],
)
async def test_refuses_a_database_that_is_not_its_own(load, world, tmp_path, contents, cause):
    await (await world.connection()).execute(contents)
    with pytest.raises(SetupError, match=cause):
        await load(write(tmp_path / "a.parquet", [flat(1)]))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
async def test_an_interrupted_file_leaves_the_old_revision_whole(load, world, tmp_path, number):
    path = write(tmp_path / "a.parquet", [flat(1), flat(2)])
    await load(path)
    before = await dump(world)
    write(path, [flat(3)])
    async with world.server.connect(world.name) as blocker:
        await blocker.execute("BEGIN; LOCK leaderboard.user_info")  # among the last that an import writes
        process = await start_cli(tmp_path, "import", path, "--into", world.url)
        await until(lambda: world.sql("SELECT count(*) FROM pg_locks WHERE NOT granted"))
        process.send_signal(number)
        outcome = await finish(process)
    assert outcome.status in (130, -9)
    assert "Traceback" not in outcome.err
    assert await dump(world) == before
    assert "loaded submissions: 1" in await load(path)


async def test_a_full_disk_leaves_what_was_there(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=90m,mode=700", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("a small disk cannot be mounted here")
    try:
        with Server(disk, **FAST) as server:
            world = World(server, "postgres")
            path = write(tmp_path / "a.parquet", [flat(1)])
            assert (await cli(tmp_path, "import", path, "--into", world.url)).status == 0
            before = await dump(world)
            world.disconnect()
            write(path, [flat(number, code=os.urandom(500_000).hex()) for number in range(80)])

            outcome = await cli(tmp_path, "import", path, "--into", world.url)

            assert outcome.status == 1
            assert "a.parquet was not imported" in outcome.err
            assert "disk" in outcome.err
            subprocess.run(["mount", "-o", "remount,size=400m", disk], check=True)
            server.stop()
            await asyncio.to_thread(server.start)
            assert await dump(world) == before
            world.disconnect()
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


async def test_the_default_target_is_private_and_a_running_bot_picks_it_up(host, world, tmp_path):
    await host.start(DATABASE_URL=None)
    assert "Generated demo data" in (await host.slash("top", problem="595")).text

    outcome = await cli(tmp_path, "import", write(tmp_path / "a.parquet", [flat(1)]), DATABASE_URL=world.url)

    assert outcome.status == 0
    assert "a.parquet: code: 100%" in outcome.err
    assert await world.sql("SELECT to_regclass('leaderboard.runs')") is None

    async def is_imported():
        reply = await host.slash("top", problem="595")
        return names(reply) == ["ada"] and "demo" not in reply.text

    assert await until(is_imported)
    assert "unofficial" in (await cli(tmp_path, "ask", "/stats 595")).out


async def test_a_revision_that_changes_only_times_reaches_a_running_bot(load, chat, tmp_path):
    path, far = tmp_path / "a.parquet", flat(90000, "bob", 20)
    await load(write(path, [flat(1), far]))
    assert rows(await chat.slash("top", problem="595"))[0] == ["1", "10.000", "–", "ada"]
    assert "replaced what a.parquet gave" in await load(write(path, [flat(1, submission_time=day(50)), far]))
    await chat.caught_up()
    assert rows(await chat.slash("top", problem="595"))[0] == ["1", "10.000", "late", "ada"]


async def test_code_is_filled_in_by_a_later_file_and_a_clash_is_reported(load, world, tmp_path):
    await load(write(tmp_path / "a.parquet", [flat(1, code=None), flat(2)]))
    report = await load(write(tmp_path / "b.parquet", [flat(1), flat(2, code="other")]))
    assert "skipped code files whose id another file has given to other code: 1" in report
    assert await world.sql("SELECT array_agg(code ORDER BY id) FROM code_files") == [b"# code 1\n", b"# code 2\n"]


async def test_a_revision_with_no_usable_row_replaces_nothing(load, world, tmp_path):
    await load(write(tmp_path / "a.parquet", [flat(1)]))
    assert "only rows with no score and no user_id" in await load(
        write(tmp_path / "a.parquet", [flat(1, user_id=None, **UNRANKED)]), succeeds=False
    )
    assert await world.sql("SELECT count(*) FROM submission") == 1


async def test_an_export_of_the_demo_stays_labelled_and_apart_from_real_results(load, chat, tmp_path):
    await cli(tmp_path, "export", "595", "--out", "demo.parquet")
    await load(tmp_path / "demo.parquet")
    assert "Generated demo data" in (await chat.slash("top", problem="595")).text
    assert "replaced what demo.parquet gave" in await load(write(tmp_path / "real.parquet", [flat(1)]))
    assert "never mixed" in await load(tmp_path / "demo.parquet", succeeds=False)
    await chat.caught_up()
    reply = await chat.slash("top", problem="595")
    assert (names(reply), "demo" in reply.text) == (["ada"], False)


async def test_imports_and_state_can_share_a_database_as_under_compose(load, world, chat, tmp_path):
    await load(write(tmp_path / "a.parquet", [flat(1)]))
    chat.settings["state_url"] = world.url
    await chat.slash("watch add", problem="595", where=place(permissions=MANAGE_GUILD))
    await load(write(tmp_path / "b.parquet", [flat(2, "bob", 5)]))
    await chat.caught_up()
    await asyncio.sleep(0.6)
    assert (names(await chat.slash("top", problem="595")), chat.posts) == (["bob", "ada"], [])
