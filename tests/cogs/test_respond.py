import asyncio
import re

import pytest

from bot.services import worker
from tests.helpers import rows, until
from tests.loopback_discord import MANAGE_GUILD, place
from tests.world import IDS, shapes

COMMANDS = {
    "top": {"problem": "595"},
    "progress": {"user": "ada", "problem": "595"},
    "records": {"problem": "595"},
    "profile": {},
    "code": {"id": 1},
    "submission": {"id": 1},
    "compare": {"first": 1, "second": 2},
    "problems": {},
    "problem": {"problem": "595"},
    "stats": {"problem": "595"},
    "export": {"problem": "595"},
    "standings": {"competition": "nvfp4"},
    "recap": {"competition": "595"},
    "shapes": {"problem": "595"},
    "submissions": {},
    "explain": {"id": 1},
    "techniques": {"problem": "595"},
    "search": {"query": "kernel"},
    "help": {},
    "watch add": {},
    "watch list": {},
    "watch remove": {},
    "watch me": {},
    "link": {"user": "ada"},
    "unlink": {},
    "group add": {"user": "ada"},
    "group list": {},
    "group remove": {"user": "ada"},
    "group join": {},
    "group leave": {},
}


@pytest.fixture(autouse=True)
async def results(world):
    await world.problem(gpus=("NVIDIA",), benchmarks=[{"k": 1}])
    for micros in (20, 10):
        await world.submit("ada", micros, gpu="NVIDIA", result=shapes(("k: 1", micros, 0)))


@pytest.mark.parametrize("private", [True, False])
async def test_every_command_takes_private_and_labels_demo_data(world, chat, private):
    chat.settings["index_code"] = True
    await world.sql("""UPDATE leaderboard SET task = '{"kernelrank": {"origin": "demo"}}'""")
    for name, options in COMMANDS.items():
        reply = await chat.slash(name, private=private, where=place(permissions=MANAGE_GUILD), **options)
        assert reply.ephemeral == private, (name, reply.text)
        assert "Generated demo data" in reply.text, name
    assert "Generated demo data" in (await chat.slash("top", problem="nothing")).text
    always_private = await chat.slash("privacy")
    assert (always_private.ephemeral, "Generated demo data" in always_private.text) == (True, True)
    advice = await chat.slash("next", problem="595")
    assert (advice.ephemeral, "Generated demo data" in advice.text) == (True, True)
    assert {command["name"] for command in chat.commands} == {
        "privacy",
        "next",
        *(name.split()[0] for name in COMMANDS),
    }


async def test_commands_are_offered_everywhere_with_no_privileged_intent(chat):
    await chat.start()
    assert {(tuple(c["integration_types"]), tuple(c["contexts"])) for c in chat.commands} == {((0, 1), (0, 1, 2))}
    assert [name for name, is_on in chat.client.intents if is_on] == ["guilds"]


async def test_oversized_input_is_refused_at_a_stated_limit(chat):
    reply = await chat.slash("top", problem="x" * 6000)
    assert (reply.ephemeral, reply.text) == (True, "`problem` is too long: the limit is 200 characters.")


async def test_a_mistake_found_after_a_public_defer_is_still_private(chat, monkeypatch):
    async def nothing_once_deferred(*_, **__):
        await until(lambda: any(reply.placeholder for reply in chat._replies.values()))
        return {}

    monkeypatch.setattr("bot.sources.kernelbot.database.SourceDatabase.code", nothing_once_deferred)
    deleted = chat.fail("DELETE webhooks", None)
    deleted.released.set()
    reply = await chat.slash("code", id=999)
    assert (deleted.hits, reply.ephemeral) == (1, True)
    assert "No code has" in reply.text


async def test_a_bug_gets_an_apology_whose_reference_is_in_the_log(chat, monkeypatch, caplog):
    chat.expects_errors = True
    monkeypatch.setattr("bot.features.problems.stats_reply.stats_reply", lambda _: 1 / 0)
    reply = await chat.slash("stats", problem="595")
    reference = re.fullmatch(r"Sorry, something went wrong\..* `(\w+)`\.", reply.text)[1]
    assert reply.ephemeral
    assert re.search(rf"Reference {reference}: /stats failed.*ZeroDivisionError", caplog.text, re.DOTALL)


async def test_a_message_that_discord_turns_down_is_apologised_for(chat):
    chat.expects_errors = True
    await chat.slash("problems")  # during the first load, the request that fails would be a deferral
    chat.fail("POST interactions", 400, code=200000)
    assert (await chat.slash("top", problem="595")).text.startswith("Sorry")


async def test_one_person_flooding_exports_is_told_to_wait(chat):
    replies = [await chat.slash("export", problem="595") for _ in range(4)]
    assert [bool(reply.files) for reply in replies] == [True, True, True, False]
    assert re.fullmatch(r"You are at the limit of 3 exports in 60 seconds\. Try again in \d+ s\.", replies[-1].text)
    assert (await chat.slash("export", problem="595", by=IDS["bob"])).files


async def test_stepping_through_many_charts_meets_no_limit(world, chat):
    for number in range(12):
        await world.submit(f"p{number}", 30, gpu="NVIDIA")
    for number in range(12):
        assert (await chat.slash("progress", user=f"p{number}", problem="595")).files


async def test_under_chart_overload_every_table_is_sent(world, chat, monkeypatch):
    monkeypatch.setattr(worker, "MOST_WAITING", 3)
    for number in range(20):
        await world.submit(f"p{number}", 30, gpu="NVIDIA")
    await chat.start()
    asking = (chat.slash("progress", user=f"p{n}", problem="595", by=str(n + 1)) for n in range(20))
    replies = await asyncio.gather(*asking)
    assert all(rows(reply) for reply in replies)
    assert all(bool(reply.files) != ("too many are being drawn" in reply.text) for reply in replies)
    assert {bool(reply.files) for reply in replies} == {True, False}


async def test_a_crowd_that_wants_the_same_chart_all_get_it(chat, monkeypatch):
    monkeypatch.setattr(worker, "MOST_WAITING", 2)
    await chat.start()
    replies = await asyncio.gather(*(chat.slash("records", problem="595", by=str(n + 1)) for n in range(40)))
    assert len({reply.files["chart.png"] for reply in replies}) == 1


async def test_waiting_for_the_database_is_bounded(world, chat, monkeypatch):
    monkeypatch.setattr("bot.sources.kernelbot.database.MOST_WAITING", 3)
    await chat.slash("problems")
    async with world.slow_code():
        asking = [asyncio.create_task(chat.slash("code", id=1, by=str(number))) for number in range(1, 9)]
        await until(lambda: sum(task.done() for task in asking) >= 3)
        await asyncio.sleep(0.2)
        connections = await world.sql("SELECT count(*) FROM pg_stat_activity WHERE usename = 'kernelrank_reader'")
    replies = await asyncio.gather(*asking)
    assert connections <= 4
    assert sorted("Too many requests" in reply.text for reply in replies) == [False] * 5 + [True] * 3
