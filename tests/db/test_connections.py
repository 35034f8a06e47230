"""URLs as psql takes them, and how a connection's failures are told apart."""

import asyncio
from urllib.parse import parse_qsl, urlsplit

import pytest

from bot.config import check_url, passwords_in
from bot.core.errors import Busy, SetupError, Unavailable
from bot.db.cluster import SUPERUSER
from bot.db.leader import check_sessions
from bot.db.pool import Pool, connect
from bot.db.url import read_url
from tests.helpers import cli, until
from tests.postgres import pgbouncer


async def ask(url, query="SELECT current_database()"):
    async with connect(url, "DATABASE_URL") as connection:
        return await connection.fetchval(query)


@pytest.mark.parametrize(
    "options",
    [
        "connect_timeout=10",
        "keepalives=1&keepalives_idle=30&tcp_user_timeout=9000&fallback_application_name=x&",
        "channel_binding=prefer&gssencmode=disable&sslsni=1&sslmode=prefer",
        "sslmode=disable&sslrootcert=/nowhere.crt",
        "client_encoding=LATIN1&options=-c%20geqo%3Doff&target_session_attrs=any&sslmode=",
    ],
)
async def test_options_that_psql_takes(server, options):
    assert await ask(f"{server.url('postgres')}?{options}", "SELECT chr(26680)") == "核"


async def test_the_query_outranks_the_rest_as_in_psql(server):
    user = urlsplit(server.url("postgres")).username
    assert await ask(f"postgresql://x@127.0.0.1/x?port={server.port}&user={user}&dbname=postgres") == "postgres"
    assert await ask(f"postgresql://{user}@/postgres?hostaddr=127.0.0.1&port={server.port}") == "postgres"


@pytest.mark.parametrize(
    ("url", "options"),
    [
        ("postgres://a:p%40+@one,[::1]:6/d", {"password": "p@+", "host": "one,[::1]", "port": "5432,6"}),
        ("postgres://[::1]:6,[::2],two/d", {"host": "[::1],[::2],two", "port": "6,5432,5432"}),
        ("postgres://a:p[w]@db/d", {"password": "p[w]", "host": "db"}),
        ("postgres:///d?host=::1,two&password=a+b#", {"host": "[::1],two", "password": "a+b#"}),
        ("postgres://%2Frun%2Fpg/d", {"host": "/run/pg"}),
        ("postgres://db/d?ssl=true", {"sslmode": "require"}),
        ("postgres://db/d?requiressl=1", {"sslmode": "require"}),
    ],
)
def test_what_the_driver_is_given(url, options):
    assert dict(parse_qsl(urlsplit(read_url(url).url).query)).items() >= options.items()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("channel_binding=require", "cannot honour its channel_binding"),
        ("gssencmode=require", "cannot honour its gssencmode"),
        ("require_auth=scram-sha-256", "cannot honour its require_auth"),
        ("connect_timeout=soon", "connect_timeout is not a whole number"),
        ("sslmode=verify-full&sslrootcert=/nowhere.crt", "sslrootcert, /nowhere.crt, cannot be read"),
        ("sslmode=require&sslcert=/nowhere.crt", "sslcert, /nowhere.crt, cannot be read"),
        (f"sslmode=verify-ca&sslrootcert={__file__}", "is no PEM certificate"),
        ("sslmode=require&sslrootcert=system", "needs sslmode=verify-full"),
        ("pgbouncer=true", "pgbouncer"),
    ],
)
async def test_an_option_that_cannot_be_honoured_is_named(server, options, cause):
    with pytest.raises(SetupError, match=cause):
        await ask(f"{server.url('postgres')}?{options}")


@pytest.mark.parametrize("login", ["alex:s3cret%40@", "alex@"])
async def test_neons_default_url_gets_one_that_works(login):
    host = "ep-cool-a1b2{}.us-east-2.aws.neon.tech/db"
    with pytest.raises(SetupError) as refusal:  # before any connection is tried
        await ask(f"postgresql://{login}{host.format('-pooler')}?sslmode=require&channel_binding=require")
    offered = str(refusal.value).split()[-1]
    hidden = login.replace("s3cret%40", "***")
    assert offered == f"postgresql://{hidden}{host.format('')}?sslmode=verify-full&sslrootcert=system"
    assert dict(parse_qsl(urlsplit(read_url(offered).url).query))["sslmode"] == "verify-full"


