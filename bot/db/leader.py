"""Lets one process at a time do a job, of all that share a database."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

import sql
from bot.db.pool import Connection

_QUERY_SECONDS = 15


@dataclass(frozen=True)
class LeaderLock:
    """A lock that lasts as long as the connection that took it. The job does its writing on that connection.

    If the leader's process freezes, the server ends its session after `idle_seconds`, and the lock goes too.
    """

    name: str  # processes of different releases must agree on it
    idle_seconds: int
    settings: Mapping[str, str]  # PostgreSQL's, for the session

    async def try_to_take(self, connection: Connection) -> bool:
        """Whether this connection now leads."""
        idle = f"{self.idle_seconds}s"
        settings = {"idle_session_timeout": idle, "idle_in_transaction_session_timeout": idle, **self.settings}
        is_leader: bool = await connection.fetchval(
            sql.query("db/take_lead"), self.name, list(settings), list(settings.values()), timeout=_QUERY_SECONDS
        )
        return is_leader

    async def take(self, connection: Connection, pause: float) -> None:
        """Asks every `pause` seconds until this connection leads."""
        while not await self.try_to_take(connection):  # noqa: ASYNC110
            await asyncio.sleep(pause)
