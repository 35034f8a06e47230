"""Lets one process at a time do a job, of all that share a database."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

import sql
from bot.core.errors import SetupError
from bot.db.pool import CONNECT_SECONDS, Connection, connect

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

    async def take(self, connection: Connection, pause: float, on_standby: Callable[[], None] | None = None) -> None:
        """Asks every `pause` seconds until this connection leads. Calls `on_standby` whenever another does."""
        while not await self.try_to_take(connection):
            if on_standby:
                on_standby()
            await asyncio.sleep(pause)


async def check_sessions(url: str, setting: str) -> None:
    """Raises SetupError unless a connection keeps one session to itself, as a lock needs."""
    async with connect(url, setting) as first:
        own = await _session_of(first)
        if own == first.get_server_pid():  # any pooler gives its clients ids of its own
            return
        # A session pooler with no second session to give keeps us waiting.
        with suppress(TimeoutError):
            async with asyncio.timeout(CONNECT_SECONDS), connect(url, setting) as second:
                # Whether a pooler hands out its latest session or each in turn, one of these shows it.
                for _ in range(5):
                    if await _session_of(first) != own or await _session_of(second) == own:
                        raise SetupError(
                            f"{setting} goes through a transaction pooler, which breaks the locks that keep "
                            "announcements from doubling. Use the direct address (on Neon, the host without "
                            "`-pooler`) or a session pooler."
                        )


async def _session_of(connection: Connection) -> int:
    process_id: int = await connection.fetchval("SELECT pg_backend_pid()", timeout=_QUERY_SECONDS)
    return process_id
