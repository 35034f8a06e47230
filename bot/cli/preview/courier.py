"""Delivers the preview's announcements."""

from bot.cli.preview.client import PreviewBot
from cogs.support.courier import DiscordCourier


class PreviewCourier(DiscordCourier):
    """Finds a caller's DMs under the id that simcord gave them."""

    def __init__(self, bot: PreviewBot) -> None:
        super().__init__(bot)
        self._simulated_ids = {caller.id: simulated for simulated, caller in bot.callers.items()}

    async def open_dm(self, user_id: int) -> int:
        return await super().open_dm(self._simulated_ids.get(user_id, user_id))
