"""What KernelBot and its administrators do to the database while the bot reads it."""

import asyncio
import re
import subprocess
from contextlib import aclosing
from datetime import UTC, datetime, timedelta

import pytest

from bot.core.errors import SetupError, Unavailable
from bot.core.rows import Job
from bot.db.cluster import find_programs
from bot.sources.kernelbot.mirror import Depth, Mirror
from bot.sources.kernelbot.schema import check_schema
from tests.helpers import ROOT, until
from tests.world import FUTURE, PAST


@pytest.fixture(autouse=True)
async def one_result(world):
    await world.problem()
    await world.submit("ada", 10, code="x")


async def test_in_a_deadlock_with_a_migration_the_bot_gives_way(world, source):
    mirror = Mirror(source)
    await mirror.sync()
    async with world.server.connect(world.name) as migration:
        await migration.execute("BEGIN; ALTER TABLE leaderboard.runs ADD extra int")
        poll = asyncio.create_task(mirror.sync())

        async def holds_one_table_and_waits_for_another():
            return poll.done() or await world.sql("SELECT count(*) FROM pg_locks WHERE NOT granted")

        await until(holds_one_table_and_waits_for_another)
        # The server checks a waiter once, after a second. Past that, the migration would be the victim.
        await asyncio.wait([poll], timeout=1.5)
        await migration.execute("ALTER TABLE leaderboard.submission ADD extra int; COMMIT")
    with pytest.raises(Unavailable):
        await poll
    await world.submit("bob", 5)
    await mirror.sync()
    assert len(mirror.snapshot.results[595].boards[0].ranking()) == 2


async def test_a_stream_of_code_holds_no_table_and_obeys_a_deadline_that_moves(world, source):
    for _ in range(40):
        await world.submit("bob", None, runs=[])
    async with aclosing(source.stream_code(range(1, 42))) as stream:
        assert (await anext(stream)).content == b"x"
        await (await world.connection()).execute("BEGIN; LOCK submission, code_files, leaderboard NOWAIT; COMMIT")
        await world.move_deadline(595, FUTURE)
        rest = [code async for code in stream]
    assert [code.id for code in rest] == list(range(2, 42))
    assert rest[-1].content is None


async def test_old_code_may_be_dropped_at_any_moment(world, source):
    async def content():
        return (await source.code([1], "", private=False))[1].content

    await world.sql("UPDATE code_files SET code = '', old_code = 'legacy'")
    assert await content() == b"legacy"
    await world.sql("UPDATE code_files SET code = 'filled'")
    await world.sql("ALTER TABLE code_files DROP old_code")
    assert await content() == b"filled"
    assert await check_schema(source) == []
    assert make_reader(world.url).returncode == 0


async def test_old_code_must_be_readable_while_it_is_there(world, source):
    await world.sql("REVOKE SELECT (old_code) ON code_files FROM kernelrank_reader")
    with pytest.raises(SetupError, match=r"may not read code_files\.old_code"):
        await check_schema(source)


def make_reader(url):
    """The command at the top of the file, less the prompt for a password."""
    options = re.search(r'psql "\$ADMIN_URL" (.*) -c ', (ROOT / "sql/reader_role.sql").read_text())[1].split()
    return subprocess.run([find_programs() / "psql", url, *options], cwd=ROOT, capture_output=True, text=True)


async def test_the_reader_can_connect_where_the_public_cannot(world, source):
    await world.sql(f"REVOKE CONNECT ON DATABASE {world.name} FROM PUBLIC")
    assert make_reader(world.url).returncode == 0
    assert await check_schema(source) == []


async def test_making_the_reader_fails_if_a_grant_does(world, blank):
    assert make_reader(blank.url).returncode != 0
    # Someone who may read everything but give nothing away gets only warnings from GRANT.
    name = f"{world.name}_analyst"
    await (await world.connection()).execute(
        f"CREATE ROLE {name} LOGIN; GRANT USAGE ON SCHEMA leaderboard TO {name};"
        f"GRANT SELECT ON ALL TABLES IN SCHEMA leaderboard TO {name};"
        "REVOKE SELECT (secret) ON runs FROM kernelrank_reader"
    )
    outcome = make_reader(world.server.url(world.name, name))
    assert outcome.returncode != 0
    assert "Cannot grant leaderboard.runs.secret" in outcome.stderr


async def test_a_job_is_running_for_as_long_as_it_beats_or_waits_behind_one_that_does(world, source):
    now, mirror = datetime.now(UTC), Mirror(source)
    long_ago = now - timedelta(hours=3)
    lost, beating, dead, waiting, jobless = [await world.submit("bob", None, runs=[], done=False) for _ in range(5)]
    await world.submit("cy", 20, id=9000)  # so that polls no longer read the others
    for submission, status in ((lost, "pending"), (dead, "running"), (waiting, "pending")):
        await world.set_job(submission, status, long_ago)

    async def running():
        await mirror.sync(Depth.AUDIT)
        results = mirror.snapshot.results[595]
        found = [id_ for id_ in (lost, beating, dead, waiting, jobless) if results.is_running(id_, now)]
        assert results.awaits_results(PAST, now) == bool(found)
        return found

    assert await running() == []
    await world.set_job(beating, "running", now)
    assert await running() == [beating, waiting]
    await mirror.sync(Depth.RELOAD)
    assert await running() == [beating, waiting]
    await world.set_job(beating, "timed_out", now)
    await mirror.sync(Depth.RELOAD)
    assert await running() == []
    rows = mirror.snapshot.results[595].submissions
    assert rows["id"][rows["job"] == Job.TIMED_OUT].tolist() == [beating]


async def test_a_role_that_cannot_read_heartbeats_works_with_a_warning(world, source):
    await world.sql("REVOKE SELECT (last_heartbeat) ON submission_job_status FROM kernelrank_reader")
    (warning,) = await check_schema(source)
    assert "Run sql/reader_role.sql again" in warning
    mirror = Mirror(source)
    await mirror.sync()
    assert len(mirror.snapshot.results[595].submissions) == 1
