"""Discord's messages as the JSON that the page draws."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

import discord
from PIL import Image

_PREVIEW_LINES = 100
_PREVIEW_BYTES = 50_000


def is_picture(attachment: discord.Attachment) -> bool:
    return attachment.content_type == "image/png"


class MessageWriter:
    """Remembers what it has read of each file, since the page is sent the whole chat at every change."""

    def __init__(self) -> None:
        self._files: dict[int, Mapping[str, Any]] = {}

    async def write(self, message: discord.Message) -> dict[str, Any]:
        for attachment in message.attachments:
            if attachment.id not in self._files:
                self._files[attachment.id] = await _file(attachment)
        return {
            "id": str(message.id),
            "sentAt": message.created_at.isoformat(),
            "isPrivate": message.flags.ephemeral,
            "isLoading": message.flags.loading,
            "content": message.content,
            "embeds": [embed.to_dict() for embed in message.embeds],
            "files": [self._files[attachment.id] for attachment in message.attachments],
            "rows": [row.to_dict() for row in message.components],
        }


async def _file(attachment: discord.Attachment) -> dict[str, Any]:
    data = await attachment.read()
    file = {"id": str(attachment.id), "name": attachment.filename, "size": len(data), "alt": attachment.description}
    if is_picture(attachment):
        width, height = Image.open(BytesIO(data)).size
        return file | {"width": width, "height": height}
    if b"\0" in data[:_PREVIEW_BYTES]:
        return file
    lines = data[:_PREVIEW_BYTES].decode("utf-8-sig", errors="replace").splitlines()
    return file | {"lines": lines[:_PREVIEW_LINES], "lineCount": len(data.splitlines())}
