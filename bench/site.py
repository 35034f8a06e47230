"""Counts the requests that the website gets, on a stand-in with generated data, with a minute played in a second."""

import asyncio
import random
from collections import Counter
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import sql
from bot.config import Settings
from bot.services.container import open_services
from tests.helpers import until
from tests.loopback_site import LoopbackSite
from tests.world import World

SECONDS_PER_POLL = 1.0
RUNNING, PROBLEMS = (1, 2, 3), 45
# Problem 595 averaged about 80 submissions an hour.
SUBMISSIONS_PER_HOUR, SHARE_OF_BESTS = 80, 0.1

# Three running problems and six finished ones have 300 people each, and the rest 60. Eight are practice boards.
GENERATE = """
SET search_path = leaderboard;
SELECT setseed(0.595);
INSERT INTO leaderboard (id, name, deadline)
SELECT id, 'generated_' || id, now() + CASE WHEN id <= 3 THEN 9 WHEN id > 37 THEN 9000 ELSE -30 END * interval '1 day'
FROM generate_series(1, 45) id;
INSERT INTO gpu_type SELECT id, 'B200' FROM leaderboard;
INSERT INTO user_info (id, user_name)
SELECT 1e17::int8 + n, (SELECT string_agg(chr(97 + floor(26 * random())::int), '') FROM generate_series(0, 4 + n % 8))
FROM generate_series(0, 2999) n;
INSERT INTO code_files (id, code) VALUES (0, '');
INSERT INTO submission (leaderboard_id, user_id, code_id, file_name, submission_time, done)
SELECT id, person, 0, 'submission.py', now() - interval '40 days' + random() * interval '9 days', true
FROM leaderboard,
     LATERAL (SELECT user_info.id AS person FROM user_info WHERE leaderboard.id > 0 ORDER BY random()
              LIMIT CASE WHEN leaderboard.id <= 9 THEN 300 ELSE 60 END) AS entered,
     generate_series(1, 4);
INSERT INTO runs (submission_id, start_time, end_time, mode, secret, runner, score, passed)
SELECT id, now(), now(), 'leaderboard', secret, 'B200', 1e-3 * (1 + random()), true
FROM submission, unnest('{f,t}'::boolean[]) AS secret;
CREATE INDEX ON runs (submission_id);
ANALYZE;
"""


def tally(routes):
    kinds = Counter(route.rpartition("/")[2] if route.count("/") != 1 else "ranking" for route in routes)
    return f"{len(routes)} requests: " + ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())


async def an_hour(world, site, rng, submissions, share_of_bests):
    """The routes asked for while each running problem gets so many submissions."""
    authors = "SELECT array_agg(DISTINCT user_id) FROM submission WHERE leaderboard_id = $1"
    people = {problem: await world.sql(authors, problem) for problem in RUNNING}
    events = sorted((rng.uniform(0, 60), problem) for problem in RUNNING for _ in range(submissions))
    clock, start = asyncio.get_running_loop().time, len(site.visits)
    started = clock()
    for minute, problem in events:
        await asyncio.sleep(started + minute * SECONDS_PER_POLL - clock())
        micros = rng.uniform(10, 900) if rng.random() < share_of_bests else 5000
        await world.submit(rng.choice(people[problem]), micros, problem, at=datetime.now(UTC))
    await asyncio.sleep(started + 60 * SECONDS_PER_POLL - clock())
    return site.routes(start)


@asynccontextmanager
async def generated_site(server):
    async with server.database() as name:
        await server.execute(name, sql.load("schema/kernelbot"), GENERATE)
        world = World(server, name)
        async with LoopbackSite(world.url) as site:
            yield world, site
        assert not site.violations, site.violations
        world.disconnect()


async def run(server, folder, report):
    rng = random.Random(4)
    async with server.database() as store, generated_site(server) as (world, site):
        settings = Settings(folder, state_url=server.url(store), site_url=site.url, site_seconds=SECONDS_PER_POLL)
        async with open_services(settings) as services:

            def is_loaded():
                problems = services.feed.current.problems if services.feed.current else []
                return len(problems) == PROBLEMS and not any(problem.is_loading for problem in problems)

            await until(is_loaded, 600)
            report.add(f"Website, first load of {PROBLEMS} problems, no user ids", tally(site.routes()))
            usual = await an_hour(world, site, rng, SUBMISSIONS_PER_HOUR, SHARE_OF_BESTS)
            report.promise("Website, an hour with three running", tally(usual), "300", len(usual) <= 300)
            rush = await an_hour(world, site, rng, 240, 1)
            report.add("…with a new best on each at nearly every poll", tally(rush))
