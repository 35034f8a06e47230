"""The real cogs on a simulated Discord: for `preview` and `ask`.

Only this module and bot/cli/preview/page.py know simcord.
"""

import asyncio
import logging
import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any
from unittest.mock import patch

import discord
import simcord

from bot.cli.command_line import Invocation, as_client_sends, readings
from bot.cli.preview.page import live_page, options_not_required, set_clock
from bot.config import Settings
from bot.core.errors import SetupError
from bot.core.model import Origin
from bot.core.people import fold
from bot.core.snapshot import Snapshot
from bot.core.text import display_name, plain
from bot.db.local import SETTING
from bot.db.pool import connect
from bot.features.help.examples import first_examples
from bot.features.watch.announcer import Announcer
from bot.features.watch.store import subscriptions
from bot.runtime.logs import Outage
from bot.runtime.loop import Loop, running
from bot.services.container import Services, open_services
from bot.sources.demo.story import VIEWER_ID, VIEWER_NAME
from bot.sources.demo.writer import add_submission
from cogs.support.client import KernelRank
from cogs.support.courier import DiscordCourier

log = logging.getLogger(__name__)

# Not the host's: its bot would try to deliver these subscriptions, and the preview would take its announcements.
_STATE_DATABASE = "preview"
# In polls of the mirror, which are 3 s apart by default.
_BETWEEN_SUBMISSIONS = 7
_SUBMISSIONS_AT_ONCE = 3  # since many change no followed place


class _Viewer(simcord.MemberActor):
    """The page sends a command that is typed in one go as a plain message. This runs it, as Discord would."""

    bot: KernelRank
    _was_refused = False

    async def send(self, channel: simcord.ChannelHandle, content: str = "", **options: Any) -> discord.Message:
        if not content.startswith("/"):
            return await super().send(channel, content, **options)
        try:
            replies = await self._invoke(channel, as_client_sends(content, self.bot.tree))
            return replies[0].message
        except SetupError as error:
            return await self.bot.get_partial_messageable(channel.id).send(plain(str(error), 1000))

    async def run(self, channel: simcord.ChannelHandle, line: str) -> list[simcord.ResponseMessage]:
        """For `ask`: the reply to the first reading of the line that the bot does not refuse, or else to the last."""
        with options_not_required():
            for invocation in readings(line, self.bot.tree, self._is_name):
                messages = await self._invoke(channel, invocation)
                if not self._was_refused:
                    break
        return messages

    async def on_app_command_completion(self, interaction: discord.Interaction, _command: object) -> None:
        self._was_refused = interaction.extras.get("outcome") == "refused"

    async def _invoke(self, channel: simcord.ChannelHandle, invocation: Invocation) -> list[simcord.ResponseMessage]:
        name, options = invocation
        try:
            result = await self.slash(channel, name, **options)
        except simcord.SetupError as error:
            raise SetupError(f"Discord would not send that: {error}") from None
        return list(filter(None, (result.response, *result.followups)))

    def _is_name(self, text: str) -> bool:
        people = (self.bot.services.feed.current or Snapshot()).people
        return any(fold(display_name(person)) == fold(text) for person in people.suggest(text, 1))


@asynccontextmanager
async def simulation(
    settings: Settings,
) -> AsyncIterator[tuple[simcord.Env, _Viewer, simcord.ChannelHandle]]:
    """Starts the bot in a server of one channel, and gives that world, its member and the channel."""
    # The services start outside the simulation, so they keep real time.
    settings = replace(settings, shard_count=1, shard_ids=())
    async with open_services(settings, state_database=_STATE_DATABASE) as services:
        await services.feed.ready()
        snapshot = await services.feed.snapshot()
        await services.state.ready()
        bot = KernelRank(services)
        async with simcord.run(bot, settle_timeout=60) as env:
            env.backend.edit_bot_profile("kernelrank")
            # Made first, while the clock stands still, so that they have the ids that earlier runs stored.
            stranger_id = env.backend.snowflake()
            # Only on generated data may the viewer be a competitor, since an author sees their running code.
            viewer_id = int(VIEWER_ID) if snapshot.origins == {Origin.DEMO} else stranger_id
            with patch.object(env.backend, "snowflake", return_value=viewer_id):
                viewer = env.create_user(VIEWER_NAME)
            guild = env.create_guild("kernelrank preview", owner=viewer)
            channel = guild.create_text_channel("leaderboard")
            guild.add_member(viewer)
            member = _Viewer(env, guild, viewer)
            member.bot = bot
            bot.add_listener(member.on_app_command_completion)
            await bot.tree.sync()
            await env.settle()
            set_clock(env)
            yield env, member, channel


@asynccontextmanager
async def showing(
    env: simcord.Env, member: _Viewer, channel: simcord.ChannelHandle, port: int = 0
) -> AsyncIterator[simcord.Preview]:
    """Opens the page, with its welcome and announcements."""
    bot, services = member.bot, member.bot.services
    await bot.get_partial_messageable(channel.id).send(_welcome(services))
    async with (
        live_page(env, member, channel, port) as page,
        running(Announcer(services, DiscordCourier(bot)).run()),
        running(_compete(services, member.guild.id, member.id)),
    ):
        yield page


async def preview(settings: Settings, port: int, *, open_browser: bool) -> None:
    """Serves the page until it is closed."""
    async with simulation(settings) as (env, member, channel), showing(env, member, channel, port) as page:
        example = _examples(member.bot.services)[0]
        print(f"The preview is at {page.url}\nType {example} there. Ctrl-C stops it.", flush=True)
        if open_browser and sys.stdout.isatty():
            await asyncio.to_thread(webbrowser.open, page.url)
        await page.wait_closed()


def _examples(services: Services) -> list[str]:
    return first_examples(services.feed.current or Snapshot(), services.feed.now(), services.feed.code_may_be_open)


def _welcome(services: Services) -> str:
    examples = ", ".join(f"`{example}`" for example in _examples(services))
    welcome = f"Type `/` to see the commands. Try {examples} or `/help`."
    if _is_own_demo(services):
        welcome += (
            "\nThe demo's running competition moves while it is followed: see `/watch add all` and `/watch list`."
        )
    return welcome


def _is_own_demo(services: Services) -> bool:
    snapshot = services.feed.current
    return not services.settings.database_url and snapshot is not None and snapshot.origins == {Origin.DEMO}


async def _compete(services: Services, *owner_ids: int) -> None:
    """Adds generated submissions to the demo, but only while it is followed, so that it otherwise stays as written."""
    poll = services.settings.poll_seconds

    async def submit() -> None:
        store = services.state.store
        if not (store and _is_own_demo(services) and any([await subscriptions(store, id_) for id_ in owner_ids])):
            return
        async with connect(services.feed.source.url, SETTING) as connection:
            has_submitted = all([await add_submission(connection) for _ in range(_SUBMISSIONS_AT_ONCE)])
        if has_submitted:
            await asyncio.sleep(poll * _BETWEEN_SUBMISSIONS)

    await Loop(submit, Outage(log, "The demo stands still. %s"), pause=poll / 3).run()
