"""Draws a recap's charts, one at a time, for as long as the page has room for them."""

from dataclasses import replace
from typing import TypeAlias

from bot.core.board import Board
from bot.render.blocks import safe_stem
from bot.render.charts.specs import Chart
from bot.render.reply import File, Reply
from bot.services.visit import Visit

Omissions: TypeAlias = dict[str, list[Board]]  # each sentence on what is left out, and the boards that it is about

_ROOM_FOR_TEXT = 300_000  # bytes of the page that charts may not take


class Pictures:
    """The charts of one recap."""

    def __init__(self, visit: Visit, omissions: Omissions) -> None:
        self._visit = visit
        self._omissions = omissions
        self._room = (visit.caller.upload_limit - _ROOM_FOR_TEXT) * 3 // 4  # base64 makes four bytes of three
        self._count = 0

    async def draw(self, chart: Chart, board: Board) -> File | None:
        """The picture under a name of its own, or None and a note of why."""
        reply = await self._visit.services.charts.attach(Reply([], chart=chart), self._visit.user_id)
        if not reply.files or len(reply.files[0].data) > self._room:
            reason = "to stay within the upload limit" if reply.files else "as it could not be drawn"
            self._omissions.setdefault(f"A chart is left out, {reason}.", []).append(board)
            return None
        self._room -= len(reply.files[0].data)
        self._count += 1
        return replace(reply.files[0], name=f"{self._count}-{safe_stem(chart.title).lower()}.png")
