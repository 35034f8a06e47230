"""The installed bot as a process: starting, stopping, and Discord's failures."""

import asyncio
import csv
import re
import signal

import aiohttp
import psutil
import pytest

from tests.helpers import REAL_DATA, finish, has_ended, names, needs_real_data, rows, top_is, until
from tests.loopback_discord import TOKEN
from tests.postgres import free_port


@pytest.fixture
async def one_result(world):
    await world.problem()
    await world.submit("ada", 10)


async def run_once(host, command="run", **changes):
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
    return await finish(await host.spawn(host.environment | changes, command, cwd=host.folder, **pipes))


def chart_worker(host):
    return min(psutil.Process(host.bot.pid).children(), key=psutil.Process.nice)


@needs_real_data
async def test_top_matches_kernelbots_own_rankings_on_real_rows(world, host):
    connection, sample = await world.connection(), REAL_DATA / "kernelboard-sample"
    for table in ("leaderboard", "gpu_type", "user_info", "code_files", "submission", "runs"):
        path = sample / f"{table}.csv"
        columns = path.read_text().partition("\n")[0].split(",")
        await connection.copy_to_table(table, source=path, columns=columns, format="csv", header=True)
    boards = {}
    for row in csv.DictReader((sample / "expected_rankings.csv").read_text().splitlines()):
        boards.setdefault((row["problem_id"], row["gpu"]), []).append(row)
    await host.start()

    for (problem, gpu), expected in boards.items():
        reply = await host.slash("top", problem=problem, gpu=gpu)
        scale = {"s": 1, "ms": 1e3, "µs": 1e6}[re.search(r"# +(\S+) +Gap", reply.text)[1]]
        assert [(row[0], row[-1], f"{float(row[1]) / scale:.4e}") for row in rows(reply)] == [
            (row["rank"], row["user_name"], f"{float(row['score']):.4e}") for row in expected
        ]
        offered = [option["value"].split(":")[1] for option in reply.control("Open")["options"]]
        assert offered == [row["submission_id"] for row in expected]
    assert len(boards) >= 10
    assert list((await host.slash("progress", user="Charlie", problem="340")).files) == ["chart.png"]
    assert list((await host.slash("code", id=13)).files.values()) == [b"# body of code file 13 left out"]


async def test_changes_appear_without_a_restart_and_each_command_is_logged(world, host, one_result):
    await host.start()
    submission = await world.submit("bob", 5)
    assert await top_is(host, ["bob", "ada"])
    await world.sql("UPDATE user_info SET user_name = 'robert' WHERE user_name = 'bob'")
    assert await top_is(host, ["robert", "ada"])
    await world.delete(submission)
    assert await top_is(host, ["ada"])
    await host.slash("stats", problem="nothing")
    await host.stop_bot()
    assert re.search(r"/top user=4004 [\d.]+ ms ok\n", host.log)
    assert len(re.findall(r"/stats user=4004 [\d.]+ ms refused\n", host.log)) == 1
    assert TOKEN not in host.log


async def test_set_up_mistakes_get_one_line_with_the_fix(world, blank, host):
    async def complaint(**changes):
        outcome = await run_once(host, **changes)
        assert outcome.status == 1
        (line,) = [line for line in outcome.err.splitlines() if " INFO " not in line]
        return line

    assert "DISCORD_TOKEN is not set" in await complaint(DISCORD_TOKEN="")
    assert "Discord refused DISCORD_TOKEN. Reset the token" in await complaint(DISCORD_TOKEN="wrong.token")
    assert "Point DATABASE_URL at KernelBot's database" in await complaint(DATABASE_URL=blank.url)
    assert "Check the last part of DATABASE_URL" in await complaint(DATABASE_URL=world.url + "x")
    assert "not a valid PostgreSQL URL" in await complaint(DATABASE_URL=f"{world.url}?sslmode")
    refused = await complaint(DATABASE_URL=world.server.url(world.name, "nobody:hunter2"))
    assert "refused the login" in refused
    assert "hunter2" not in refused
    await world.sql("ALTER TABLE submission DROP status")
    assert "lacks submission.status. Apply KernelBot's latest migrations" in await complaint()
    assert host.identified == []


