"""Old results are never taken for fresh, nothing stalls in silence, and the true cause is named."""

from datetime import UTC, datetime, timedelta

import aiohttp
import pytest

from bot.sources.site.schedule import Pace
from tests.helpers import names, until
from tests.loopback_site import failure
from tests.postgres import free_port
from tests.sources.site.conftest import rounds
from tests.sources.site.helpers import SOON
from tests.watching import MANAGER

TIMES = """
SELECT array_agg(format('UPDATE %I.%I SET %I = %3$I + $1::interval', table_schema, table_name, column_name))
FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
WHERE table_schema IN ('kernelrank', 'kernelrank_site') AND table_type = 'BASE TABLE'
  AND data_type = 'timestamp with time zone' AND column_name NOT IN ('deadline', 'settles_at', 'sent_at')
"""
DIGESTS = """
UPDATE kernelrank.bookmark SET seen = jsonb_set(seen, '{digest_at}', to_jsonb((seen->'digest_at')::numeric + $1))
WHERE seen ? 'digest_at'
"""
FULL_DISK = """
CREATE FUNCTION public.no_room() RETURNS trigger LANGUAGE plpgsql AS
$$ BEGIN RAISE disk_full USING MESSAGE = 'could not extend file: No space left on device'; END $$
"""


async def move_clock(state, by):
    """To a stopped bot, this is the same as moving all that it noted the other way."""
    for statement in await state.sql(TIMES):
        await state.sql(statement, -by)
    await state.sql(DIGESTS, -int(by.total_seconds()))


async def health(port):
    async with aiohttp.ClientSession() as session, session.get(f"http://127.0.0.1:{port}/health") as response:
        return await response.json()


@pytest.mark.parametrize("kind", ["digest", "last day"])
async def test_after_a_stop_each_problem_is_announced_only_once_it_is_read(world, state, site, chat, agreement, kind):
    chat.settings["health_port"] = port = free_port()
    for problem_id in (901, 902, 903):
        await world.problem(problem_id, f"problem{problem_id}", SOON)
        await world.submit("ada", 10, problem_id)
    await agreement()
    await chat.slash("watch add", where=MANAGER, **({"digest": "daily"} if kind == "digest" else {}))
    await chat.stop()
    await move_clock(state, timedelta(hours=25))
    for problem_id in (901, 902, 903):
        await world.submit("bob", 5, problem_id)
        if kind == "last day":
            await world.move_deadline(problem_id, datetime.now(UTC) + timedelta(hours=5))

    async def only_one_is_read(route):
        return failure(500) if route == "leaderboard/901" else None

    def told():
        return [
            post.text for post in chat.posts if ("Daily digest" if kind == "digest" else "24 hours to go") in post.text
        ]

    site.interfere = only_one_is_read
    await chat.start()
    await until(lambda: len(told()) >= 2)
    await rounds(site)
    assert not any("problem901" in text for text in told())
    assert "cannot be read" in (await chat.slash("problems")).text
    assert 901 in (await health(port))["problems_behind"]
    site.interfere = None
    await until(lambda: len(told()) == 3)
    assert all("bob" in text for text in told())


async def test_a_clock_that_is_set_back_stops_nothing(world, state, site, chat, agreement):
    await world.problem(deadline=SOON)
    await world.submit("ada", 10)
    await agreement()
    await chat.slash("watch add", where=MANAGER)
    await chat.stop()
    await state.sql("UPDATE kernelrank_site.problem SET failures = 1, retry_at = now()")
    await move_clock(state, -timedelta(hours=2))
    await world.submit("bob", 5, at=datetime.now(UTC))
    await chat.start()
    (post,) = await until(lambda: chat.posts)
    assert "**bob** set a record" in post.text


async def test_retry_after_outlasts_a_clock_that_is_set_back_and_health_says_stale(world, state, site, chat, agreement):
    chat.settings["health_port"] = port = free_port()
    await world.problem(deadline=SOON)
    await world.submit("ada", 10)
    await agreement()

    async def refuse(_route):
        return failure(429, **{"Retry-After": "3600"})

    def waits(condition):
        return state.sql(f"SELECT not_before - now() {condition} FROM kernelrank_site.site")

    site.interfere = refuse
    await until(lambda: waits("> '59 minutes'"))
    await chat.stop()
    await move_clock(state, -timedelta(hours=2))
    asked = len(site.visits)
    await chat.start()
    await until(lambda: waits("BETWEEN '59 minutes' AND '1 hour'"))
    assert "cannot be read just now. These results may be old." in (await chat.slash("top", problem="595")).text
    assert (await health(port)).items() >= {"data": "stale", "data_age_seconds": None}.items()
    assert len(site.visits) == asked


async def test_a_date_in_retry_after_is_read_by_the_sites_own_clock(state, site, chat):
    async def refuse(_route):
        return failure(429, **{"Date": "Mon, 03 Nov 2025 10:00:00 GMT", "Retry-After": "Mon, 03 Nov 2025 11:00:00 GMT"})

    site.interfere = refuse
    await chat.start()
    await until(lambda: site.visits)
    await until(lambda: state.sql("SELECT failures FROM kernelrank_site.site"))
    assert await state.sql("SELECT not_before - now() BETWEEN '59 minutes' AND '1 hour' FROM kernelrank_site.site")


async def test_an_announcer_on_standby_logs_each_outage(world, state, chat, caplog):
    await world.problem()
    await state.sql("SELECT pg_advisory_lock(hashtext('kernelrank.announce'))")
    await chat.start()
    evict = """
    SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
    WHERE datname = current_database() AND state = 'idle' AND query LIKE '%pg_try_advisory_lock%'
      AND state_change > backend_start + interval '0.3 s'
    """

    async def has_logged_five():
        evictions.append(await state.sql(evict))
        return caplog.text.count("Announcements are paused") >= 5

    evictions = []
    await until(has_logged_five)
    assert sum(evictions) >= 5


@pytest.mark.parametrize("table", ["entry", "site"])
async def test_a_full_disk_is_named_and_logged_each_time(world, state, chat, agreement, monkeypatch, caplog, table):
    monkeypatch.setattr(Pace, "timeout", 2)
    await world.problem(deadline=SOON)
    await world.submit("ada", 10)
    await state.sql(FULL_DISK)
    for leader, faster, micros in (("ada", "bob", 5), ("bob", "cy", 2)):
        await agreement()
        caplog.clear()
        await state.sql(
            f"CREATE TRIGGER full_disk BEFORE INSERT OR UPDATE ON kernelrank_site.{table} "
            "EXECUTE FUNCTION public.no_room()"
        )
        await world.submit(faster, micros)
        await until(lambda: "disk" in "".join(chat.client.services.feed.labels({595})))
        reply = await chat.slash("top", problem="595")
        assert "The disk of the bot's database is full" in reply.text
        assert (names(reply)[0], "cannot be read" in reply.text) == (leader, False)
        assert "The site is not being read. The disk" in caplog.text
        await state.sql(f"DROP TRIGGER full_disk ON kernelrank_site.{table}")
    await agreement()
