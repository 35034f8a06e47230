"""Turns a Reply into Discord's requests."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import discord

from bot.render.reply import BUTTON_LIMIT, MOST_OPTIONS, Menu, Reply, label
from cogs.visit import Interaction

# A control's custom_id is `<verb><slot>|<request>`. The slot only keeps ids within a message distinct.
# A menu carries its requests as the values of its options.
OPEN, SHOW = "open", "show"
_COLOUR = 0x56B4E9
_ALREADY_ACKNOWLEDGED = 40060


class Delivery:
    def __init__(self, interaction: Interaction, *, private: bool, in_place: bool) -> None:
        self.interaction, self._private, self._in_place = interaction, private, in_place
        self._acknowledged = False
        self._has_placeholder = False

    async def defer(self) -> None:
        if not self._acknowledged:
            with self._acknowledging():
                await self.interaction.response.defer(ephemeral=self._private, thinking=not self._in_place)
            self._has_placeholder = not self._in_place

    async def send(self, reply: Reply) -> None:
        # An upload could use up the three seconds allowed for the first response.
        if reply.files:
            await self.defer()
        parts = _parts(reply)
        if self._acknowledged:
            files = [discord.File(io.BytesIO(f.data), f.name, description=f.description) for f in reply.files]
            await self.interaction.edit_original_response(**parts, attachments=files)
            return
        with self._acknowledging():
            if self._in_place:
                await self.interaction.response.edit_message(**parts, attachments=[])
            else:
                await self.interaction.response.send_message(**_given(parts), ephemeral=self._private)

    async def send_privately(self, reply: Reply) -> None:
        """For a mistake or an apology: never anything secret, since this leans on the order of two requests."""
        if not self._acknowledged:
            with self._acknowledging():
                await self.interaction.response.send_message(reply.text, ephemeral=True)
        elif self._has_placeholder and self._private:
            await self.interaction.edit_original_response(content=reply.text)
        else:
            # A follow-up would fill a public placeholder, and so be public.
            if self._has_placeholder:
                await self.interaction.delete_original_response()
                self._has_placeholder = False
            await self.interaction.followup.send(reply.text, ephemeral=True)

    @contextmanager
    def _acknowledging(self) -> Iterator[None]:
        """discord.py sends again after a 5xx, and is refused if the first try did arrive."""
        try:
            yield
        except discord.HTTPException as error:
            if error.code != _ALREADY_ACKNOWLEDGED:
                raise
        self._acknowledged = True


def _parts(reply: Reply) -> dict[str, Any]:
    embed = discord.Embed(description=reply.embed, colour=_COLOUR) if reply.boxed else None
    return {"content": reply.text or None, "embed": embed, "view": _view(reply)}


def _given(parts: dict[str, Any]) -> dict[str, Any]:
    return {name: part for name, part in parts.items() if part is not None}


def _view(reply: Reply) -> discord.ui.View | None:
    view = discord.ui.View(timeout=None)
    rows = [row for row in reply.controls if (row.options if isinstance(row, Menu) else row)]
    for number, row in enumerate(rows):
        if isinstance(row, Menu):
            view.add_item(_select(row, number))
            continue
        for slot, button in enumerate(row):
            view.add_item(
                discord.ui.Button(
                    label=label(button.label, BUTTON_LIMIT),
                    custom_id=f"{OPEN if button.opens else SHOW}{number}{slot}|{button.request.encode()}",
                    disabled=button.disabled,
                    row=number,
                )
            )
    # Stopped, so that discord.py keeps nothing: cogs/controls.py answers from the custom_id alone.
    view.stop()
    return view if rows else None


def _select(menu: Menu, row: int) -> discord.ui.Select[discord.ui.View]:
    options = [
        discord.SelectOption(
            label=label(option.label),
            value=option.request.encode(),
            description=option.description and label(option.description),
            default=option.selected,
        )
        for option in menu.options[:MOST_OPTIONS]
    ]
    custom_id = f"{OPEN if menu.opens else SHOW}{row}|"
    return discord.ui.Select(custom_id=custom_id, placeholder=menu.placeholder, options=options, row=row)
