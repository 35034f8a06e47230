"""Many people at once."""

import asyncio
import gc
import random
import statistics
import time

import psutil

from bench.rig import PROBLEM
from bot.core.diff import MOST_LINES
from bot.services.worker import IDLE_SECONDS
from tests.helpers import until


async def run(rig, report, _baseline):
    await different_charts(rig, report)
    await one_chart(rig, report)
    await suggestions(rig, report)
    await heavy_diffs(rig, report)
    await overload(rig, report)


def in_time(reply):
    return reply.done_s is not None and reply.ack_s <= 3


def answered(reply):
    return in_time(reply) and not reply.ephemeral


async def different_charts(rig, report, crowd=300):
    rng = random.Random(3)
    # The most active people have the lowest ids, and the most to draw.
    people = sorted(row[1] for row in rig.ranking)[:100]
    groups = [rng.sample(people, 5) for _ in range(crowd)]
    asking = [rig.ask("progress", problem=PROBLEM, user=user, vs=",".join(rivals)) for user, *rivals in groups]
    *replies, bystander = await asyncio.gather(*asking, rig.ask("top", problem=PROBLEM))
    tables, charts = sum(map(answered, replies)), sum("chart.png" in reply.files for reply in replies)
    slowest = max(reply.ack_s for reply in replies)
    result = f"{tables} answered, {charts} with the chart; all acknowledged in {slowest:.2f} s"
    report.add(f"{crowd} different `/progress vs` at once", result, "none expires", all(map(in_time, replies)))
    report_bystander(report, bystander)


async def one_chart(rig, report, crowd=40):
    # A board that no other part draws. As a baseline, one person alone asks for another.
    alone = await rig.ask("records", problem=12, gpu="H100")
    replies = await asyncio.gather(*(rig.ask("records", problem=11, gpu="H100") for _ in range(crowd)))
    charts, slowest = sum("chart.png" in reply.files for reply in replies), max(reply.done_s for reply in replies)
    result = f"{charts} charts in {slowest:.2f} s; one alone takes {alone.done_s:.2f} s"
    report.add(f"{crowd} of the same `/records` at once", result, "all", charts == crowd)


async def suggestions(rig, report, crowd=600):
    """The costliest kind, with a command right behind them."""
    typed = [row[2][:9] for row in random.Random(5).sample(rig.ranking, crowd)]
    asking = [rig.discord.autocomplete("submission", "id", id=text) for text in typed]
    *offers, bystander = await asyncio.gather(*asking, rig.ask("top", problem=PROBLEM))
    report.add(
        f"{crowd} requests for suggestions at once", f"{sum(map(bool, offers))} get some, the rest an empty list"
    )
    report_bystander(report, bystander)


def report_bystander(report, reply):
    waited = reply.done_s or 3
    report.add("…a `/top` right behind them", f"{waited:.2f} s", "1.5 s", answered(reply) and waited < 1.5)


async def heavy_diffs(rig, report, count=12):
    """The worst that is not refused outright: nearly as many lines as a diff takes, shuffled."""
    rng, world = random.Random(4), rig.world
    files = (b"".join(b"x = %d\n" % rng.randrange(1000) for _ in range(MOST_LINES - 1)) for _ in range(count + 1))
    ids = [await world.submit("100000", 500, 2, code=code) for code in files]
    await asyncio.sleep(4)  # the next poll
    asking = [rig.discord.slash("compare", first=ids[number], second=ids[number + 1]) for number in range(count)]
    *replies, bystander = await asyncio.gather(*asking, after(0.3, rig.ask("records", problem=13, gpu="H100")))
    result = f"all answered in {max(reply.done_s for reply in replies):.1f} s"
    assert all(map(answered, replies)), [reply.text for reply in replies]
    report.add(f"One person's {count} `/compare` of {MOST_LINES:,}-line files", result)
    has_chart = "chart.png" in bystander.files
    report.add("…someone else's new chart", f"{bystander.done_s:.2f} s" if has_chart else "none", "drawn", has_chart)
    for submission in ids:
        await world.delete(submission)


async def after(seconds, work):
    await asyncio.sleep(seconds)
    return await work


async def on_schedule(rig, rate, seconds):
    """97% /top, 2% /code and 1% /progress, each sent on time whether or not earlier ones are answered."""
    rng = random.Random(rate)
    codes = await rig.world.sql("SELECT array_agg(code_id) FROM submission WHERE leaderboard_id <= 16 AND id < 5000")
    # This process's own pauses would be counted against the bot.
    gc.disable()
    asking, started = [], time.perf_counter()
    for number in range(rate * seconds):
        if (early := started + number / rate - time.perf_counter()) > 0:
            await asyncio.sleep(early)
        if number % 100 == 0:
            name, options = "progress", {"user": rng.choice(rig.ranking)[1], "problem": PROBLEM}
        elif number % 50 == 25:
            name, options = "code", {"id": rng.choice(codes)}
        else:
            name, options = "top", {"problem": rng.randint(1, 20)}
        asking.append(asyncio.create_task(rig.ask(name, **options)))
    replies = await asyncio.gather(*asking)
    gc.enable()
    return replies


async def steady_load(rig, report, _baseline, rate=400, seconds=30):
    replies = await on_schedule(rig, rate, seconds)
    count, charts = sum(map(answered, replies)), sum("chart.png" in reply.files for reply in replies)
    result = f"{count:,} of {len(replies):,} answered, {charts} of {len(replies) // 100} charts drawn"
    report.promise(f"{rate} commands a second for {seconds} s", result, "all answered", count == len(replies))
    p99 = statistics.quantiles([reply.ack_s or 3 for reply in replies], n=100)[98]
    report.add("…99% acknowledged within", f"{p99 * 1000:.0f} ms", "250 ms", p99 <= 0.25)
    memory = rig.memory()
    report.add("Memory of all processes after that", f"{memory:.0f} MB", "200 MB", memory <= 200)
    bot = psutil.Process(rig.discord.bot.pid)
    await until(lambda: not bot.children(), 2 * IDLE_SECONDS)
    memory = rig.memory()
    report.add("…once the idle worker has ended", f"{memory:.0f} MB", "200 MB", memory <= 200)
    cold = await rig.ask("records", problem=15, gpu="H100")
    assert "chart.png" in cold.files
    report.add("…a chart that has to start it again", f"{cold.done_s:.2f} s")


async def overload(rig, report, rate=1000, seconds=5):
    """Past what the machine can do, so some may go unanswered: those are counted here, and are no violation."""
    discord = rig.discord
    patience, discord.patience, violations = discord.patience, 15, len(discord.violations)
    replies = await on_schedule(rig, rate, seconds)
    discord.patience = patience
    discord.violations[violations:] = [
        each for each in discord.violations[violations:] if not each.startswith(("no answer", "acknowledged after"))
    ]
    count, handled = sum(map(answered, replies)), sum(map(in_time, replies))
    result = f"{count:,} answered, {handled - count:,} told to try again, {len(replies) - handled:,} unanswered"
    report.add(f"{rate:,} commands a second for {seconds} s", result, "none unanswered", handled == len(replies))
    again = await rig.ask("top", problem=PROBLEM)
    report.add("…the next `/top`", f"{again.done_s * 1000:.0f} ms", "answered", answered(again))
