"""`kernelrank preview`: the real cogs on a simulated Discord, in a browser."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial

from bot.cli.subcommand import run_with_settings
from bot.config import Settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=0, help="on loopback (default: any free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--offline", action="store_true", help="ignore KERNELRANK_SITE_URL")


def main(arguments: Namespace) -> int:
    return run_with_settings(partial(_start, arguments), extra="preview", is_server=True)


async def _start(arguments: Namespace, settings: Settings) -> None:
    from bot.cli.preview.simulation import preview

    if arguments.offline:
        settings = replace(settings, site_url=None)
    await preview(settings, arguments.port, open_browser=not arguments.no_browser)
