"""What the page asks of the bot. Each request names its viewer, and whether they are in their DMs."""

import asyncio
from collections.abc import Sequence
from urllib.parse import quote

import discord
import simcord
from aiohttp import web
from pydantic import BaseModel

from bot.cli.command_line import as_client_sends
from bot.cli.preview.commands import LARGEST_UPLOAD, catalogue, filled_so_far, from_fields
from bot.cli.preview.messages import MessageWriter, is_picture
from bot.cli.preview.viewer import Viewer, cause_of
from bot.core.errors import SetupError

# simcord tells nobody of a new message, so it is looked for.
_LOOKS, _BETWEEN_LOOKS = 600, 0.05


class _Command(BaseModel):
    """A typed `line`, or else the `fields` of the command called `name`, of which `line` is how they looked."""

    line: str
    name: str | None = None
    fields: dict[str, str] = {}


class _Typing(BaseModel):
    name: str
    option: str
    fields: dict[str, str]


class _Control(BaseModel):
    message: int
    control: str
    value: str | None = None


class Api:
    """The page's routes."""

    def __init__(self, viewers: Sequence[Viewer], channel: simcord.ChannelHandle) -> None:
        self._viewers = {viewer.name: viewer for viewer in viewers}
        self._channel = channel
        self._bot = viewers[0].bot
        self._stage = viewers[0].stage
        self._writer = MessageWriter()
        self._commands: dict[int | None, dict[str, str]] = {}  # who typed what, by interaction

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/server", self._server),
            web.get("/api/messages", self._messages),
            web.get("/api/changes", self._changes),
            web.get("/api/file", self._file),
            web.post("/api/command", self._command),
            web.post("/api/suggestions", self._suggestions),
            web.post("/api/control", self._control),
        ]

    async def _server(self, _request: web.Request) -> web.Response:
        people = [
            {"id": str(viewer.caller_id), "name": viewer.name, "role": viewer.persona.role}
            for viewer in self._viewers.values()
        ]
        return web.json_response(
            {
                "people": people,
                "channel": {"id": str(self._channel.id), "name": self._channel.name},
                "commands": catalogue(self._bot.tree),
                "largestUpload": LARGEST_UPLOAD,
            }
        )

    async def _messages(self, request: web.Request) -> web.Response:
        viewer, channel = self._place(request)
        revision = self._stage.revision
        places = {"channel": viewer.sees(self._channel), "dm": viewer.sees(None)}
        messages = [
            await self._writer.write(message) | {"command": self._commands.get(cause_of(message))}
            for message in places["channel" if channel else "dm"]
        ]
        counts = {place: len(found) for place, found in places.items()}
        return web.json_response({"revision": revision, "messages": messages, "counts": counts})

    async def _changes(self, request: web.Request) -> web.Response:
        """Answers once there may be something new since the revision `after`, or before a browser would give up."""
        for _ in range(_LOOKS):
            if str(self._stage.revision) != request.query.get("after"):
                break
            await asyncio.sleep(_BETWEEN_LOOKS)
        return web.json_response({"revision": self._stage.revision})

    async def _file(self, request: web.Request) -> web.Response:
        """A picture to show, or anything else to save, if the viewer can see its message."""
        viewer, channel = self._place(request)
        files = (attachment for message in viewer.sees(channel) for attachment in message.attachments)
        file = next((each for each in files if str(each.id) == request.query.get("id")), None)
        if file is None:
            raise web.HTTPNotFound
        if is_picture(file):
            return web.Response(body=await file.read(), content_type="image/png")
        saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.filename, safe='')}"}
        return web.Response(body=await file.read(), content_type="application/octet-stream", headers=saved_as)

    async def _command(self, request: web.Request) -> web.Response:
        viewer, channel = self._place(request)
        form = await request.post()
        sent = _Command.model_validate_json(str(form.get("command")))
        if sent.name is None:
            invocation = as_client_sends(sent.line, self._bot.tree)
        else:
            uploads = {
                key.removeprefix("file:"): (part.filename, part.file.read())
                for key, part in form.items()
                if isinstance(part, web.FileField)
            }
            invocation = from_fields(sent.name, sent.fields, uploads, self._bot.tree)
        interaction = await viewer.invoke(channel, invocation)
        self._commands[interaction.id] = {"by": viewer.name, "line": sent.line}
        return _reply_to(interaction, viewer.sees(channel))

    async def _suggestions(self, request: web.Request) -> web.Response:
        viewer, channel = self._place(request)
        typing = _Typing.model_validate_json(await request.read())
        text = typing.fields.pop(typing.option, "")
        filled = filled_so_far(typing.name, typing.fields, self._bot.tree)
        return web.json_response(await viewer.suggestions(channel, filled, typing.option, text))

    async def _control(self, request: web.Request) -> web.Response:
        viewer, channel = self._place(request)
        used = _Control.model_validate_json(await request.read())
        message = discord.utils.get(viewer.sees(channel), id=used.message)
        if message is None:
            raise SetupError("That message is gone. Send its command again.")
        interaction = await viewer.use(message, used.control, used.value)
        return _reply_to(interaction, viewer.sees(channel), otherwise=message)

    def _place(self, request: web.Request) -> tuple[Viewer, simcord.ChannelHandle | None]:
        viewer = self._viewers.get(request.query.get("viewer", ""))
        if viewer is None:
            raise web.HTTPNotFound
        return viewer, None if request.query.get("place") == "dm" else self._channel


def _reply_to(
    interaction: discord.Interaction, messages: Sequence[discord.Message], otherwise: discord.Message | None = None
) -> web.Response:
    """Names the message that the page should bring into view."""
    reply = next((message for message in messages if cause_of(message) == interaction.id), otherwise)
    return web.json_response({"reply": str(reply.id) if reply else None})
