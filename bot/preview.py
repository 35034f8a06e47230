"""The real cogs on a simulated Discord: in a browser (`preview`) or a terminal (`ask`).

This is the only module that knows simcord.
"""

import asyncio
import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from unittest.mock import patch

import discord
import simcord

from bot.app import KernelRank
from bot.command_line import parse_command
from bot.config import Settings
from bot.core.errors import SetupError
from bot.core.model import Origin
from bot.core.text import plain
from bot.dataset.demo_story import VIEWER_ID, VIEWER_NAME
from bot.services.hub import open_services
from bot.terminal import as_terminal_text

_WELCOME = "Type `/` to see the commands. Try `/top 595`, `/progress gau.nernst 595`, `/code 79741` or `/help`."


class _Viewer(simcord.MemberActor):
    """The page sends a command that is typed in one go as a plain message. This runs it, as Discord would."""

    bot: KernelRank

    async def send(self, channel: simcord.ChannelHandle, content: str = "", **options: Any) -> discord.Message:
        if not content.startswith("/"):
            return await super().send(channel, content, **options)
        try:
            return (await self.run(channel, content))[0].message
        except SetupError as error:
            return await self.bot.get_partial_messageable(channel.id).send(plain(str(error), 1000))

    async def run(self, channel: simcord.ChannelHandle, line: str) -> list[simcord.ResponseMessage]:
        name, options = parse_command(line, self.bot.tree)
        try:
            result = await self.slash(channel, name, **options)
        except simcord.SetupError as error:
            raise SetupError(f"Discord would not send that: {error}") from None
        return list(filter(None, (result.response, *result.followups)))


@asynccontextmanager
async def simulation(
    settings: Settings,
) -> AsyncIterator[tuple[simcord.Env, _Viewer, simcord.ChannelHandle]]:
    # The services start outside the simulation, so they keep real time. No announcer runs: it would take
    # the real bot's announcements, if they share a state database.
    async with open_services(replace(settings, shard_count=1, shard_ids=())) as services:
        snapshot = await services.feed.snapshot()
        await services.state.ready()
        bot = KernelRank(services)
        async with simcord.run(bot, settle_timeout=60) as env:
            await bot.tree.sync()
            env.backend.edit_bot_profile("kernelrank")
            # Only on generated data may the viewer be a competitor, since an author sees their running code.
            viewer_id = int(VIEWER_ID) if snapshot.origins == {Origin.DEMO} else env.backend.snowflake()
            with patch.object(env.backend, "snowflake", return_value=viewer_id):
                viewer = env.create_user(VIEWER_NAME)
            guild = env.create_guild("kernelrank preview", owner=viewer)
            channel = guild.create_text_channel("leaderboard")
            guild.add_member(viewer)
            member = _Viewer(env, guild, viewer)
            member.bot = bot
            await env.settle()
            yield env, member, channel


async def preview(settings: Settings, port: int, *, open_browser: bool) -> None:
    async with simulation(settings) as (env, member, channel):
        await env.bot.get_partial_messageable(channel.id).send(_WELCOME)
        # The simulation's own clock stands still, which would make every "in 3 days" wrong.
        now = datetime.now(UTC)
        try:
            async with env.preview(
                channel, viewers=[member], layout="channel", presentation_time=now, port=port or None
            ) as page:
                print(f"The preview is at {page.url}\nType /top 595 there. Ctrl-C stops it.", flush=True)
                if open_browser and sys.stdout.isatty():
                    await asyncio.to_thread(webbrowser.open, page.url)
                await page.wait_closed()
        except (OSError, simcord.SetupError) as error:
            raise SetupError(f"Cannot serve the preview ({error}). Try another --port.") from None


async def ask(settings: Settings, line: str, out: Path) -> None:
    async with simulation(settings) as (_, member, channel):
        for message in await member.run(channel, line):
            print(
                as_terminal_text("\n".join((*(embed.description or "" for embed in message.embeds), message.content)))
            )
            if controls := _controls(message.components):
                print(controls)
            for attachment in message.attachments:
                print(f"Saved {_save(out, attachment.filename, await attachment.read())}")


def _controls(rows: Any) -> str:
    controls = (control for row in rows for control in row["components"] if not control.get("disabled"))
    return " ".join(f"[{control.get('label') or control.get('placeholder')}]" for control in controls)


def _save(folder: Path, name: str, data: bytes) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    except OSError as error:
        raise SetupError(f"Cannot save {name} in {folder}: {error.strerror}. Choose another --out.") from None
    return folder / name
