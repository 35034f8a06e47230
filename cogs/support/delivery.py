"""Turns a Reply into Discord's requests."""

import io
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, cast

import aiohttp
import discord
from cachetools import LRUCache
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_random_exponential

from bot.render.plain import unboxed, without_files
from bot.render.reply import BUTTON_LIMIT, MOST_OPTIONS, Button, Controls, Menu, Option, Reply, label
from cogs.support.visit import Interaction

# A control's custom_id is `<verb><slot>|<request>`. The slot only keeps ids within a message distinct.
# A menu carries its requests as the values of its options.
OPEN, SHOW = "open", "show"
DROPPED = (aiohttp.ClientError, OSError)
QUICK_UPLOAD = 32_000  # bytes, which take a quarter of a second at 1 Mbit/s
_MOST_REMEMBERED = 1024
_COLOUR = 0x56B4E9
_ALREADY_ACKNOWLEDGED = 40060
# By the id of their controls, which are kept too, so that no others can get that id.
_views: LRUCache[int, tuple[Controls, discord.ui.View | None]] = LRUCache(64)


def read_control(interaction: Interaction) -> tuple[str, str]:
    """The verb and slot of the control that was used, and the encoded request that it carries."""
    data = cast(dict[str, Any], interaction.data)
    verb, _, encoded = data["custom_id"].partition("|")
    chosen = data.get("values")
    return verb, chosen[0] if chosen else encoded


class Delivery:
    """Sends the answer to one interaction, by whichever request its state still allows."""

    def __init__(self, interaction: Interaction, *, private: bool, in_place: bool) -> None:
        self.interaction = interaction
        self._private = private
        self._in_place = in_place
        self._acknowledged = False
        self._has_placeholder = False

    def permitted(self, reply: Reply) -> Reply:
        """The reply without attachments, where Discord would refuse the whole message for them."""
        if self._lacks("attach_files"):
            return without_files(reply, "the bot needs the Attach Files permission here. Ask it in a DM instead.")
        return reply

    async def defer(self) -> None:
        """Tells Discord that the answer will take longer than its three seconds."""
        if not self._acknowledged:
            response = self.interaction.response
            await self._acknowledge(lambda: response.defer(ephemeral=self._private, thinking=not self._in_place))
            self._has_placeholder = not self._in_place

    async def send(self, reply: Reply) -> None:
        """Sends a reply: as plain messages where embeds are not allowed, and bare if an upload fails."""
        first, *rest = unboxed(reply) if reply.boxed and self._lacks("embed_links") else [reply]
        try:
            await self._send(first)
        except (*DROPPED, discord.DiscordServerError):
            if not first.files:
                raise
            await self._send(without_files(first, "it could not be uploaded. Try again in a moment."))
        for each in rest:
            await self._follow_up(each.text, private=self._private)

    async def send_privately(self, reply: Reply) -> None:
        """Sends a mistake or an apology to the one who asked.

        Never use it for anything secret, since it leans on the order of two requests.
        """
        if not self._acknowledged:
            await self._acknowledge(lambda: self.interaction.response.send_message(reply.text, ephemeral=True))
        elif self._has_placeholder and self._private:
            await _persist(lambda: self.interaction.edit_original_response(content=reply.text))
        else:
            # A follow-up would fill a public placeholder, and so be public.
            if self._has_placeholder:
                with suppress(discord.NotFound):  # an earlier try did arrive
                    await _persist(self.interaction.delete_original_response)
                self._has_placeholder = False
            await self._follow_up(reply.text, private=True)

    async def _send(self, reply: Reply) -> None:
        if not self._acknowledged and not reply.files:
            await self._acknowledge(lambda: self._respond_with(reply))
            return
        # A large upload, or a second try at any, could use up the three seconds allowed for the first response.
        if not self._acknowledged and sum(len(file.data) for file in reply.files) <= QUICK_UPLOAD:
            with suppress(*DROPPED):
                await self._acknowledge(lambda: self._respond_with(reply), tries_again=False)
                return
        await self.defer()
        await _persist(lambda: self.interaction.edit_original_response(**_parts(reply), attachments=_files(reply)))
        self._has_placeholder = False

    async def _respond_with(self, reply: Reply) -> None:
        response = self.interaction.response
        if self._in_place:
            await response.edit_message(**_parts(reply), attachments=_files(reply))
        else:
            await response.send_message(**_given(_parts(reply)), files=_files(reply), ephemeral=self._private)

    async def _follow_up(self, text: str, *, private: bool) -> None:
        await _persist(lambda: self.interaction.followup.send(text, ephemeral=private))

    async def _acknowledge(self, request: Callable[[], Awaitable[object]], *, tries_again: bool = True) -> None:
        """Makes the first response.

        A request is sent again after a 5xx or a dropped connection, and refused if the first try
        did arrive.
        """
        try:
            await (_persist(request) if tries_again else request())
        except discord.HTTPException as error:
            if error.code != _ALREADY_ACKNOWLEDGED:
                raise
        self._acknowledged = True
        self.interaction.client.services.admission.settled(self.interaction.id)

    def _lacks(self, permission: str) -> bool:
        if self.interaction.guild_id is None:
            return False
        return not getattr(self.interaction.app_permissions, permission)


