"""The worker process: does the jobs on standard input until that closes."""

import gc
import logging
import os
import pickle
import resource
import signal
import sys
import traceback
from contextlib import suppress
from pkgutil import resolve_name
from time import process_time

from bot.runtime.memory import trim

HEADER = 4  # bytes of length before each pickle
MOST_MEMORY = 400 << 20
_LARGE_JOB_SECONDS = 0.1  # after a smaller one, the memory would be needed again at once


def call_by_name(function: str, *args: object) -> object:
    return resolve_name(function)(*args)


def main(niceness: int = 5, idle_seconds: int = 0) -> None:
    """Does jobs until its input closes or, with `idle_seconds`, none has come for that long."""
    os.nice(niceness)
    with suppress(ValueError, OSError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    # A service manager signals the whole group. The bot still needs this process for replies in flight.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # the bot was killed mid-job: end without a word
    logging.disable(logging.WARNING)
    jobs, results = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    modules = 0
    while size := int.from_bytes(jobs.read(HEADER)):
        signal.alarm(0)
        started = process_time()
        try:
            # The job gets no name, which would keep its memory until the next one.
            result = pickle.dumps((True, pickle.loads(jobs.read(size))()))
        except Exception:
            result = pickle.dumps((False, traceback.format_exc()))
        results.write(len(result).to_bytes(HEADER) + result)
        results.flush()
        # A figure is a web of cycles around megabytes of pixels. Freezing whatever a job has imported
        # keeps these collections short.
        gc.collect()
        if process_time() - started > _LARGE_JOB_SECONDS:
            trim()
        if len(sys.modules) > modules:
            modules = len(sys.modules)
            gc.freeze()
        signal.alarm(idle_seconds)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
