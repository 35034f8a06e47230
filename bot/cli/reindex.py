"""`kernelrank reindex`: throws away the index of code."""

from argparse import Namespace
from contextlib import aclosing

from bot.cli.subcommand import run_with_settings
from bot.config import Settings
from bot.db.own import OwnDatabases
from bot.services.index.store import INDEX, delete_index


def main(_arguments: Namespace) -> int:
    return run_with_settings(_reindex)


async def _reindex(settings: Settings) -> None:
    async with aclosing(OwnDatabases(settings.home, settings.state_url)) as own:
        await delete_index(await own.locate(INDEX))
    print("Deleted the index of code. The bot builds it again.")
