"""Carries /watch's announcements to Discord, and says what its errors mean."""

from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bot.features.watch.delivery import FailedForNow, RefusedForGood, Unreachable

# Discord's error codes. Any other failure may pass.
_ABOUT_THE_ADDRESS = {
    10003: Unreachable.DELETED,
    10004: Unreachable.DELETED,  # with its server
    10013: Unreachable.DMS_CLOSED,  # no such user
    50001: Unreachable.NOT_ALLOWED,
    50007: Unreachable.DMS_CLOSED,
    50008: Unreachable.NOT_ALLOWED,  # not a text channel
    50013: Unreachable.NOT_ALLOWED,
    50033: Unreachable.DMS_CLOSED,  # not a valid recipient
    50083: Unreachable.NOT_ALLOWED,  # an archived thread
    50278: Unreachable.DMS_CLOSED,  # no server in common
    160005: Unreachable.NOT_ALLOWED,  # a locked thread
}
_ABOUT_THE_MESSAGE = {
    10008,  # sent before, and then deleted
    50035,  # not a valid message
    200000,  # blocked by AutoMod
    240000,  # blocked for a link
}
_STATUSES_TOWARDS_BAN = (401, 403, 429)
_STATUSES_NOT_ABOUT_THE_REQUEST = (401, 408, 429)  # the token, the connection and the pace


class DiscordCourier:
    """The announcer's `Courier`."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client

    async def open_dm(self, user_id: int) -> int:
        """The id of the channel for DMs to this person."""
        with _translating_errors():
            channel = await self._client.create_dm(discord.Object(user_id))
        return channel.id

    async def post(self, channel_id: int, content: str, nonce: str) -> None:
        """Sends one message."""
        with _translating_errors():
            await self._client.get_partial_messageable(channel_id).send(content, nonce=nonce)


@contextmanager
def _translating_errors() -> Iterator[None]:
    try:
        yield
    except discord.HTTPException as error:
        if error.code in _ABOUT_THE_ADDRESS or error.code in _ABOUT_THE_MESSAGE:
            raise RefusedForGood(error.code, _ABOUT_THE_ADDRESS.get(error.code)) from error
        counts = error.status in _STATUSES_TOWARDS_BAN
        is_refusal = 400 <= error.status < 500 and error.status not in _STATUSES_NOT_ABOUT_THE_REQUEST
        cause = f"{type(error).__name__}, status {error.status}, code {error.code}"
        raise FailedForNow(cause, counts_towards_ban=counts, refusal_code=error.code if is_refusal else None) from error
    except (OSError, aiohttp.ClientError) as error:
        raise FailedForNow(type(error).__name__) from error
