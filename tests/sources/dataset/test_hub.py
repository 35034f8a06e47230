"""The real download code, against a stand-in for the hub on loopback."""

import asyncio
import hashlib
import random
import signal

import pytest
from aiohttp import web

from tests.helpers import cli, finish, start_cli, until
from tests.postgres import free_port
from tests.sources.dataset.files import flat, write
from tests.world import PAST


@pytest.fixture
async def hub(tmp_path):
    folder = tmp_path / "hub"
    folder.mkdir()

    def commit():
        """Any change to any file is a new commit."""
        return hashlib.sha1(b"".join(path.read_bytes() for path in sorted(folder.glob("*.parquet")))).hexdigest()

    async def resolve(request):
        path = folder / request.match_info["name"]
        if (refusal := path.with_suffix(".429")).exists():
            refusal.unlink()
            return web.Response(status=429)
        if not path.exists():
            return web.Response(status=404, headers={"X-Error-Code": "EntryNotFound"})
        if request.method == "GET" and path.with_suffix(".stall").exists():
            path.with_suffix(".stalled").touch()
            await asyncio.sleep(600)
        if "Range" in request.headers and path.with_suffix(".busy").exists():
            path.with_suffix(".busy").unlink()
            return web.Response(status=429)
        if "Range" in request.headers and path.with_suffix(".forbidden").exists():
            return web.Response(status=403)
        if "Range" in request.headers and path.with_suffix(".whole").exists():
            return web.Response(body=path.read_bytes())
        etag = hashlib.sha256(path.read_bytes()).hexdigest()
        body, headers = path.read_bytes()[request.http_range], {"ETag": f'"{etag}"', "X-Repo-Commit": commit()}
        if request.method == "GET":
            with (folder / "sent").open("ab") as sent:
                sent.write(body)
        return web.Response(body=body, headers=headers, status=206 if "Range" in request.headers else 200)

    async def repository(_request):
        return web.json_response({"id": "GPUMODE/kernelbot-data", "sha": commit()})

    app = web.Application()
    app.add_routes([web.get("/api/datasets/GPUMODE/kernelbot-data/revision/{revision}", repository)])
    app.add_routes([web.get("/datasets/GPUMODE/kernelbot-data/resolve/{revision}/{name}", resolve)])
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    yield folder, {"HF_ENDPOINT": f"http://127.0.0.1:{runner.addresses[0][1]}", "HF_HOME": str(tmp_path / "cache")}
    await runner.cleanup()


async def test_a_competition_is_downloaded_after_its_size_is_said(hub, world, tmp_path):
    folder, settings = hub
    write(folder / "leaderboards.parquet", [{"id": 595, "name": "nvfp4_gemv", "deadline": PAST, "description": "Hub."}])
    size = write(folder / "nvidia_nvfp4_submissions.parquet", [flat(1)]).stat().st_size

    outcome = await cli(tmp_path, "import", "NVFP4", "--into", world.url, **settings)

    assert outcome.status == 0, outcome.err
    assert outcome.out.splitlines()[1].endswith(f"nvidia_nvfp4_submissions.parquet, {size / 1000:.1f} kB.")
    assert await world.sql("SELECT description || (SELECT count(*) FROM runs) FROM leaderboard") == "Hub.1"

    missing = await cli(tmp_path, "import", "helion", "--into", world.url, **settings)
    assert missing.status == 1
    assert missing.err.splitlines()[-1].startswith("kernelrank: Cannot download from GPUMODE/kernelbot-data (404")


async def test_one_429_or_no_network_does_not_stop_an_import(hub, world, tmp_path):
    folder, settings = hub
    write(folder / "leaderboards.parquet", [{"id": 595, "name": "nvfp4_gemv", "deadline": PAST}])
    write(folder / "trimul_submissions.parquet", [flat(1)])
    (folder / "leaderboards.429").touch()
    first = await cli(tmp_path, "import", "trimul", "--into", world.url, **settings)
    assert (first.status, "leaderboards.parquet, size unknown" in first.out) == (0, True), first.err

    settings["HF_ENDPOINT"] = f"http://127.0.0.1:{free_port()}"
    offline = await cli(tmp_path, "import", "trimul", "--into", world.url, **settings)
    assert (offline.status, offline.out.count("in the Hugging Face cache, and the hub cannot be asked")) == (0, 2)


