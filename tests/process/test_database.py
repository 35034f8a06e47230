"""The installed bot as a process: the database's failures, and the ways it may be hosted."""

import asyncio
import os
import subprocess

import pytest

import sql
from tests.helpers import cli, names, top_is, until
from tests.postgres import FAST, Proxy, Server, pgbouncer
from tests.world import World

STALE = "The database is not answering. These results are from <t:"


@pytest.fixture(autouse=True)
async def one_result(world):
    await world.problem()
    await world.submit("ada", 10)


async def stale_top(host):
    async def reply():
        found = await host.slash("top", problem="595")
        return STALE in found.text and found

    return await until(reply)


async def answers_from_memory_and_refuses_code(host):
    assert names(await stale_top(host)) == ["ada"]
    code, submission = await asyncio.gather(host.slash("code", id=1), host.slash("submission", id=1))
    assert (code.files, code.ephemeral) == ({}, True)
    assert code.text.startswith("The database is not answering, and this needs it")
    assert "10.000 µs" in submission.text


async def works(world, host):
    await world.submit("bob", 5)
    assert await top_is(host, ["bob", "ada"])
    assert (await host.slash("code", id=1)).files
    assert (await host.slash("export", problem="595")).files
    assert STALE not in (await host.slash("top", problem="595")).text


async def test_a_restart(world, host):
    await host.start()
    await top_is(host, ["ada"])
    with world.server.stopped():
        await answers_from_memory_and_refuses_code(host)
    await works(world, host)


async def test_a_hang(world, host):
    async with Proxy(world.server.port) as proxy:
        await host.start(DATABASE_URL=world.server.url(world.name, "kernelrank_reader", proxy.port))
        await top_is(host, ["ada"])
        proxy.hang()
        await answers_from_memory_and_refuses_code(host)
        proxy.resume()
        await works(world, host)
        proxy.hang()
        await host.stop_bot()
        assert host.bot.returncode == 0


async def test_a_connection_cut_mid_query(world, host):
    async with Proxy(world.server.port) as proxy:
        await host.start(DATABASE_URL=world.server.url(world.name, "kernelrank_reader", proxy.port))
        await top_is(host, ["ada"])
        proxy.cut_on = b"FROM runs"
        assert names(await stale_top(host)) == ["ada"]
        proxy.cut_on = b"code_files"
        assert (await host.slash("code", id=1)).text.startswith("The database is not answering")
        proxy.cut_on = None
        await works(world, host)


async def test_down_at_start_it_waits_and_says_so_once(world, host):
    with world.server.stopped():
        await host.start()
        assert "The database is not answering" in (await host.slash("top", problem="595")).text
        assert "`/top " in (await host.slash("help")).text
        assert await host.autocomplete("top", "problem", problem="") == []
        await asyncio.sleep(1)
        assert host.log.count("Check DATABASE_URL, and that the server is up. Trying again, with back-off.") == 1
    await works(world, host)
    assert len(host.identified) == 1


async def test_through_pgbouncer_in_transaction_mode(world, host, tmp_path):
    async with pgbouncer(world, "kernelrank_reader", tmp_path, pool_mode="transaction", server_round_robin=1) as url:
        await host.start(DATABASE_URL=url)
        await works(world, host)
        replies = await asyncio.gather(*(host.slash("code", id=1) for _ in range(8)))
        assert all(reply.files for reply in replies)
        await host.stop_bot()
        for _ in range(3):
            exported = await cli(tmp_path, "export", "595", "--out", "out.jsonl", DATABASE_URL=url)
            assert "Wrote 2 rows" in exported.out, exported.err


async def test_on_a_read_replica_with_tls(host, tmp_path):
    with Server(tmp_path / "primary", **FAST) as primary:
        await primary.execute("postgres", sql.load("schema/kernelbot"), sql.load("reader_role"))
        world, replica = World(primary, "postgres"), Server(tmp_path / "replica", ssl="on", **FAST)
        await world.problem()
        await world.submit("ada", 10)
        replica.cluster.run("pg_basebackup", "-D", "{folder}/data", "-R", "-c", "fast", "-d", world.url)
        data = replica.cluster.data
        certificate = ["-x509", "-nodes", "-subj", "/CN=localhost", "-keyout", "server.key", "-out", "server.crt"]
        subprocess.run(
            ["openssl", "req", "-newkey", "rsa:2048", *certificate], cwd=data, check=True, capture_output=True
        )
        (data / "server.key").chmod(0o600)
        os.chown(data / "server.key", data.stat().st_uid, -1)
        (data / "pg_hba.conf").write_text("hostssl all all 127.0.0.1/32 trust\n")

        with replica:
            url = replica.url("postgres", "kernelrank_reader").replace("postgresql:", "postgres:")
            await host.start(DATABASE_URL=f"{url}?sslmode=require")
            await works(world, host)
            async with replica.connect() as connection:
                assert await connection.fetchval("SELECT pg_is_in_recovery()")
            await host.stop_bot()
        world.disconnect()
