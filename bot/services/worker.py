"""Child processes for CPU-heavy jobs, so that no chart or diff holds up the event loop.

Not a ProcessPoolExecutor: these can be killed when a job hangs, exit when their parent is killed, and
need no resource-tracker process beside them.
"""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Any, TypeVar, cast

from bot.config import NAMES
from bot.core.errors import Busy
from bot.runtime.machine import usable_cores, usable_memory
from bot.services.turns import Turns
from bot.services.worker_main import HEADER, call_by_name

T = TypeVar("T")

JOB_SECONDS = 20
LARGEST_JOB = 16 << 20
# People's jobs that are waiting or running.
MOST_WAITING = 64
MOST_PER_PERSON = 6
MOST_BYTES = 48 << 20
LONGEST_WAIT = 60
# Background work holds off while people wait, but not for ever. It then runs at a low priority, and so more slowly.
_LONGEST_YIELD = 5
_BACKGROUND_SLOWNESS = 10
_MEMORY_FOR_A_SECOND = 768 << 20  # background process, which also needs a second core
# A process that has had no job for this long ends, and gives back its memory.
IDLE_SECONDS = 60
_BACKGROUND_IDLE_SECONDS = 10
_ENDING_MARGIN = 5  # seconds


class WorkerFailed(Exception):
    """A job was too large, raised an exception, hung or lost its process. The message is for the log."""


@dataclass
class _Job:
    owner: int
    outcome: asyncio.Task[Any]
    callers: int = 0


class Worker:
    """One process for people, who take turns, and one or two for background work. Each ends when it is idle."""

    def __init__(self) -> None:
        self._for_people = _Child(niceness=5, idle_seconds=IDLE_SECONDS)
        self._for_background = _Background()
        self._turns = Turns()
        self._jobs: dict[bytes, _Job] = {}

    async def run(self, function: str, *args: object, seconds: float = JOB_SECONDS) -> Any:
        """Calls `module:function` in the background. Kept for the first release: the bot uses `call`."""
        return await self.call(partial(call_by_name, function, *args), seconds=seconds)

    async def call(
        self, job: Callable[[], T], *, user_id: int | None = None, seconds: float = JOB_SECONDS, is_secret: bool = False
    ) -> T:
        """Runs `job` in a child process, and returns its result. Raises Busy or WorkerFailed.

        `job` must pickle. Callers of the same job at the same time share one result, so none may
        change it.

        With no `user_id`, nobody is waiting for it, and it is never Busy. `seconds` does not count
        the wait. A job that `is_secret` is shared with nobody else, who could tell from that what
        it holds.
        """
        pickled = pickle.dumps(job)
        if is_secret:
            pickled += str(user_id).encode()  # pickle ignores what follows its end
        if len(pickled) > LARGEST_JOB:
            raise WorkerFailed(f"the job is over the limit of {LARGEST_JOB >> 20} MB")
        if user_id is None:
            return cast(T, await self._in_background(pickled, seconds))
        shared = self._jobs.get(pickled) or self._admit(pickled, user_id, seconds)
        shared.callers += 1
        try:
            return cast(T, await asyncio.shield(shared.outcome))
        finally:
            shared.callers -= 1

    async def close(self) -> None:
        """Cancels people's jobs, and ends every process."""
        outcomes = [job.outcome for job in self._jobs.values()]
        for outcome in outcomes:
            outcome.cancel()
        await asyncio.gather(*outcomes, return_exceptions=True)
        await self._for_people.close()
        await self._for_background.close()

    def _admit(self, pickled: bytes, user_id: int, seconds: float) -> _Job:
        if (
            len(self._jobs) >= MOST_WAITING
            or sum(job.owner == user_id for job in self._jobs.values()) >= MOST_PER_PERSON
            or sum(map(len, self._jobs), len(pickled)) > MOST_BYTES
        ):
            raise Busy
        job = _Job(user_id, asyncio.create_task(self._in_turn(pickled, user_id, seconds)))
        self._jobs[pickled] = job
        # Reads the failure, which asyncio would log if every caller has left.
        job.outcome.add_done_callback(lambda outcome: outcome.cancelled() or outcome.exception())
        return job

    async def _in_turn(self, pickled: bytes, user_id: int, seconds: float) -> Any:
        try:
            async with asyncio.timeout(LONGEST_WAIT):
                await self._turns.take(user_id)
            try:
                if not self._jobs[pickled].callers:
                    return None  # all who asked for it have left
                return await self._for_people.do(pickled, seconds)
            finally:
                self._turns.release()
        except TimeoutError:
            raise Busy from None
        finally:
            del self._jobs[pickled]

    async def _in_background(self, pickled: bytes, seconds: float) -> Any:
        async with self._for_background.free_child() as child:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_YIELD):
                    while self._jobs:
                        await asyncio.wait([job.outcome for job in self._jobs.values()])
            return await child.do(pickled, seconds * _BACKGROUND_SLOWNESS)