async def test_check(world, host):
    bare = await run_once(host, "check")
    warned = re.findall(r"^warning .*(KERNELRANK_\w+)", bare.out, re.MULTILINE)
    assert (bare.status, warned) == (0, ["KERNELRANK_PRIVACY_URL", "KERNELRANK_CONTACT"])

    published = {"KERNELRANK_PRIVACY_URL": "https://example.org/privacy", "KERNELRANK_CONTACT": "host@example.org"}
    good = await run_once(host, "check", **published)
    assert (good.status, "warning" in good.out) == (0, False)
    assert "authorize?client_id=1001&scope=bot+applications.commands&permissions=274877959168" in good.out

    powerful = await run_once(host, "check", DATABASE_URL=world.url)
    assert powerful.status == 0
    assert "warning The role can write" in powerful.out

    down = f"postgres://reader:hunter2@127.0.0.1:{free_port()}/x"
    bad = await run_once(host, "check", DATABASE_URL=down, DISCORD_TOKEN="wrong.token", KERNELRANK_STATE_URL=world.url)
    assert (bad.status, bad.out.count("FAILED")) == (1, 3)
    assert [secret for secret in ("hunter2", "wrong.token") if secret in bad.out + bad.err] == []


@pytest.mark.parametrize("status", [429, 500, 503])
async def test_discord_errors_are_ridden_out(host, one_result, status):
    faults = [
        host.fail(route, status)
        for route in ("GET users/@me", "PUT applications", "PATCH webhooks", "POST interactions")
    ]
    await host.start()
    assert list((await host.slash("progress", user="ada", problem="595")).files) == ["chart.png"]
    assert [fault.hits for fault in faults] == [1, 1, 1, 1]


async def test_a_5xx_after_discord_took_the_acknowledgement(host, one_result):
    await host.start()
    host.fail("POST interactions", 502, after_effect=True)
    assert (await host.slash("code", id=1)).files


async def test_an_expired_interaction_is_not_answered_again(host, one_result):
    await host.start()
    await top_is(host, ["ada"])  # during the first load, any reply is deferred, and so needs a webhook
    later = host.fail("(POST|PATCH|DELETE) webhooks", 404, times=9)
    host.fail("POST interactions", 404, code=10062)
    await host.slash("top", problem="595")
    await until(lambda: "ms expired" in host.log)
    assert names(await host.slash("top", problem="595")) == ["ada"]
    assert later.hits == 0


async def test_a_dropped_gateway_is_resumed_and_the_health_endpoint_tells(host, one_result):
    port = free_port()
    await host.start(KERNELRANK_HEALTH_PORT=str(port))

    async def health():
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}/health") as response:
            return response.status, await response.json()

    await host.slash("top", problem="595")
    status, body = await health()
    assert (status, body["gateway"], body["data"], type(body["data_age_seconds"])) == (200, "connected", "fresh", float)

    host.gateway_is_up.clear()
    await host.drop_gateway()

    async def is_down():
        status, body = await health()
        return (status, body["gateway"]) == (503, "disconnected")

    await until(is_down)
    host.gateway_is_up.set()
    await until(lambda: host.resumes)
    assert names(await host.slash("top", problem="595")) == ["ada"]
    assert len(host.identified) == 1


async def test_shards_are_settings(host, one_result):
    await host.start(KERNELRANK_SHARD_COUNT="4", KERNELRANK_SHARD_IDS="0")
    assert names(await host.slash("top", problem="595")) == ["ada"]
    syncs = host.fail("PUT applications", 500)
    await host.start(KERNELRANK_SHARD_COUNT="4", KERNELRANK_SHARD_IDS="3")
    assert names(await host.slash("top", problem="595")) == ["ada"]
    assert (host.identified, syncs.hits) == ([[0, 4], [3, 4]], 0)


async def test_a_dead_worker_costs_one_chart_and_no_table(world, host, one_result):
    await world.submit("bob", 20)
    await host.start()
    assert (await host.slash("progress", user="ada", problem="595")).files
    worker = chart_worker(host)
    worker.suspend()
    asking = asyncio.create_task(host.slash("progress", user="bob", problem="595"))
    await until(lambda: any(reply.placeholder for reply in host._replies.values()))
    worker.kill()
    reply = await asking
    assert (len(rows(reply)), reply.files) == (1, {})
    assert "No chart this time" in reply.text
    assert (await host.slash("progress", user="bob", problem="595")).files


async def test_sigterm_finishes_replies_in_flight_and_leaves_no_child(world, host, one_result):
    await host.start()
    await host.slash("progress", user="ada", problem="595")
    children = psutil.Process(host.bot.pid).children(recursive=True)
    async with world.slow_code():
        asking = asyncio.create_task(host.slash("code", id=1))
        await until(lambda: any(reply.placeholder for reply in host._replies.values()))
        host.bot.send_signal(signal.SIGTERM)
        await until(lambda: "Stopping" in host.log)
        assert "restarting" in (await host.slash("top", problem="595")).text
    assert (await asking).files
    assert await host.bot.wait() == 0
    assert children
    assert [child for child in children if child.is_running()] == []


async def test_the_worker_does_not_outlive_a_killed_bot(host, one_result):
    await host.start()
    await host.slash("progress", user="ada", problem="595")
    worker = chart_worker(host)
    await host.kill()
    assert await until(lambda: has_ended(worker))
