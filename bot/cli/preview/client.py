"""The bot as the preview runs it. simcord chooses its users' ids, so here they get the demo's."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import discord

from bot.services.answers import load_feature
from bot.services.container import Services
from cogs.support.client import COGS, KernelRank


@dataclass(frozen=True)
class PreviewCaller:
    """What the cogs know of whoever sent an interaction."""

    id: int
    name: str

    @property
    def display_name(self) -> str:
        return self.name


class PreviewBot(KernelRank):
    """The real bot, which also tells when it has finished a reply."""

    def __init__(self, services: Services, only_command: str = "") -> None:
        """It starts sooner if it is told the `only_command` that it will get."""
        super().__init__(services)
        self._only_command = only_command
        self.callers: dict[int, PreviewCaller] = {}  # by simcord's id
        self.latest: discord.Interaction | None = None
        self.replies_finished = 0

    async def setup_hook(self) -> None:
        # Most commands have a cog and a feature of their own name.
        if self._only_command in COGS:
            load_feature(self._only_command)
            await self.load_cogs(self._only_command)
        if not self.tree.get_command(self._only_command):
            await super().setup_hook()

    def dispatch(self, event_name: str, /, *args: Any, **kwargs: Any) -> None:
        # A listener would be too late: the command's task is ahead of it in the queue.
        if event_name == "interaction":
            self.latest = args[0]
            args[0].user = self.callers[args[0].user.id]
        super().dispatch(event_name, *args, **kwargs)

    @contextmanager
    def replying(self) -> Iterator[None]:
        try:
            with super().replying():
                yield
        finally:
            self.replies_finished += 1

    async def register_commands(self) -> None:
        """With no option required, since `ask` may leave one out. The page applies the client's rule itself."""
        commands = [_not_required(command.to_dict(self.tree)) for command in self.tree.get_commands()]
        await self.http.bulk_upsert_global_commands(self.application_id or 0, commands)


def _not_required(node: dict[str, Any]) -> Any:
    if "options" in node:
        return node | {"options": [_not_required(option) for option in node["options"]]}
    return node | {"required": False}