async def _persist(request: Callable[[], Awaitable[object]]) -> None:
    """Makes a request, and tries again after a dropped connection, which discord.py does not.

    The first try is spared the cost of tenacity.
    """
    try:
        await request()
    except DROPPED:
        await _try_again(request)


@retry(
    retry=retry_if_exception_type(DROPPED),
    stop=stop_after_attempt(5),
    wait=wait_random_exponential(0.5),
    reraise=True,
)
async def _try_again(request: Callable[[], Awaitable[object]]) -> None:
    await request()


def _files(reply: Reply) -> list[discord.File]:
    """The attachments, made anew for each try: a File that was read once uploads nothing."""
    return [discord.File(io.BytesIO(file.data), file.name, description=file.description) for file in reply.files]


def _parts(reply: Reply) -> dict[str, Any]:
    embed = discord.Embed(description=reply.embed, colour=_COLOUR) if reply.boxed else None
    return {"content": reply.text or None, "embed": embed, "view": _view_of(reply.controls)}


def _given(parts: dict[str, Any]) -> dict[str, Any]:
    return {name: part for name, part in parts.items() if part is not None}


def _view_of(controls: Controls) -> discord.ui.View | None:
    """Replies that share their controls, as those of a busy page of /top do, share one view."""
    if id(controls) not in _views:
        _views[id(controls)] = controls, _view(controls)
    _, view = _views[id(controls)]
    return view


def _view(controls: Controls) -> discord.ui.View | None:
    rows = [row for row in controls if (row.options if isinstance(row, Menu) else row)]
    if not rows:
        return None
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(rows):
        if isinstance(row, Menu):
            view.add_item(_select(row, number))
        else:
            for slot, button in enumerate(row):
                view.add_item(_button(button, number, slot))
    # Stopped, so that discord.py keeps nothing: cogs/support/controls.py answers from the custom_id alone.
    view.stop()
    return view


def _button(button: Button, row: int, slot: int) -> discord.ui.Button[discord.ui.View]:
    return discord.ui.Button(
        label=label(button.label, BUTTON_LIMIT),
        custom_id=_button_id(button, row, slot),
        disabled=button.disabled,
        row=row,
    )


@lru_cache(maxsize=_MOST_REMEMBERED)
def _button_id(button: Button, row: int, slot: int) -> str:
    return f"{OPEN if button.opens else SHOW}{row}{slot}|{button.request.encode()}"


def _select(menu: Menu, row: int) -> discord.ui.Select[discord.ui.View]:
    return discord.ui.Select(
        custom_id=f"{OPEN if menu.opens else SHOW}{row}|",
        placeholder=menu.placeholder,
        options=[_option(option) for option in menu.options[:MOST_OPTIONS]],
        row=row,
    )


@lru_cache(maxsize=_MOST_REMEMBERED)
def _option(option: Option) -> discord.SelectOption:
    return discord.SelectOption(
        label=label(option.label),
        value=option.request.encode(),
        description=label(option.description) if option.description else None,
        default=option.selected,
    )
