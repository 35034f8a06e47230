"""simcord's page is made for tests, in which time stands still and only the viewer acts. This makes it a live chat.

It reaches into simcord, which is pinned. tests/cli/test_preview.py fails if a new version moves what it uses.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from datetime import UTC, datetime
from typing import Any
from unittest.mock import patch

import simcord
from aiohttp import web
from discord import app_commands
from simcord import interactions
from simcord.preview._server import PreviewServer

from bot.cli.command_line import required_options
from bot.core.errors import SetupError
from bot.runtime.loop import running

_TICK_SECONDS = 0.25
_DM_NOTE = "-# ✉ A DM to you, shown here since the preview has one channel\n"
# The page's first Enter only picks a command from its list, even one that is typed out and needs nothing more.
_SEND_ON_ENTER = """
document.addEventListener("keydown", (event) => {
  const box = event.target;
  if (event.key !== "Enter" || event.shiftKey || box.id !== "channel-composer-input") return;
  if (!%s.includes(box.value.trim().toLowerCase())) return;
  event.preventDefault();
  event.stopPropagation();
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
  box.form.requestSubmit();
}, true);
"""
# And it stays where it was when a reply arrives. This follows, unless the viewer has scrolled since their last action.
_FOLLOW_REPLIES = """
{
  const jump = document.getElementById("new-messages");
  let isFollowing = true;
  for (const kind of ["wheel", "touchmove", "submit", "click"]) {
    document.addEventListener(kind, () => { isFollowing = kind === "submit" || kind === "click"; }, true);
  }
  const follow = () => isFollowing && !jump.hidden && setTimeout(() => jump.click(), 100);
  new MutationObserver(follow).observe(jump, { attributeFilter: ["hidden"] });
}
"""


def set_clock(env: simcord.Env) -> None:
    """To the real time, by which messages are dated."""
    env.backend.clock.advance(max((datetime.now(UTC) - env.now()).total_seconds(), 0))


@contextmanager
def options_not_required() -> Iterator[None]:
    """Lets a command go without a required option, as from a client that holds an older registration."""
    build = interactions.build_options

    def lenient(actor: Any, name: str, command: Any, *given: Any, **place: Any) -> Any:
        options = [option | {"required": False} for option in command.get("options") or ()]
        return build(actor, name, command | {"options": options}, *given, **place)

    with patch.object(interactions, "build_options", lenient):
        yield


@asynccontextmanager
async def live_page(
    env: simcord.Env, viewer: simcord.MemberActor, channel: simcord.ChannelHandle, port: int
) -> AsyncIterator[simcord.Preview]:
    async with AsyncExitStack() as stack:
        stack.enter_context(patch("simcord.env._callback_is_parked", _is_timer_for_later))
        stack.enter_context(patch.object(PreviewServer, "_static", _with_scripts(env.bot)))
        try:
            page = await stack.enter_async_context(
                env.preview(channel, viewers=[viewer], layout="channel", port=port or None)
            )
        except (OSError, simcord.SetupError) as error:
            raise SetupError(f"Cannot serve the preview ({error}). Try another --port.") from None
        await stack.enter_async_context(running(_keep_up(env, page, channel)))
        yield page


def _is_timer_for_later(state: Any, callback: Any, _deadline: float) -> bool:
    """simcord holds a reply back for any timer that is due within a minute, such as a connection's idle limit."""
    return bool(callback.when is not None and callback.when > state.virtual_time)


def _with_scripts(bot: Any) -> Any:
    serve = PreviewServer._static
    commands = (each for each in bot.tree.walk_commands() if isinstance(each, app_commands.Command))
    complete = [f"/{each.qualified_name}" for each in commands if not required_options(each, bot.tree)]

    async def static(server: PreviewServer, request: web.Request) -> web.Response:
        response: web.Response = await serve(server, request)
        if request.path.endswith("/app.js"):
            response.text = f"{response.text}{_SEND_ON_ENTER % json.dumps(complete)}{_FOLLOW_REPLIES}"
        return response

    return static


async def _keep_up(env: simcord.Env, page: simcord.Preview, channel: simcord.ChannelHandle) -> None:
    """Moves the clock, and shows messages that no action of the viewer's brought."""
    arrived: list[Mapping[str, Any]] = []
    env.backend.subscribers.append(lambda event, data: arrived.append(data) if event == "MESSAGE_CREATE" else None)
    while True:
        await asyncio.sleep(_TICK_SECONDS)
        # simcord allows one operation at a time, and a jump of the clock during one would expire its interaction.
        if env._operation_task is not None:
            continue
        set_clock(env)
        news = [data for data in arrived if "interaction_metadata" not in data and data["author"].get("bot")]
        arrived.clear()
        if dms := [data["content"] for data in news if int(data["channel_id"]) != channel.id]:
            for text in dms:
                await env.bot.get_partial_messageable(channel.id).send(_DM_NOTE + text)  # shown at the next tick
        elif news:
            await page.refresh()
