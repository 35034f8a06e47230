import random
from datetime import timedelta

import asyncpg
import pytest

import sql
from bot.core.errors import SetupError, Unavailable
from bot.sources.kernelbot import mirror as mirror_module
from bot.sources.kernelbot.database import SourceDatabase
from bot.sources.kernelbot.mirror import Depth, Mirror
from bot.sources.kernelbot.schema import HEARTBEAT, LEGACY_CODE, NEEDED, SENSITIVE, check_schema
from bot.sources.kernelbot.table import BLOCK
from tests.helpers import until
from tests.postgres import Proxy
from tests.sources.kernelbot.mirrored import standings
from tests.world import FUTURE, PAST, PUBLIC, SECRET, START

GPUS = ("B200", "H100")


class Organiser:
    """Does to a database, at random, everything that KernelBot and its organisers do."""

    def __init__(self, world, seed):
        self.world, self.rng = world, random.Random(seed)
        self.problems, self.submissions = [], []
        # Drawn in no order, and over several blocks.
        self.run_ids, self.ids = (self.rng.sample(range(1, 4 * BLOCK), 3000) for _ in range(2))

    async def act(self):
        weights = {self.add_problem: 1, self.remove_problem: 0.3, self.toggle_problem: 1, self.submit: 12}
        weights |= {self.add_run: 5, self.delete: 2, self.delete_run: 2, self.mark: 3, self.rename: 1, self.move: 1}
        (action,) = self.rng.choices(list(weights), list(weights.values()))
        await (self.add_problem if not self.problems else action if self.submissions else self.submit)()

    async def add_problem(self):
        self.problems.append(self.ids.pop())
        await self.world.problem(self.problems[-1], f"p{self.problems[-1]}", self.rng.choice((PAST, FUTURE)), GPUS)

    async def remove_problem(self):
        problem = self.problems.pop(self.rng.randrange(len(self.problems)))
        for submission in await self.world.sql(
            "SELECT ARRAY(SELECT id FROM submission WHERE leaderboard_id = $1)", problem
        ):
            self.submissions.remove(submission)
            await self.world.delete(submission)
        await self.world.sql("DELETE FROM leaderboard WHERE id = $1", problem)

    async def toggle_problem(self):
        await self.world.set_visibility(self.rng.choice(self.problems), self.rng.choice(("public", "public", "closed")))

    async def submit(self):
        rng = self.rng
        options = {"at": START + timedelta(days=rng.randrange(40)), "done": rng.choice((True, False, None))}
        who, problem = f"u{rng.randrange(30)}", rng.choice(self.problems)
        self.submissions.append(await self.world.submit(who, None, problem, runs=[], id=self.ids.pop(), **options))
        gpu = rng.choice(GPUS)
        for run in PUBLIC[2:] + SECRET[2:]:
            if rng.random() < 0.85:
                await self._run(self.submissions[-1], run, gpu)

    async def add_run(self):
        run = (self.rng.choice(("test", "leaderboard")), self.rng.random() < 0.6, self.rng.random() < 0.7)
        await self._run(self.rng.choice(self.submissions), run, self.rng.choice(GPUS))

    async def _run(self, submission, run, gpu):
        micros = self.rng.choice((*range(10, 25), 0, "NaN", None))
        await self.world.runs(submission, micros, [run], gpu, run_id=self.run_ids.pop())

    async def delete(self):
        await self.world.delete(self.submissions.pop(self.rng.randrange(len(self.submissions))))

    async def delete_run(self):
        await self.world.sql("DELETE FROM runs WHERE submission_id = $1 AND secret", self.rng.choice(self.submissions))

    async def mark(self):
        submission, status = self.rng.choice(self.submissions), self.rng.choice(("hacked", "active"))
        if self.rng.random() < 0.5:
            await self.world.set_job(submission, status)
        else:
            await self.world.sql("UPDATE submission SET status = $2 WHERE id = $1", submission, status)

    async def rename(self):
        name = self.rng.choice((None, "", "same", str(self.rng.random())))
        await self.world.sql("UPDATE user_info SET user_name = $2 WHERE id = $1", f"u{self.rng.randrange(30)}", name)

    async def move(self):
        ids = self.rng.choice(self.submissions), self.rng.choice(self.problems)
        await self.world.sql("UPDATE submission SET leaderboard_id = $2 WHERE id = $1", *ids)


@pytest.mark.parametrize("seed", range(8))
async def test_the_mirror_ends_up_equal_to_a_direct_query(world, source, seed):
    organiser, mirror, compared = Organiser(world, seed), Mirror(source), 0
    for _ in range(8):
        for _ in range(25):
            await organiser.act()
            if organiser.rng.random() < 0.2:
                await mirror.sync(Depth.POLL)
        await mirror.sync(Depth.AUDIT)

        public = await world.sql("SELECT ARRAY(SELECT id FROM leaderboard WHERE visibility = 'public' ORDER BY id)")
        assert list(mirror.snapshot.results) == public
        for problem in public:
            count = await world.sql("SELECT count(*) FROM submission WHERE leaderboard_id = $1", problem)
            assert len(mirror.snapshot.results[problem].submissions) == count
            for gpu in GPUS:
                expected = await world.oracle(problem, gpu)
                assert standings(mirror.snapshot, problem, gpu) == expected
                compared += len(expected)
    assert compared > 30


