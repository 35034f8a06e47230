"""The versions of the bot's own schemas. Each has a table whose highest `version` says where it stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import sql
from bot.core.errors import SetupError
from bot.db.pool import Connection

_UPGRADE_SECONDS = 300


@dataclass(frozen=True)
class StoredSchema:
    """Data that must outlive a release, so each version is reached from the one before."""

    title: str  # to start a sentence with
    ledger: str  # the table of versions
    steps: Sequence[str]  # the first script makes version 1, and so on. Each records the version that it makes

    async def version(self, connection: Connection) -> int:
        """0 if the schema is not there. Raises SetupError for one that a later release wrote."""
        version = await _stored_version(connection, self.ledger)
        if version > len(self.steps):
            raise SetupError(
                f"{self.title} is in format {version}, and this kernelrank knows only format {len(self.steps)}. "
                "Upgrade kernelrank."
            )
        return version

    async def upgrade(self, connection: Connection) -> None:
        """Runs the steps that are missing. Call it in a transaction that keeps other writers out."""
        for step in self.steps[await self.version(connection) :]:
            await connection.execute(step, timeout=_UPGRADE_SECONDS)


@dataclass(frozen=True)
class DerivedSchema:
    """Data that can be made again, so any edit to its script starts it afresh."""

    ledger: str
    script: str  # drops what is there and makes the tables, with an empty ledger

    async def upgrade(self, connection: Connection) -> None:
        """Call it while other writers are kept out."""
        version = crc32(self.script.encode()) + 1
        if await _stored_version(connection, self.ledger) != version:
            record = f"INSERT INTO {self.ledger} (version) VALUES ({version});"
            await connection.execute(f"{self.script}\n{record}", timeout=_UPGRADE_SECONDS)


async def _stored_version(connection: Connection, ledger: str) -> int:
    if not await connection.fetchval(sql.query("db/has_table"), ledger):
        return 0
    version: int | None = await connection.fetchval(f"SELECT max(version) FROM {ledger}")
    return version or 0
