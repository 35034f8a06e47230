"""Which databases an import may write to."""

import sql
from bot.core.errors import SetupError
from bot.db.pool import Connection
from bot.db.versions import StoredSchema

IMPORT_FORMAT = StoredSchema(
    "The imported data",
    "kernelrank_import.format",
    [sql.load("schema/kernelbot") + sql.query("sources/dataset/create")],
)


async def check_format(connection: Connection) -> bool:
    """Whether an import made this database. If not it is empty, since any other is refused."""
    contents = await connection.fetchrow(sql.query("db/contents"))
    assert contents is not None
    if contents["is_import"]:
        await IMPORT_FORMAT.version(connection)  # refuses a later release's
        return True
    if contents["has_leaderboard"]:
        raise SetupError("That is a KernelBot database, which kernelrank never writes to. Name an empty database.")
    if contents["has_tables"]:
        raise SetupError("That database is not empty, and `kernelrank import` did not make it. Name an empty one.")
    return False
