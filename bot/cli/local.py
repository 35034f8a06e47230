"""What subcommands share that answer without Discord: a visit as the public, and saving files."""

from collections.abc import AsyncIterator, Set
from contextlib import asynccontextmanager
from pathlib import Path

from bot.config import Settings
from bot.core.errors import SetupError
from bot.db.local import PREVIEW
from bot.services.container import Services, open_services
from bot.services.visit import Caller, Visit

_NOBODY = Caller(user_id=0, guild_id=None, channel_id=None, upload_limit=1 << 30)


@asynccontextmanager
async def local_services(settings: Settings) -> AsyncIterator[Services]:
    """The services with their results loaded. Like the preview's, their state and index are on the private server."""
    async with open_services(settings, state_database=PREVIEW, is_brief=True) as services:
        await services.feed.ready()
        await services.state.ready()
        yield services


async def public_visit(services: Services, problem_ids: Set[int] = frozenset()) -> Visit:
    """A visit that sees what anyone may, once these problems have loaded."""
    if problem_ids:
        services.feed.note_asked(problem_ids)
        await services.feed.ready()
    return Visit(services, _NOBODY, await services.feed.snapshot(), private=False)


def save(folder: Path, name: str, data: bytes) -> Path:
    """Writes a file straight into `folder`, which is made if need be."""
    path = folder / name
    if path.parent != folder or name in ("", ".."):
        raise ValueError(f"{name!r} is no plain file name")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        raise SetupError(f"Cannot save {name} in {folder}: {error.strerror}. Choose another --out.") from None
    return path