@pytest.mark.parametrize(
    ("mode", "in_turn", "is_refused"), [("transaction", 0, True), ("transaction", 1, True), ("session", 0, False)]
)
async def test_a_transaction_pooler_cannot_be_the_state_database(state, tmp_path, mode, in_turn, is_refused):
    await check_sessions(state.url, "STATE")
    async with pgbouncer(state, SUPERUSER, tmp_path, pool_mode=mode, server_round_robin=in_turn) as url:
        await asyncio.gather(*(ask(url, "SELECT pg_sleep(0.1)") for _ in range(2)))  # so that it has two sessions
        outcome = await cli(tmp_path, "check", KERNELRANK_STATE_URL=url)
    assert ("FAILED  KERNELRANK_STATE_URL goes through a transaction pooler" in outcome.out) == is_refused
    assert ("The state database is at version 0" in outcome.out) != is_refused


async def test_a_demand_in_the_environment_is_not_dropped(server, monkeypatch):
    monkeypatch.setenv("PGCHANNELBINDING", "require")
    with pytest.raises(SetupError, match="channel_binding"):
        await ask(server.url("postgres"))


async def test_a_wait_for_a_connection_is_overload(server, monkeypatch):
    pool = Pool(server.url("postgres"), "DATABASE_URL", size=1)

    async def one(seconds):
        async with pool.transaction("BEGIN;", seconds) as connection:
            return await connection.fetchval("SELECT 1")

    async with pool.transaction("BEGIN;", 60):
        with monkeypatch.context() as impatient, pytest.raises(Busy):  # noqa: PT012
            impatient.setattr(pool, "_longest_wait", 0.05)
            await one(60)
        queue = [asyncio.create_task(one(60)) for _ in range(65)]
        with pytest.raises(Busy):
            await queue.pop()
    assert await asyncio.gather(*queue) == [1] * 64
    await pool.close()


async def test_a_full_server_is_overload_and_a_lock_passes(server):
    async with server.database() as name:
        await server.execute(name, f"CREATE ROLE {name} LOGIN CONNECTION LIMIT 0", "CREATE TABLE t ()")
        with pytest.raises(Busy, match="no connection to spare"):
            await ask(server.url(name, name))
        async with server.connect(name) as migration:
            await migration.execute(f"DROP ROLE {name}")
            await migration.execute("BEGIN; LOCK t")
            with pytest.raises(Unavailable, match="gave way"):
                await ask(f"{server.url(name)}?lock_timeout=10", "SELECT FROM t")


async def test_a_cancelled_transaction_leaves_no_statement_running(server):
    async def sleepers():
        return await ask(url, "SELECT count(*) FROM pg_stat_activity WHERE query = 'SELECT pg_sleep(601)'")

    async def has_stopped():
        return not await sleepers()

    async def sleep():
        async with pool.transaction("BEGIN;", 600) as connection:
            await connection.execute("SELECT pg_sleep(601)")

    pool = Pool(url := server.url("postgres"), "DATABASE_URL", size=1)
    for _ in range(2):
        sleeping = asyncio.create_task(sleep())
        await until(sleepers)
        sleeping.cancel()
        assert await until(has_stopped)
        await asyncio.wait([sleeping])
        assert sleeping.cancelled()
    await pool.close()


@pytest.mark.parametrize("hosts", ["one,[::1]:6", "[::1]:6,[::2],two", "[::1]"])
def test_the_settings_take_several_hosts_and_find_the_password(hosts):
    url = f"postgres://a:p[w]@{hosts}/d"
    assert check_url("DATABASE_URL", url) == url
    assert set(passwords_in(url)) == {"p[w]"}


@pytest.mark.parametrize("rest", ["a:p#w@db/d", "a:p?w@db/d", "a:p,q?w@db/d", "[::1/d", "db:port/d"])
def test_the_settings_refuse_a_url_that_would_be_misread(rest):
    with pytest.raises(SetupError, match="not a PostgreSQL URL"):
        check_url("DATABASE_URL", f"postgres://{rest}")
