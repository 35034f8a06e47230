"""Timing, memory and processor readings, and the table that they are reported in."""

import asyncio
import statistics
import time
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace

import psutil
from tabulate import tabulate

BROKEN = "BROKEN"


class Report:
    """A target is an aim, which is met or missed. One that the README promises is kept or broken."""

    def __init__(self):
        self.rows = []

    def add(self, measure, result, target="", met=None):
        self._add(measure, result, target, {None: "", True: "met", False: "missed"}[met])

    def promise(self, measure, result, target, kept):
        self._add(measure, result, target, "kept" if kept else BROKEN)

    def speed(self, measure, seconds, baseline, factor=None, *, is_promised=False):
        median = statistics.median(seconds)
        result = f"{median * 1000:.1f} ms, {baseline / median:.{0 if baseline > 20 * median else 1}f}× faster"
        if factor is None:
            self.add(measure, result)
        else:
            record = self.promise if is_promised else self.add
            record(measure, result, f"{factor}×", baseline / median >= factor)

    @property
    def passed(self):
        return all(row[3] != BROKEN for row in self.rows)

    def _add(self, *row):
        self.rows.append(row)
        print(*row, sep=" | ", flush=True)

    def __str__(self):
        return tabulate(self.rows, ("Measure", "Result", "Target", ""), tablefmt="github", disable_numparse=True)


async def timed(work):
    started = time.perf_counter()
    await work
    return time.perf_counter() - started


def resident_megabytes(pid):
    """Of a process and its children."""
    return _megabytes(pid, lambda process: process.memory_info().rss)


def proportional_megabytes(pid):
    """The same, with a page that several processes share divided among them (PSS). Only Linux tells that."""
    return _megabytes(pid, lambda process: getattr(sizes := process.memory_full_info(), "pss", sizes.rss))


def _megabytes(pid, size_of):
    total, parent = 0, psutil.Process(pid)
    for process in (parent, *parent.children(recursive=True)):
        with suppress(psutil.Error):
            total += size_of(process)
    return total / 1e6


@asynccontextmanager
async def peak_of(reading, interval=0.1):
    peak = SimpleNamespace(value=0)

    async def sample():
        while True:
            with suppress(psutil.Error):
                value = reading()
                peak.value = max(peak.value, await value if asyncio.iscoroutine(value) else value)
            await asyncio.sleep(interval)

    task = asyncio.create_task(sample())
    try:
        yield peak
    finally:
        task.cancel()
        await asyncio.wait([task])


class BackendTime:
    """Processor seconds of the server processes that work for the bot, as the kernel counts them."""

    def __init__(self, connection):
        self._connection, self._first, self._last = connection, None, {}

    async def sample(self):
        """Returns how many connections the bot has."""
        rows = await self._connection.fetch("SELECT pid FROM pg_stat_activity WHERE usename = 'kernelrank_reader'")
        for (pid,) in rows:
            with suppress(psutil.Error):
                self._last[pid] = sum(psutil.Process(pid).cpu_times()[:2])
        if self._first is None:
            self._first = dict(self._last)
        return len(rows)

    @property
    def seconds(self):
        return sum(self._last.values()) - sum(self._first.values())
