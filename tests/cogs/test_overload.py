"""What a crowd, or a long wait, must not do to a reply or to the databases."""

import asyncio
import os
import signal
from contextlib import asynccontextmanager
from functools import partial

import pytest

from bot.runtime.logs import is_noise
from bot.services import admission, charts, code_gate, worker
from cogs.support import options
from tests.helpers import rows, until
from tests.world import FUTURE, IDS, shapes


def kernel(number):
    return f"import torch\n\ndef custom_kernel(data):\n    return torch.mv(*data) * {number}\n".encode()


@pytest.fixture(autouse=True)
async def results(world):
    await world.problem(benchmarks=[{"k": 1}])
    for micros in (20, 10):
        await world.submit("ada", micros, code=kernel(micros), result=shapes(("k: 1", micros, 0)))


@asynccontextmanager
async def frozen_worker(chat):
    await chat.slash("records", problem="595")
    workers = chat.client.services.worker
    pid = await workers.call(os.getpid, user_id=1)
    await until(lambda: not workers._jobs)
    os.kill(pid, signal.SIGSTOP)
    try:
        yield workers
    finally:
        os.kill(pid, signal.SIGCONT)


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("code", {"id": 1}),
        ("explain", {"id": 1}),
        ("compare", {"first": 1, "second": 2}),
        ("techniques", {"problem": 595}),
    ],
)
@pytest.mark.parametrize("is_shut_meanwhile", [False, True])
async def test_code_that_is_shut_while_a_reply_waits_is_not_sent(
    world, chat, monkeypatch, name, given, is_shut_meanwhile
):
    monkeypatch.setattr(code_gate, "_RULING_SECONDS", 0)
    chat.settings["index_code"] = True
    async with frozen_worker(chat) as workers:
        asking = asyncio.create_task(chat.slash(name, **given))
        await until(lambda: workers._jobs)
        if is_shut_meanwhile:
            await world.move_deadline(595, FUTURE)
    reply = await asking
    assert (reply.text.startswith("That code was shut"), reply.ephemeral) == (is_shut_meanwhile, is_shut_meanwhile)
    assert not (is_shut_meanwhile and reply.files)


async def test_nothing_shows_that_a_rival_has_opened_the_same_running_file(world, chat, monkeypatch):
    await world.problem(596, "running", FUTURE)
    adas, bobs = [await world.submit(who, 5, 596, code="same = 1\n") for who in ("ada", "bob")]
    ask_as_bob = partial(chat.slash, "explain", id=bobs, private=True, by=IDS["bob"])
    async with frozen_worker(chat) as workers:
        asking = asyncio.create_task(chat.slash("explain", id=adas, private=True))
        await until(lambda: workers._jobs)
        # With no share of the worker, only someone else's work could answer him.
        monkeypatch.setattr(worker, "MOST_PER_PERSON", 0)
        assert "Too many requests" in (await ask_as_bob()).text
    assert "Too many requests" not in (await asking).text
    assert "Too many requests" in (await ask_as_bob()).text


async def test_a_file_too_large_for_the_worker_is_told_the_limit(world, chat):
    large = await world.submit("bob", 5, code=b"#" * (worker.LARGEST_JOB + 1))
    assert "over 1 MB" in (await chat.slash("explain", id=large)).text


@pytest.mark.parametrize(
    ("name", "given"), [("submission", {"id": 1}), ("compare", {"first": 1, "second": 2}), ("search", {})]
)
async def test_overload_is_not_called_an_outage(chat, monkeypatch, name, given):
    chat.settings["index_code"] = True
    await chat.slash("search")
    services = chat.client.services
    # Every line for a connection is full.
    for pool in (services.feed.source._for_commands, services.index._reader._pool):
        monkeypatch.setattr(pool, "_most_waiting", 0)
    text = (await chat.slash(name, **given)).text
    assert ("Too many" in text, "not answering" in text) == (True, False)


async def test_a_crowd_for_one_file_all_get_it(world, chat):
    await chat.slash("code", id=1)
    pool = chat.client.services.feed.source._for_commands
    async with pool._free, pool._free:
        crowd = [asyncio.create_task(chat.slash("code", id=1, by=str(n + 1))) for n in range(70)]
        await until(lambda: pool._waiting + sum(task.done() for task in crowd) == len(crowd))
    assert [list(reply.files.values()) for reply in await asyncio.gather(*crowd)] == [[kernel(20)]] * len(crowd)


async def test_costly_suggestions_wait_their_turn_but_not_for_long(chat, monkeypatch):
    monkeypatch.setattr(admission, "CHEAP_SECONDS", 0)
    monkeypatch.setattr(options, "_LONGEST_WAIT", 0.05)
    assert await chat.suggest("submission", "id", id="ada")
    turns = chat.client.services.admission._turns
    await turns.take("a slow reply")
    assert await chat.autocomplete("submission", "id", id="ada") == []
    turns.release()


async def test_typing_a_command_warms_the_worker_up(chat, monkeypatch):
    warm_ups = []

    async def warm_up(_charts):
        warm_ups.append(1)

    monkeypatch.setattr(charts.Charts, "warm_up", warm_up)
    monkeypatch.setattr(charts, "IDLE_SECONDS", 0)
    await chat.slash("problems")
    await until(lambda: warm_ups)
    await chat.slash("top", problem="595")
    assert len(warm_ups) == 1
    await chat.autocomplete("progress", "user", user="a")
    await until(lambda: len(warm_ups) == 2)


async def test_a_suggestion_that_comes_too_late_is_no_error(chat, caplog):
    await chat.slash("problems")
    chat.fail("POST interactions", 404, code=10062)
    await chat.autocomplete("top", "problem", problem="")
    await until(lambda: "in autocomplete" in caplog.text)
    assert [is_noise(record) for record in caplog.records if record.exc_info] == [True]


def test_interactions_that_have_died_do_not_keep_the_bot_swamped(monkeypatch):
    gate, clock = admission.Admission(), [0.0]
    monkeypatch.setattr(admission, "monotonic", lambda: clock[0])
    for number in range(admission.MOST_UNACKNOWLEDGED):
        gate.arrived(number)
    clock[0] = 2.9
    assert gate.is_swamped
    clock[0] = 3.1
    assert not gate.is_swamped


async def test_a_groups_top_does_not_make_everyones_costly(chat):
    await chat.slash("group join")
    assert rows(await chat.slash("top", problem="595", group=True))
    assert "/top" not in chat.client.services.admission._costs
    await chat.slash("top", problem="595")
    assert "/top" in chat.client.services.admission._costs
