"""The private PostgreSQL under KERNELRANK_HOME. The first process to need it starts it; the last stops it."""

import asyncio
import errno
import fcntl
import os
import shlex
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import quote

import asyncpg

import sql
from bot.core.errors import DiskFull, SetupError
from bot.db.cluster import SUPERUSER, Cluster
from bot.db.pool import CONNECT_SECONDS, connect

SETTING = "KERNELRANK_HOME"
DEMO, IMPORTED, SITE, STATE = "demo", "imported", "site", "state"
# The state of `ask` and `preview`. The host's bot would try to deliver its subscriptions, were they in its own.
PREVIEW = "preview"
_LONGEST_SOCKET_FOLDER = 85  # a socket's whole path must fit in about a hundred bytes


def data_folder(home: Path) -> Path:
    """Where the private server keeps its data."""
    return home / "postgres" / "server" / "data"


def has_private_data(home: Path) -> bool:
    """Whether a private server has ever been made there."""
    return _is_shut(data_folder(home)) or data_folder(home).exists()  # opening a shut one says why


def check_owner(home: Path) -> None:
    """Keeps root out of a user's home, whose files it would take over, and explains one that it has taken."""
    private = home.absolute() / "postgres"
    if os.geteuid() == 0:
        nearest = next(path for path in (private, *private.parents) if path.exists())
        if nearest.stat().st_uid != 0:
            raise SetupError(
                f"{nearest} belongs to another user, who could not use it after a run as root. "
                f"Run kernelrank as that user, or set {SETTING} to a folder of root's."
            )
    elif _is_shut(data_folder(home) / "PG_VERSION"):
        raise SetupError(
            f"{home} holds another account's files, as after a run as root. "
            f"Run `sudo chown -R {os.geteuid()} {shlex.quote(str(home))}`, or set {SETTING} to a folder of yours."
        )


def _is_shut(path: Path) -> bool:
    try:
        path.stat()
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


class LocalServer:
    """One process's share in the private server. Locks on files count its users."""

    def __init__(self, home: Path) -> None:
        check_owner(home)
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
            if error.errno == errno.ENOSPC:
                raise DiskFull(f"The disk of {self._private} is full. Free some space.") from None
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