async def test_a_poll_finds_a_run_that_commits_after_later_ones(world, source):
    await world.problem()
    slow = await world.submit("ada", 10, runs=PUBLIC)
    reserved = await world.sql("SELECT nextval('runs_id_seq')")
    await world.submit("bob", 20)
    mirror = Mirror(source)
    await mirror.sync()
    await world.runs(slow, 10, SECRET[2:], run_id=reserved)
    await mirror.sync(Depth.POLL)
    assert [row[2] for row in standings(mirror.snapshot)] == ["ada", "bob"]


@pytest.mark.parametrize("removal", ["delete", "disqualify"])
async def test_a_poll_notices_that_an_old_leader_is_gone(world, source, removal):
    await world.problem()
    leader = await world.submit("ada", 10)
    await world.sql("SELECT setval('runs_id_seq', 90000)")
    await world.submit("bob", 20, id=90000)
    mirror = Mirror(source)
    await mirror.sync()
    await getattr(world, removal)(leader)
    await mirror.sync(Depth.POLL)
    assert [row[2] for row in standings(mirror.snapshot)] == ["bob"]


async def test_an_edited_run_is_noticed(world, source):
    await world.problem()
    await world.submit("ada", 10)
    await world.sql("SELECT setval('runs_id_seq', 90000)")
    await world.submit("bob", 20)
    mirror = Mirror(source)
    await mirror.sync()
    await world.sql("UPDATE runs SET passed = false WHERE submission_id = 1 AND secret")
    world.disconnect()  # which makes the server publish its count of edits

    async def only_bob():
        await mirror.sync(Depth.AUDIT)
        return [row[2] for row in standings(mirror.snapshot)] == ["bob"]

    assert await until(only_bob)


async def test_an_audit_of_unchanged_data_reads_only_the_newest_rows(world, source):
    await world.problem()
    await world.set_job(await world.submit("ada", 10, done=None), "hacked")
    await world.submit("bob", 20, id=90000)
    mirror = Mirror(source)
    await mirror.sync()
    before = mirror.snapshot
    source.asked.clear()
    await mirror.sync(Depth.AUDIT)
    ranges = [asked for asked in source.asked if asked[0] in ("submissions", "runs")]
    assert ranges == [("submissions", 90000 - mirror_module.OVERLAP, 90000), ("runs", 0, 12)]
    assert mirror.snapshot is before


async def test_a_change_read_by_a_sync_that_then_fails_is_not_lost(world):
    await world.problem()
    async with Proxy(world.server.port) as proxy:
        source = SourceDatabase(world.server.url(world.name, "kernelrank_reader", proxy.port))
        mirror = Mirror(source)
        await mirror.sync()
        await world.submit("ada", 10)
        proxy.cut_on = b"user_info"
        with pytest.raises(Unavailable):
            await mirror.sync()
        assert standings(mirror.snapshot) == []
        proxy.cut_on = None
        await mirror.sync()
        await source.close()
    assert standings(mirror.snapshot) == await world.oracle() != []


async def test_every_transaction_is_read_only_and_limited_even_for_a_superuser(world, monkeypatch):
    source, query = SourceDatabase(world.url), sql.query
    statements = {"write": "DELETE FROM leaderboard.runs", "slow": "SELECT pg_sleep(60)"}
    monkeypatch.setattr("sql.query", lambda name: statements.get(name.rpartition("/")[2]) or query(name))
    with pytest.raises(asyncpg.ReadOnlySQLTransactionError):
        await source.fetch("write")
    with pytest.raises(Unavailable, match=r"is up, but too slow .*statement timeout"):
        await source.fetch("slow", seconds=0.05)
    await source.close()


async def test_the_reader_role_has_exactly_the_columns_needed(source):
    assert await check_schema(source) == []
    rows = await source.fetch("privileges")
    readable = {f"{row['table']}.{row['column']}" for row in rows if row["can_read"]}
    needed = {f"{table}.{column}" for table, columns in NEEDED.items() for column in columns.split()}
    assert readable == needed | {LEGACY_CODE, HEARTBEAT}
    assert {f"{row['table']}.{row['column']}" for row in rows} - readable >= SENSITIVE


async def test_a_missing_grant_is_named(world, source):
    await world.sql("REVOKE SELECT (secret) ON runs FROM kernelrank_reader")
    with pytest.raises(SetupError, match=r"may not read runs\.secret"):
        await check_schema(source)


async def test_a_job_that_ends_during_a_poll_is_never_done_without_its_runs(world, source, monkeypatch):
    await world.problem()
    await world.submit("ada", 10)
    running = await world.submit("cy", 5, runs=PUBLIC, done=False)
    mirror, fetch = Mirror(source), source.fetch
    await mirror.sync()

    async def end_it_first(query, *args, **options):
        if query == "submissions":
            monkeypatch.undo()
            await world.runs(running, 5, SECRET)
            await world.sql("UPDATE submission SET done = true")
        return await fetch(query, *args, **options)

    monkeypatch.setattr(source, "fetch", end_it_first)
    await mirror.sync()
    assert mirror.snapshot.submission(running).done
    assert standings(mirror.snapshot) == await world.oracle()
