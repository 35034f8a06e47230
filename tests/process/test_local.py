"""No DATABASE_URL: the private server, the demo data, `ask` and `preview`."""

import asyncio
import re
import signal

import aiohttp
import psutil

from bot.cli.preview.simulation import simulation
from bot.config import Settings
from bot.db.local import DEMO, local_server
from bot.db.pool import connect
from bot.services.index.store import INDEX
from tests.helpers import all_help, cli, finish, has_ended, names, start_cli, until

PRIVATE = {"DATABASE_URL": None, "KERNELRANK_STATE_URL": None}


def postmaster(folder):
    """The private server's process, if it is running."""
    pid_file = folder / "home/postgres/server/data/postmaster.pid"
    return psutil.Process(int(pid_file.read_text().split()[0])) if pid_file.exists() else None


async def test_ask_answers_the_three_examples_and_stops_the_server(tmp_path):
    top = await cli(tmp_path, "ask", "/top 595")
    assert (top.status, top.err) == (0, "")
    assert re.search(r"^ 1 +18\.\d{3} +– +gau.nernst$", top.out, re.MULTILINE)
    assert "Generated demo data" in top.out
    assert "Saved kernelrank-files/chart.png" in (await cli(tmp_path, "ask", "/progress gau.nernst 595")).out
    assert "Submission 80563 · nvfp4_gemv" in (await cli(tmp_path, "ask", "/code", "79741", "--out", "here")).out
    assert "def custom_kernel" in (tmp_path / "here/code-79741-kernel.py").read_text()
    assert "As of 2025-11-20 18:30 UTC" in (await cli(tmp_path, "ask", "top gemv at:2025-11-20 18:30 private:true")).out
    wrong = await cli(tmp_path, "ask", "/compare")
    assert (wrong.status, wrong.err) == (1, "kernelrank: Write it as: /compare first [second] [private]\n")
    assert postmaster(tmp_path) is None


async def test_ask_loads_and_starts_only_what_its_line_needs(world, tmp_path):
    await world.problem()
    await world.submit("ada", 10)
    asked = await cli(tmp_path, "ask", "/top 595", DATABASE_URL=world.reader_url, PYTHONPROFILEIMPORTTIME="1")
    imported = set(re.findall(r"\| +([\w.]+)$", asked.err, re.MULTILINE))  # in its workers too
    assert "ada" in asked.out
    assert "bot.features.top.reply" in imported
    assert imported.isdisjoint({"bot.features.recap.write", "bot.sources.site.client", "bs4", "matplotlib"})
    async with local_server(tmp_path / "home") as server:
        assert not await server.has_database(INDEX)


async def test_the_demo_has_what_every_command_needs(host):
    await host.start(**PRIVATE)
    assert "Running now" in (await host.slash("problems")).text
    first, second = re.search(r"/compare (\d+) (\d+)", await all_help(host)).groups()
    assert list((await host.slash("compare", first=first, second=second)).files) == [
        "chart.png",
        f"{first}-to-{second}.diff",
    ]
    assert re.search(r"[1-9]\d* failed", (await host.slash("progress", user="gau.nernst", problem="595")).text)
    assert "GPU" in (await host.slash("top", problem="trimul")).labels
    running = await host.press(await host.slash("top", problem="fused_softmax"), "Open", 0)
    assert "opens after its competition ends" in (await host.press(running, "Code")).text
    assert "now means" in (await host.slash("link", user="demo_user")).text


async def test_two_processes_share_the_server_and_the_last_stops_it(host, tmp_path):
    _, asked = await asyncio.gather(host.start(**PRIVATE), cli(tmp_path, "ask", "/top 595"))
    assert "gau.nernst" in asked.out
    server = postmaster(tmp_path)
    assert (await host.slash("code", id=79741)).files
    assert server.net_connections("tcp") == []
    assert (tmp_path / "home/postgres").stat().st_mode & 0o777 == 0o700

    await host.kill()
    await host.start(**PRIVATE)
    assert postmaster(tmp_path) == server
    await host.stop_bot()
    assert host.bot.returncode == 0
    assert await until(lambda: has_ended(server))


async def test_a_private_server_that_stops_is_started_again(host, tmp_path):
    await host.start(**PRIVATE)
    assert names(await host.slash("top", problem="595"))
    server = postmaster(tmp_path)
    server.send_signal(signal.SIGQUIT)  # an immediate shutdown
    await until(lambda: has_ended(server))

    async def reads_code():
        await asyncio.sleep(0.5)
        return (await host.slash("code", id=79741)).files

    assert await until(reads_code)


async def test_a_long_odd_home_works_and_an_ended_demo_is_renewed(tmp_path):
    home = tmp_path / ("a, b: 核 " * 12) / "home"
    await cli(tmp_path, "ask", "/problems", KERNELRANK_HOME=str(home))
    async with local_server(home) as server, connect(server.url(DEMO), "test") as connection:
        await connection.execute("UPDATE leaderboard.leaderboard SET deadline = now() - interval '1 day'")
    assert "Running now" in (await cli(tmp_path, "ask", "/problems", KERNELRANK_HOME=str(home))).out


async def test_in_the_preview_a_command_typed_in_one_go_runs_and_buttons_work(tmp_path):
    async with simulation(Settings(tmp_path)) as (_, viewer, channel):
        message = await viewer.send(channel, "/top 595")
        assert "gau.nernst" in message.content
        await viewer.click(message, label="›")
        assert "› 23" in viewer.sees(channel)[-1].content  # the viewer's own row
        assert "Write it as" in (await viewer.send(channel, "/top")).content


async def test_preview_serves_a_page_on_loopback_until_stopped(tmp_path):
    process = await start_cli(tmp_path, "preview", "--no-browser")
    try:
        url = re.search(r"http://127\.0\.0\.1:\S+", (await asyncio.wait_for(process.stdout.readline(), 60)).decode())[0]
        async with aiohttp.request("GET", url) as response:
            assert (response.status, response.content_type) == (200, "text/html")
    finally:
        process.terminate()
    outcome = await finish(process)
    assert (outcome.status, outcome.err, postmaster(tmp_path)) == (0, "", None)
