"""The real download code, against a stand-in for the hub on loopback."""

import asyncio
import hashlib
import signal

import pytest
from aiohttp import web

from tests.dataset.files import flat, write
from tests.helpers import cli, finish, start_cli, until
from tests.world import PAST


@pytest.fixture
async def hub(tmp_path):
    folder = tmp_path / "hub"
    folder.mkdir()

    async def resolve(request):
        path = folder / request.match_info["name"]
        if not path.exists():
            return web.Response(status=404, headers={"X-Error-Code": "EntryNotFound"})
        if request.method == "GET" and path.with_suffix(".stall").exists():
            path.with_suffix(".stalled").touch()
            await asyncio.sleep(600)
        etag = hashlib.sha256(path.read_bytes()).hexdigest()
        return web.Response(body=path.read_bytes(), headers={"ETag": f'"{etag}"', "X-Repo-Commit": "a" * 40})

    app = web.Application()
    app.add_routes([web.get("/datasets/GPUMODE/kernelbot-data/resolve/main/{name}", resolve)])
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


async def test_ctrl_c_ends_a_download(hub, world, tmp_path):
    folder, settings = hub
    for name in ("leaderboards.parquet", "leaderboards.stall", "trimul_submissions.parquet"):
        (folder / name).write_text("…")
    process = await start_cli(tmp_path, "import", "trimul", "--into", world.url, **settings)
    await until((folder / "leaderboards.stalled").exists)
    process.send_signal(signal.SIGINT)
    assert (await finish(process)).status == 130
