"""`kernelrank index`: builds the index of code in the foreground."""

import asyncio
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial

from bot.cli.subcommand import run_with_settings
from bot.config import Settings
from bot.core.errors import SetupError
from bot.core.text import counted
from bot.db.local import PREVIEW
from bot.services.container import open_services

_SECONDS_BETWEEN_LOOKS = 0.5


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--private",
        action="store_true",
        help="build the private server's, which `ask` and `preview` read even with KERNELRANK_STATE_URL",
    )
    parser.add_argument("--offline", action="store_true", help="ignore KERNELRANK_SITE_URL")


def main(arguments: Namespace) -> int:
    return run_with_settings(partial(_build, private=arguments.private, offline=arguments.offline), extra="dataset")


async def _build(settings: Settings, *, private: bool, offline: bool) -> None:
    """Only watches: the building is the bot's own, in this process or in one that is already at it."""
    from tqdm import tqdm

    if not settings.index_code:
        raise SetupError("KERNELRANK_INDEX is off. Turn it on first.")
    if offline:
        settings = replace(settings, site_url=None)
    async with open_services(settings, state_database=PREVIEW if private else None) as services:
        await services.feed.ready()
        with tqdm(desc="Indexing", unit=" files") as progress:
            while True:
                state = await services.index.progress(await services.feed.snapshot())
                progress.total = state.files
                progress.update(state.files - state.missing - progress.n)
                if not state.missing:
                    break
                if state.is_stalled:
                    raise SetupError(f"The index cannot be built. {services.index.builder.outage.reason}")
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
    if state.files:
        print(f"The index has all {counted(state.files, 'file')}, so /search is ready.")
    else:
        print("This data has no open code to index. `kernelrank import nvfp4` adds some.")