class _Background:
    """The processes of low priority. The second starts only when two jobs are waiting at once."""

    def __init__(self) -> None:
        has_room = usable_cores() >= 2 and usable_memory() >= _MEMORY_FOR_A_SECOND
        self._children = [_Child(15, _BACKGROUND_IDLE_SECONDS) for _ in range(2 if has_room else 1)]
        self._free: asyncio.LifoQueue[_Child] = asyncio.LifoQueue()
        for child in self._children:
            self._free.put_nowait(child)

    @asynccontextmanager
    async def free_child(self) -> AsyncIterator["_Child"]:
        """Waits for one. A failure may mean that there is no room for two after all, so one is then given up."""
        child = await self._free.get()
        try:
            yield child
        except WorkerFailed:
            if len(self._children) > 1:
                self._children.remove(child)
                await child.close()
            raise
        finally:
            if child in self._children:
                self._free.put_nowait(child)

    async def close(self) -> None:
        for child in list(self._children):
            await child.close()


class _Child:
    """A process that starts when it is needed, and does one job at a time."""

    def __init__(self, niceness: int, idle_seconds: int) -> None:
        self._niceness = niceness
        self._idle_seconds = idle_seconds
        self._process: Process | None = None
        self._last_used = monotonic()

    async def do(self, job: bytes, seconds: float) -> Any:
        # It ends by itself when idle, and must not do so with a job on its way.
        idle_for = monotonic() - self._last_used
        if idle_for > max(self._idle_seconds / 2, self._idle_seconds - _ENDING_MARGIN):
            await self.close()
        try:
            async with asyncio.timeout(seconds):
                succeeded, result = await self._exchange(job)
        except (OSError, EOFError) as error:
            raise WorkerFailed(f"the worker died or hung ({type(error).__name__})") from None
        self._last_used = monotonic()
        if not succeeded:
            raise WorkerFailed(result)
        return result

    async def close(self) -> None:
        process = self._process
        if process:
            self._process = None
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    async def _exchange(self, job: bytes) -> Any:
        try:
            if self._process is None or self._process.returncode is not None:
                self._process = await self._start()
            jobs, results = self._process.stdin, self._process.stdout
            assert jobs is not None
            assert results is not None
            jobs.write(len(job).to_bytes(HEADER) + job)
            await jobs.drain()
            size = int.from_bytes(await results.readexactly(HEADER))
            return pickle.loads(await results.readexactly(size))
        except BaseException:
            # Its answer, if one came, would be taken for the next job's.
            await self.close()
            raise

    async def _start(self) -> Process:
        environment = {name: value for name, value in os.environ.items() if name not in NAMES}
        program = (sys.executable, "-P", "-m", "bot.services.worker_main")
        return await asyncio.create_subprocess_exec(
            *program,
            str(self._niceness),
            str(self._idle_seconds),
            stdin=PIPE,
            stdout=PIPE,
            env=environment | {"MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1"},
            # Ctrl-C is for the bot, which lets replies finish first. In a session of its own, Linux would
            # schedule the child as the bot's equal, whatever its niceness.
            process_group=0,
        )
