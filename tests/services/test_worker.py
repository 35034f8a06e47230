import asyncio
import os
import signal
import time
from functools import partial

import psutil
import pytest

from bot.core.errors import Busy
from bot.services import worker as module
from bot.services.turns import Turns
from bot.services.worker import Worker, WorkerFailed
from bot.services.worker_main import MOST_MEMORY
from tests.helpers import has_ended, until


@pytest.fixture
async def worker():
    worker = Worker()
    yield worker
    await worker.close()


def start(worker, job, user_id, **options):
    return asyncio.create_task(worker.call(job, user_id=user_id, **options))


async def frozen(worker):
    pid = await worker.call(os.getpid, user_id=1)
    os.kill(pid, signal.SIGSTOP)
    return pid


async def test_a_person_has_a_share_and_others_do_not_wait_for_all_of_it(worker):
    finished = []

    async def ask(user_id, number):
        finished.append((user_id, await worker.call(partial(abs, number), user_id=user_id)))

    asked = [(1, number) for number in range(12)] + [(2, 20), (3, 30)]
    outcomes = await asyncio.gather(*(ask(*each) for each in asked), return_exceptions=True)
    assert [type(outcome) for outcome in outcomes].count(Busy) == 12 - module.MOST_PER_PERSON
    assert finished[:4] == [(1, 0), (2, 20), (3, 30), (1, 1)]


async def test_identical_work_is_done_once_even_if_its_first_caller_leaves(worker):
    first, *others = [start(worker, partial(os.urandom, 16), user_id) for user_id in range(100)]
    await asyncio.sleep(0)
    first.cancel()
    (result,) = set(await asyncio.gather(*others))
    assert await worker.call(partial(os.urandom, 16), user_id=1) != result


async def test_work_that_nobody_waits_for_any_more_is_not_done(worker, tmp_path):
    pid = await frozen(worker)
    first, left = start(worker, os.getpid, 1), start(worker, (tmp_path / "done").touch, 2)
    await asyncio.sleep(0)
    left.cancel()
    os.kill(pid, signal.SIGCONT)
    assert await first == await worker.call(os.getpid, user_id=3) == pid
    assert not (tmp_path / "done").exists()


async def test_a_frozen_process_costs_one_job(worker):
    await frozen(worker)
    first = start(worker, os.getpid, 1, seconds=0.2)
    queued = [start(worker, partial(abs, -number), number) for number in range(2, 12)]
    with pytest.raises(WorkerFailed, match="hung"):
        await first
    assert await asyncio.gather(*queued) == list(range(2, 12))


async def test_the_time_limit_does_not_count_the_wait(worker):
    slow, quick = start(worker, partial(time.sleep, 1.2), 1), start(worker, partial(abs, -1), 2, seconds=1)
    assert await asyncio.gather(slow, quick) == [None, 1]


async def test_input_and_memory_are_limited(worker):
    with pytest.raises(WorkerFailed, match="limit of 16 MB"):
        await worker.call(partial(len, bytes(module.LARGEST_JOB)), user_id=1)
    with pytest.raises(WorkerFailed, match="MemoryError"):
        await worker.call(partial(bytearray, MOST_MEMORY), user_id=1)
    large = [start(worker, partial(len, bytes((13 << 20) + number)), number) for number in range(4)]
    assert [type(each) for each in await asyncio.gather(*large, return_exceptions=True)] == [int, int, int, Busy]


async def test_background_work_never_holds_up_people_or_makes_them_busy(worker):
    background = [start(worker, partial(time.sleep, 600 + number), None) for number in range(module.MOST_WAITING + 1)]
    assert await worker.call(partial(abs, -1), user_id=1) == 1
    assert not any(task.done() for task in background)
    for task in background:
        task.cancel()
    await asyncio.wait(background)


async def test_background_work_yields_to_people_but_is_not_starved(worker, monkeypatch):
    await worker.call(os.getpid)
    for_person = start(worker, partial(time.sleep, 0.3), 1)
    await asyncio.sleep(0)
    await worker.call(os.getpid)
    assert for_person.done()

    monkeypatch.setattr(module, "_LONGEST_YIELD", 0.1)
    endless = start(worker, partial(time.sleep, 600), 1)
    await asyncio.sleep(0)
    assert await worker.call(partial(os.nice, 0)) > os.nice(0)
    endless.cancel()


@pytest.mark.parametrize(("cores", "megabytes", "processes"), [(8, 1000, 2), (1.5, 1000, 1), (2, 512, 1)])
async def test_a_second_background_process_needs_a_core_and_memory(monkeypatch, cores, megabytes, processes):
    monkeypatch.setattr(module, "usable_cores", lambda: cores)
    monkeypatch.setattr(module, "usable_memory", lambda: megabytes << 20)
    worker = Worker()

    async def processes_at_work():
        return len(set(await asyncio.gather(*(worker.call(os.getpid) for _ in range(4)))))

    assert await worker.call(os.getpid) == await worker.call(os.getpid)
    assert await processes_at_work() == processes
    for _ in range(2):
        with pytest.raises(WorkerFailed):
            await worker.call(partial(os._exit, 1))
        assert await processes_at_work() == 1
    await worker.close()


@pytest.mark.parametrize(("limit", "user_id"), [("_BACKGROUND_IDLE_SECONDS", None), ("IDLE_SECONDS", 1)])
async def test_a_process_ends_when_idle_and_comes_back(monkeypatch, limit, user_id):
    monkeypatch.setattr(module, limit, 1)
    worker = Worker()
    process = psutil.Process(await worker.call(os.getpid, user_id=user_id))
    await until(lambda: has_ended(process))
    assert await worker.call(os.getpid, user_id=user_id) != process.pid
    assert await worker.run("builtins:abs", -1) == 1
    await worker.close()


async def test_turns_share_time_not_turns(monkeypatch):
    clock, order, turns = [0.0], [], Turns(newest_first=True)
    monkeypatch.setattr("bot.services.turns.perf_counter", lambda: clock[0])

    async def use(party, cost):
        await turns.take(party[0])
        await asyncio.sleep(0)
        order.append(party)
        clock[0] += cost
        turns.release()

    costly, cheap = [use(f"A{n}", 3.5) for n in range(3)], [use(f"b{n}", 1) for n in range(6)]
    tasks = [asyncio.create_task(each) for each in (*costly, *cheap, use("cancelled", 0))]
    await asyncio.sleep(0)
    tasks[-1].cancel()
    await asyncio.wait(tasks)
    assert order == ["A0", "b5", "b4", "b3", "b2", "A2", "b1", "b0", "A1"]
