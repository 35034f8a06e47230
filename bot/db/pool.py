"""Connections with a time limit, whose failures say the fix."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, TypeAlias, cast

import asyncpg

from bot.core.errors import Busy, DiskFull, SetupError, Unavailable
from bot.db.url import BetterUrl, read_url

Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"

CONNECT_SECONDS = 5
_CLOSING_SECONDS = 1
_CONNECT_OPTIONS: dict[str, Any] = {
    # Named prepared statements, and start-up parameters other than this one, fail behind PgBouncer.
    "statement_cache_size": 0,
    "server_settings": {"application_name": "kernelrank"},
}
_PASSING = (
    OSError,  # includes TimeoutError
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,  # shutdown, start-up
    asyncpg.InsufficientResourcesError,
    asyncpg.TransactionRollbackError,  # how a replica cancels a query
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.ObjectNotInPrerequisiteStateError,  # not accepting connections
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)


@contextmanager
def explained(setting: str) -> Iterator[None]:
    """Turns a failure of the database that `setting` names into an error that says the fix.

    That is a SetupError or, if it may pass, Unavailable or Busy.
    """
    try:
        yield
    except asyncpg.InvalidAuthorizationSpecificationError as error:
        raise SetupError(f"The database refused the login ({_brief(error)}). Check {setting}.") from None
    except asyncpg.InvalidCatalogNameError as error:
        raise SetupError(f"The server says: {_brief(error)}. Check the last part of {setting}.") from None
    except BetterUrl as error:
        raise SetupError(f"{setting} cannot be used: {error}") from None
    except (asyncpg.ClientConfigurationError, ssl.SSLCertVerificationError) as error:
        raise SetupError(f"{setting} cannot be used: {_brief(error)}. Check its options.") from None
    except (asyncpg.InsufficientPrivilegeError, asyncpg.UndefinedObjectError) as error:
        raise SetupError(f"The database says: {_brief(error)}. Check the role and options in {setting}.") from None
    except (asyncpg.UndefinedColumnError, asyncpg.UndefinedTableError) as error:
        raise SetupError(f"The database says: {_brief(error)}. Check {setting} with `kernelrank check`.") from None
    except asyncpg.TooManyConnectionsError as error:
        raise Busy(f"The database in {setting} has no connection to spare ({_brief(error)}).") from None
    except asyncpg.LockNotAvailableError:
        raise Unavailable(f"A table in {setting} is locked, perhaps by a migration, so kernelrank gave way.") from None
    except asyncpg.QueryCanceledError as error:
        raise Unavailable(f"The database in {setting} is up, but too slow just now ({_brief(error)}).") from None
    except _PASSING as error:
        # A server that cannot write its log goes down, and then only the words tell why.
        if isinstance(error, asyncpg.DiskFullError) or "No space left" in str(error):
            raise DiskFull(f"The disk of the database in {setting} is full. Free some space.") from None
        raise Unavailable(
            f"Cannot reach the database ({_brief(error)}). Check {setting}, and that the server is up."
        ) from error


def _brief(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "no answer in time"
    return str(error).partition("\n")[0].rstrip(".") or type(error).__name__


async def _open(url: str, **_pool_options: Any) -> Connection:
    try:
        target = read_url(url)
        seconds = target.connect_seconds or CONNECT_SECONDS
        return cast(Connection, await asyncpg.connect(target.url, timeout=seconds, **_CONNECT_OPTIONS))
    except (asyncpg.ClientConfigurationError, ssl.SSLError):
        raise
    except (ValueError, OverflowError) as error:
        # The error itself may quote part of the password.
        raise asyncpg.ClientConfigurationError("it is not a valid PostgreSQL URL") from error


@asynccontextmanager
async def connect(url: str, setting: str) -> AsyncIterator[Connection]:
    """A connection outside any pool, for as long as the block lasts."""
    with explained(setting):
        connection = await _open(url)
        try:
            yield connection
            await connection.close(timeout=CONNECT_SECONDS)
        finally:
            connection.terminate()


class Pool:
    """A few connections, and the one line that waits for them.

    It connects on demand, so it can be made while the database is down.
    """

    def __init__(self, url: str, setting: str, size: int, *, most_waiting: int = 64, longest_wait: float = 10) -> None:
        self.url = url
        self.setting = setting
        self._pool = asyncpg.create_pool(url, min_size=0, max_size=size, connect=cast(Any, _open), reset=_no_reset)
        self._free = asyncio.Semaphore(size)
        self._waiting = 0
        self._most_waiting = most_waiting
        self._longest_wait = longest_wait

    @asynccontextmanager
    async def transaction(
        self, begin: str, seconds: float, *, streaming: bool = False, patient: bool = False
    ) -> AsyncIterator[Connection]:
        """A connection in a transaction that `begin` starts, committed if the block succeeds.

        Limited to `seconds` a statement by the server, and unless `streaming`, to that in all by
        us.

        Background work is `patient`: it waits for a connection for as long as it takes.
        """
        turn = self._free if patient else self._turn()
        with explained(self.setting):
            async with turn, asyncio.timeout(None if streaming else seconds + 1):
                pool = await self._pool
                connection = await pool.acquire()
                try:
                    await connection.execute(f"{begin} SET LOCAL statement_timeout = {int(seconds * 1000)};")
                    yield cast(Connection, connection)
                    await connection.execute("COMMIT")
                except BaseException:
                    await _abandon(cast(Connection, connection))
                    raise
                finally:
                    await pool.release(connection)

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """Waits for one of our own connections.

        It refuses with Busy, since that wait says nothing of whether the database is up.
        """
        in_use = f"All of kernelrank's connections to {self.setting} are in use."
        if self._waiting >= self._most_waiting:
            raise Busy(in_use)
        self._waiting += 1
        try:
            async with asyncio.timeout(self._longest_wait):
                await self._free.acquire()
        except TimeoutError:
            raise Busy(in_use) from None
        finally:
            self._waiting -= 1
        try:
            yield
        finally:
            self._free.release()

    async def close(self) -> None:
        """Closes the connections, and drops any that take more than a moment."""
        pool = await self._pool
        if not pool.is_closing():
            with suppress(*_PASSING):
                await asyncio.wait_for(pool.close(), _CLOSING_SECONDS)
        pool.terminate()


async def _abandon(connection: Connection) -> None:
    """Gives up a connection after a failure.

    Closing waits for a cancelled statement to stop. A dropped socket would leave it running on the
    server.
    """
    try:
        with suppress(*_PASSING):
            async with asyncio.timeout(_CLOSING_SECONDS):
                await connection.close()
    finally:
        with suppress(asyncpg.InterfaceError):
            connection.terminate()


async def _no_reset(_connection: object) -> None:
    """Nothing outlives a transaction, so a released connection needs no extra round trip."""
