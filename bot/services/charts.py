"""Gets a reply's chart drawn, or says why it comes without."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace
from hashlib import blake2b

from cachetools import LRUCache

from bot.core.errors import Busy
from bot.core.text import clip
from bot.render.charts.specs import Chart, Series, Timeline
from bot.render.reply import File, Reply
from bot.runtime.logs import Outage
from bot.runtime.loop import Loop
from bot.services.worker import IDLE_SECONDS, Worker, WorkerFailed

log = logging.getLogger(__name__)

_CACHE_BYTES = 4 << 20
_ALT_TEXT_LIMIT = 1024
_THE_BOT = 0  # as a user id, which picks the process that draws for people
_SAMPLE = Timeline("-", "", "-", (Series("-", "-", ((1e9, 1.0),)),), (), (), None)


class Charts:
    """Draws charts in the worker, and keeps the latest pictures."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._drawn: LRUCache[bytes, bytes] = LRUCache(_CACHE_BYTES, getsizeof=len)
        self.are_expected = asyncio.Event()  # someone is typing a command

    async def keep_warm(self) -> None:
        """Brings back the worker, which ends when it is idle, whenever charts are expected."""
        outage = Outage(log, "The worker is not being warmed up. %s")
        await Loop(self.warm_up, outage, pause=IDLE_SECONDS / 2, trigger=self.are_expected).run()

    async def warm_up(self) -> None:
        """Loads matplotlib and its fonts before anyone is waiting. The first time ever, that takes a while."""
        with suppress(Busy, WorkerFailed):
            await self._worker.call(_SAMPLE.draw, user_id=_THE_BOT, seconds=120)

    async def attach(self, reply: Reply, user_id: int) -> Reply:
        """The reply with its chart as the first file, or with a label on why it has none."""
        if reply.chart is None:
            return reply
        try:
            picture = await self._draw(reply.chart, user_id)
        except Busy:
            return reply.labelled("No chart this time: too many are being drawn. Try again in a moment.")
        except WorkerFailed as error:
            log.warning("A chart could not be drawn: %s", error)
            return reply.labelled("No chart this time: it could not be drawn. Try again in a moment.")
        file = File("chart.png", picture, clip(reply.chart.alt, _ALT_TEXT_LIMIT))
        return replace(reply, files=(file, *reply.files))

    async def _draw(self, chart: Chart, user_id: int) -> bytes:
        key = blake2b(repr(chart).encode()).digest()
        picture = self._drawn.get(key)
        if picture is None:
            picture = await self._worker.call(chart.draw, user_id=user_id)
            self._drawn[key] = picture
        return picture
