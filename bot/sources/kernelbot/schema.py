"""Whether a database has what the queries need, and whether the role can do more than it should."""

from bot.core.errors import SetupError
from bot.core.text import some_of
from bot.db.cluster import OLDEST_SERVER
from bot.sources.kernelbot.database import SourceDatabase

NEEDED = {
    "leaderboard": "id name deadline description task visibility",
    "gpu_type": "leaderboard_id gpu_type",
    "templates": "leaderboard_id lang code",
    "user_info": "id user_name",
    "code_files": "id code",
    "submission": "id leaderboard_id user_id code_id file_name submission_time done status mode_category",
    "runs": "id submission_id mode secret runner score passed result",
    "submission_job_status": "submission_id status",
}
LEGACY_CODE = "code_files.old_code"  # needed until KernelBot drops it
HEARTBEAT = "submission_job_status.last_heartbeat"  # the bot works without it
SENSITIVE = {
    "leaderboard.secret_seed",
    "user_info.cli_id",
    "user_info.web_auth_id",
    "runs.meta",
    "runs.compilation",
    "submission_job_status.error",
}
_USE_READER = "sql/reader_role.sql makes a role that cannot."


async def check_schema(source: SourceDatabase) -> list[str]:
    """Raises SetupError if the bot cannot work on this database. Returns warnings."""
    rows = await source.fetch("privileges")
    if not rows:
        raise SetupError("That database has no `leaderboard` schema. Point DATABASE_URL at KernelBot's database.")
    version = rows[0]["server_version"]
    if version < OLDEST_SERVER:
        raise SetupError(f"The server is PostgreSQL {version}. Use version {OLDEST_SERVER} or later.")

    can_read = {f"{row['table']}.{row['column']}": row["can_read"] for row in rows}
    needed = [f"{table}.{column}" for table, columns in NEEDED.items() for column in columns.split()]
    missing = [column for column in needed if column not in can_read]
    if missing:
        raise SetupError(
            f"The database lacks {_listed(missing)}. "
            "Apply KernelBot's latest migrations, or point DATABASE_URL at a current KernelBot database."
        )
    denied = [column for column in (*needed, LEGACY_CODE) if not can_read.get(column, True)]
    if denied:
        raise SetupError(f"The role may not read {_listed(denied)}. Grant it as sql/reader_role.sql does.")

    warnings = []
    if not can_read.get(HEARTBEAT, True):
        warnings.append(
            f"The role may not read {HEARTBEAT}, so final standings wait only an hour for a slow job. "
            "Run sql/reader_role.sql again."
        )
    writable = sorted({row["table"] for row in rows if row["can_write"]})
    if writable:
        warnings.append(f"The role can write to {_listed(writable)}. {_USE_READER}")
    exposed = sorted(column for column in SENSITIVE if can_read.get(column))
    if exposed:
        warnings.append(f"The role can read seeds, tokens or logs: {_listed(exposed)}. {_USE_READER}")
    return warnings


def _listed(names: list[str]) -> str:
    return some_of(names, 3, before_last=", ")
