"""Which databases an import may write to."""

from typing import Any

import asyncpg

import sql
from bot.core.errors import SetupError

FORMAT_VERSION = 1


async def check_format(connection: "asyncpg.Connection[Any]") -> bool:
    """True for a database made by an import, False for an empty one. Any other is refused."""
    contents = await connection.fetchrow(sql.query("db/contents"))
    assert contents is not None
    if contents["is_import"]:
        version = await connection.fetchval(sql.query("sources/dataset/version"))
        if version != FORMAT_VERSION:
            raise SetupError(
                f"The imported data is in format {version}, and this kernelrank knows format {FORMAT_VERSION}. "
                "Upgrade kernelrank."
            )
        return True
    if contents["has_leaderboard"]:
        raise SetupError("That is a KernelBot database, which kernelrank never writes to. Name an empty database.")
    if contents["has_tables"]:
        raise SetupError("That database is not empty, and `kernelrank import` did not make it. Name an empty one.")
    return False
