"""The private PostgreSQL under KERNELRANK_HOME. The first process to need it starts it; the last stops it."""

import asyncio
import fcntl
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import quote

import asyncpg

import sql
from bot.core.errors import SetupError
from bot.db.cluster import SUPERUSER, Cluster
from bot.db.pool import CONNECT_SECONDS, connect

SETTING = "KERNELRANK_HOME"
DEMO, IMPORTED, SITE, STATE = "demo", "imported", "site", "state"
_LONGEST_SOCKET_FOLDER = 85  # a socket's whole path must fit in about a hundred bytes


def data_folder(home: Path) -> Path:
    """Where the private server keeps its data."""
    return home / "postgres" / "server" / "data"


class LocalServer:
    """One process's share in the private server. Locks on files count its users."""

    def __init__(self, home: Path) -> None:
        # Two levels, since under root the inner folder belongs to the server's account.
        self._cluster = Cluster(data_folder(home).parent)
        self._private = self._cluster.folder.parent
        self._socket_folder = self._cluster.data
        self._held = ExitStack()
        self._users: IO[str] | None = None

    def url(self, database: str) -> str:
        """The URL of a database on it, which may not exist yet."""
        return f"postgresql://{SUPERUSER}@/{database}?host={quote(str(self._socket_folder))}&port=5432"

    async def has_database(self, name: str) -> bool:
        async with connect(self.url("postgres"), SETTING) as connection:
            return bool(await connection.fetchval(sql.query("db/has_database"), name, timeout=CONNECT_SECONDS))

    async def database(self, name: str) -> str:
        """The URL of a database, which is made if need be."""
        if not await self.has_database(name):
            async with connect(self.url("postgres"), SETTING) as connection:
                # Another process may be making it too.
                with suppress(asyncpg.DuplicateDatabaseError, asyncpg.UniqueViolationError):
                    await connection.execute(f'CREATE DATABASE "{name}" TEMPLATE template0', timeout=60)
        return self.url(name)

    def join(self) -> None:
        """Becomes one of its users, and starts it if need be. Blocks."""
        try:
            self._private.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._private.chmod(0o700)
            with self._control():
                self._users = self._held.enter_context((self._private / "users.lock").open("w"))
                fcntl.flock(self._users, fcntl.LOCK_SH)
            self.ensure_running()
        except OSError as error:
            raise SetupError(
                f"Cannot use {error.filename}: {error.strerror}. Set {SETTING} to a folder of yours."
            ) from None
        is_too_long = len(bytes(self._socket_folder)) > _LONGEST_SOCKET_FOLDER
        has_separator = any(char in str(self._socket_folder) for char in ",:")
        if is_too_long or has_separator:
            short = self._held.enter_context(tempfile.TemporaryDirectory(prefix="kernelrank-", dir="/tmp"))
            self._socket_folder = Path(short, "data")
            self._socket_folder.symlink_to(self._cluster.data)

    def ensure_running(self) -> None:
        """Creates and starts the server, as far as either is needed. Blocks."""
        with self._control():
            self._cluster.create()
            if not self._cluster.is_running():
                self._cluster.start()

    def leave(self) -> None:
        """Stops being one of its users, and stops the server if no other is left. Blocks."""
        if self._users is None:
            return
        # The kernel drops the lock of a process that is killed, so it never counts as a user.
        with self._control(), self._held, suppress(BlockingIOError):
            fcntl.flock(self._users, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self._cluster.stop()

    @contextmanager
    def _control(self) -> Iterator[None]:
        with (self._private / "control.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield


@asynccontextmanager
async def local_server(home: Path) -> AsyncIterator[LocalServer]:
    """The private server, running for at least as long as the block lasts."""
    server = await asyncio.to_thread(LocalServer, home)
    joining = asyncio.ensure_future(asyncio.to_thread(server.join))
    try:
        await asyncio.shield(joining)
        yield server
    finally:
        # A thread cannot be cancelled: let it finish starting the server, or that would be left running.
        await asyncio.wait([joining])
        await asyncio.to_thread(server.leave)
