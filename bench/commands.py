"""Each command by itself, against the ranking rule as one query."""

import asyncio
import itertools
import random
from datetime import UTC, datetime, timedelta

from bench.measure import timed
from bench.rig import PROBLEM


async def run(rig, report, baseline):
    rng, board, cup = random.Random(1), {"problem": PROBLEM}, {"competition": "cup"}
    discord, world, ranking = rig.discord, rig.world, rig.ranking
    people = [row[1] for row in rng.sample(ranking, 200)]
    report.speed("`/top`", await rig.repeat("top", [board] * 500), baseline, 100, is_promised=True)

    for what, name, focus, texts in (
        ("problem", "top", "problem", ["", "gen", "generated_1", "genrated"] * 50),
        ("user", "progress", "user", [row[2][: rng.randint(3, 12)] for row in rng.sample(ranking, 200)]),
        ("submission", "submission", "id", [row[2][: rng.randint(7, 12)] for row in rng.sample(ranking, 200)]),
    ):
        seconds = [await timed(discord.autocomplete(name, focus, **{focus: text})) for text in texts]
        report.speed(f"Autocomplete, {what}", seconds, baseline, 100)

    moments = [f"{datetime.now(UTC) - timedelta(days=rng.uniform(3, 60)):%Y-%m-%d %H:%M}" for _ in range(200)]
    for measure, name, options in (
        ("`/top at`, a new moment each time", "top", [board | {"at": moment} for moment in moments]),
        ("`/top since`, a new moment each time", "top", [board | {"since": moment} for moment in moments]),
        ("`/top around`, a new person each time", "top", [board | {"around": person} for person in people]),
        ("`/standings`, four boards", "standings", [cup] * 100),
        ("`/standings at`, a new moment each time", "standings", [cup | {"at": moment} for moment in moments[:100]]),
        ("`/standings around`, a new person each time", "standings", [cup | {"around": each} for each in people[:100]]),
        ("`/submissions`, a new person each time", "submissions", [{"user": person} for person in people[:100]]),
        ("`/profile`, a new person each time", "profile", [{"user": person} for person in people]),
    ):
        report.speed(measure, await rig.repeat(name, options), baseline, 100)

    rivals = [board | {"user": people[n], "vs": ",".join(people[n + 1 : n + 5])} for n in range(50, 150, 5)]
    alone = [board | {"user": person} for person in people[:40]]
    await rig.ask("records", problem=14, gpu="H100")  # in case the worker has ended meanwhile
    seconds = await rig.repeat("progress", alone, chart=True)
    report.speed("`/progress`, a new chart", seconds, baseline, 20)
    report.speed("…as the README promises", seconds, baseline, 10, is_promised=True)
    for measure, name, options in (
        ("`/progress vs`, five people, a new chart", "progress", rivals),
        ("`/records`, a new chart", "records", [{"problem": problem} for problem in range(1, 21)]),
    ):
        report.speed(measure, await rig.repeat(name, options, chart=True), baseline, 3)

    scans = await run_scans(world)
    ids = [row[3] for row in rng.sample(ranking, 60)]
    report.speed("`/submission`", await rig.repeat("submission", [{"id": id_} for id_ in ids]), baseline)
    pairs = [{"first": first, "second": second} for first, second in itertools.pairwise(ids[:30])]
    report.speed("`/compare`, a new chart", await rig.repeat("compare", pairs, chart=True), baseline)
    report.speed("`/shapes`, a new chart", await rig.repeat("shapes", alone[:20], chart=True), baseline)
    # Others, whose code has not been analysed yet. A generated submission's id is also its code id.
    fresh = [{"id": row[3]} for row in rng.sample([row for row in ranking if row[3] not in ids], 160)]
    report.speed("`/explain`", await rig.repeat("explain", fresh[:60]), baseline)
    report.speed("`/code`, a new file each time", await rig.repeat("code", fresh[60:]), baseline, 100)
    scans = await run_scans(world) - scans
    report.promise("Scans of `runs` by those five", str(scans), "0", scans == 0)


async def run_scans(world):
    await asyncio.sleep(11)  # an idle server process reports its counts within ten seconds
    return await world.sql("SELECT seq_scan FROM pg_stat_user_tables WHERE relname = 'runs'")
