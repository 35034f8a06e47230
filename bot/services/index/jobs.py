"""Has the worker read files, and tells a file that defeats it from a worker that is out of order."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from functools import partial

from bot.core.errors import Unavailable
from bot.services.index.files import IndexedFile, index_files, text_only_file

_FILES_PER_JOB, _BYTES_PER_JOB = 64, 4_000_000
_JOBS_AT_ONCE = 2  # the worker has at most as many processes for them
_TRIES_ALONE = 2

# Runs a job in the worker process. None: the process could not start, died or hung.
RunJob = Callable[[Callable[[], list[IndexedFile]]], Awaitable[list[IndexedFile] | None]]


def jobs(files: Sequence[bytes]) -> Iterator[Sequence[bytes]]:
    """The files in batches that mostly hold whole climbs, and keep the worker for a few seconds."""
    start = size = 0
    for end, content in enumerate(files, 1):
        size += len(content)
        if size >= _BYTES_PER_JOB or end - start == _FILES_PER_JOB or end == len(files):
            yield files[start:end]
            start, size = end, 0


@asynccontextmanager
async def started_jobs(run_job: RunJob, files: Sequence[bytes]) -> AsyncIterator[list[asyncio.Task[list[IndexedFile]]]]:
    """A task for each batch of these files. Those that are unfinished when the block ends are cancelled."""
    slots = asyncio.Semaphore(_JOBS_AT_ONCE)

    async def in_turn(batch: Sequence[bytes]) -> list[IndexedFile]:
        async with slots:
            return await _do_job(run_job, batch)

    tasks = [asyncio.create_task(in_turn(batch)) for batch in jobs(files)]
    try:
        yield tasks
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _do_job(run_job: RunJob, files: Sequence[bytes]) -> list[IndexedFile]:
    """Indexes one batch. Raises Unavailable if the worker fails whatever it is given."""
    indexed = await run_job(partial(index_files, files))
    if indexed is not None:
        return indexed
    # One file must not stop the index, nor cost the others their tags.
    return [await _alone(run_job, content) for content in files]


async def _alone(run_job: RunJob, content: bytes) -> IndexedFile:
    for _ in range(_TRIES_ALONE):
        indexed = await run_job(partial(index_files, [content]))
        if indexed:
            return indexed[0]
        if await run_job(partial(index_files, [])) is None:
            raise Unavailable("The process that reads code cannot run. Check the limits on memory and processes.")
    return await asyncio.to_thread(text_only_file, content)