async def test_a_cached_file_outlives_a_commit_that_leaves_it_alone(hub, world, tmp_path):
    folder, settings = hub
    problem = {"id": 595, "name": "nvfp4_gemv", "deadline": PAST}
    write(folder / "leaderboards.parquet", [problem])
    write(folder / "trimul_submissions.parquet", [flat(1)])
    write(folder / "nvidia_nvfp4_submissions.parquet", [flat(2)])
    await cli(tmp_path, "import", "trimul", "--into", world.url, **settings)
    write(folder / "leaderboards.parquet", [problem | {"description": "New."}])

    online = await cli(tmp_path, "import", "trimul", "nvfp4", "--into", world.url, **settings)
    settings["HF_ENDPOINT"] = f"http://127.0.0.1:{free_port()}"
    offline = await cli(tmp_path, "import", "trimul", "--into", world.url, **settings)

    assert "trimul_submissions.parquet: in the Hugging Face cache.\n" in online.out
    assert "To fetch from GPUMODE/kernelbot-data: leaderboards.parquet" in online.out
    assert (offline.status, offline.out.count("already imported")) == (0, 2), offline.err
    assert await world.sql("SELECT description FROM leaderboard") == "New."


async def test_without_code_little_is_fetched_and_a_full_import_adds_it(hub, world, tmp_path):
    folder, settings = hub
    write(folder / "leaderboards.parquet", [{"id": 595, "name": "nvfp4_gemv", "deadline": PAST}])
    entries = [flat(number, code=random.Random(number).randbytes(200_000).hex()) for number in range(20)]
    size = write(folder / "trimul_submissions.parquet", entries).stat().st_size
    (folder / "trimul_submissions.busy").touch()

    outcome = await cli(tmp_path, "import", "trimul", "--no-code", "--into", world.url, **settings)
    assert "loaded runs: 20" in outcome.out, outcome.err
    assert (folder / "sent").stat().st_size < size / 10
    assert not (folder / "trimul_submissions.busy").exists()

    outcome = await cli(tmp_path, "import", "trimul", "--into", world.url, **settings)
    assert "flat layout\n  loaded code files: 20\n" in outcome.out


@pytest.mark.parametrize(("fault", "cause"), [("whole", "does not send part of a file"), ("forbidden", "403")])
async def test_a_range_that_fails_is_not_taken_for_a_damaged_file(hub, world, tmp_path, fault, cause):
    folder, settings = hub
    write(folder / "leaderboards.parquet", [{"id": 595, "name": "nvfp4_gemv", "deadline": PAST}])
    write(folder / "trimul_submissions.parquet", [flat(1, code=random.Random(1).randbytes(200_000).hex())])
    (folder / f"trimul_submissions.{fault}").touch()

    outcome = await cli(tmp_path, "import", "trimul", "--no-code", "--into", world.url, **settings)

    complaint = outcome.err.splitlines()[-1]
    assert outcome.status == 1
    assert "trimul_submissions.parquet was not imported. Cannot download from" in complaint
    assert cause in complaint


async def test_ctrl_c_ends_a_download(hub, world, tmp_path):
    folder, settings = hub
    for name in ("leaderboards.parquet", "leaderboards.stall", "trimul_submissions.parquet"):
        (folder / name).write_text("…")
    process = await start_cli(tmp_path, "import", "trimul", "--into", world.url, **settings)
    await until((folder / "leaderboards.stalled").exists)
    process.send_signal(signal.SIGINT)
    assert (await finish(process)).status == 130
