"""The `kernelrank` command. Each subcommand imports what it needs, since some need an extra."""

import argparse
import asyncio
import logging
import os
import signal
from collections.abc import Coroutine
from contextlib import aclosing
from dataclasses import replace
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from bot.cli.terminal import as_terminal_text, complain
from bot.config import Settings, load_settings
from bot.core.errors import EXPLAINED, Mistake, SetupError
from bot.runtime import logs

_EXTRAS = {"preview": ("simcord", "markdown_it"), "dataset": ("pyarrow", "huggingface_hub", "tqdm")}
_INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    settings = None
    try:
        if arguments.command == "explain":  # needs no settings, so a broken .env must not stop it
            from bot.cli.explain import explain

            explain(arguments.file, as_json=arguments.json)
            return 0
        settings = load_settings(os.environ, Path(".env"))
        logs.configure(settings.secrets, logging.INFO if arguments.command == "run" else logging.WARNING)
        is_server = arguments.command in ("run", "preview")
        return asyncio.run(_until_signalled(_start(arguments, settings), 0 if is_server else _INTERRUPTED))
    except EXPLAINED as error:
        complain(str(error), settings)
    except Mistake as mistake:
        complain(as_terminal_text(str(mistake)), settings)
    except (KeyboardInterrupt, BrokenPipeError):  # the second, when piped into `head`
        return _INTERRUPTED
    except Exception:
        # Through the log, which hides secrets.
        logging.getLogger(__name__).exception("kernelrank failed.")
    return 1


def _start(arguments: argparse.Namespace, settings: Settings) -> Coroutine[Any, Any, bool | None]:
    """The subcommand's work, which may return False for failure."""
    match arguments.command:
        case "run":
            from bot.cli.run import serve

            return serve(settings)
        case "check":
            from bot.cli.check import check

            return check(settings)
        case "reindex":
            return _reindex(settings)
        case "preview" | "ask":
            _require("preview")
            from bot.cli.preview.simulation import ask, preview

            if arguments.command == "ask":
                return ask(settings, " ".join(arguments.line), arguments.out)
            if arguments.offline:
                settings = replace(settings, site_url=None)
            return preview(settings, arguments.port, open_browser=not arguments.no_browser)
        case _:
            _require("dataset")
            from bot.cli.transfer import export_problems, import_sources, list_imports, remove_imports

            if arguments.command == "export":
                return export_problems(settings, arguments.problems, arguments.out)
            if arguments.list:
                return list_imports(settings, arguments.into)
            if arguments.remove:
                return remove_imports(settings, arguments.remove, arguments.into)
            return import_sources(settings, arguments.sources, arguments.into, with_code=not arguments.no_code)


async def _reindex(settings: Settings) -> None:
    from bot.db.own import OwnDatabases
    from bot.services.index.store import INDEX, delete_index

    async with aclosing(OwnDatabases(settings.home, settings.state_url)) as own:
        await delete_index(await own.locate(INDEX))
    print("Deleted the index of code. The bot builds it again.")


async def _until_signalled(work: Coroutine[Any, Any, bool | None], status_if_signalled: int) -> int:
    """SIGTERM or Ctrl-C cancels the work once, and waits for it to clean up."""
    task = asyncio.create_task(work)
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, lambda: task.cancelling() or task.cancel())
    await asyncio.wait([task])
    return status_if_signalled if task.cancelled() else int(task.result() is False)


def _require(extra: str) -> None:
    if not all(map(find_spec, _EXTRAS[extra])):
        raise SetupError(f"This needs the `{extra}` extra. In a clone of kernelrank, run: pip install '.[{extra}]'")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="kernelrank", description="A Discord bot over KernelBot's leaderboards.")
    parser.add_argument("--version", action="version", version=f"kernelrank {version('kernelrank')}")
    commands = parser.add_subparsers(dest="command", required=True)

    commands.add_parser("run", help="connect to Discord and answer commands")
    commands.add_parser("check", help="verify the settings, token, schema and grants, and print the invite link")
    commands.add_parser("reindex", help="delete the index of code, which the bot then builds again")

    preview = commands.add_parser("preview", help="try the bot in a Discord-like browser page, with no token")
    preview.add_argument("--port", type=int, default=0, help="on loopback (default: any free one)")
    preview.add_argument("--no-browser", action="store_true", help="only print the address")
    preview.add_argument("--offline", action="store_true", help="ignore KERNELRANK_SITE_URL")

    ask = commands.add_parser("ask", help="print the reply to one command, and save its files")
    ask.add_argument("line", nargs="+", metavar="COMMAND", help='such as "/top 595" or "/top 595 at:3d ago"')
    ask.add_argument(
        "--out", type=Path, default=Path("kernelrank-files"), help="folder for files (default: %(default)s)"
    )

    explain = commands.add_parser("explain", help="print a submission's outline and techniques, without running it")
    explain.add_argument("file", type=Path, metavar="FILE")
    explain.add_argument("--json", action="store_true", help="print JSON")

    load = commands.add_parser("import", help="load the public dataset, or list or remove its files")
    action = load.add_mutually_exclusive_group(required=True)
    action.add_argument(
        "sources",
        nargs="*",
        default=[],
        metavar="SOURCE",
        help="a Parquet file, a folder, or a competition such as nvfp4",
    )
    action.add_argument("--list", action="store_true", help="show what has been imported")
    action.add_argument(
        "--remove", nargs="+", action="extend", metavar="NAME", help="a name from --list, or a competition"
    )
    load.add_argument("--no-code", action="store_true", help="read only the other columns, which is much quicker")
    load.add_argument(
        "--into", metavar="URL", help="an empty database, or one this command made (default: the private one)"
    )

    export = commands.add_parser(
        "export", help="write finished problems, with their code, in the dataset's flat layout"
    )
    export.add_argument(
        "problems", nargs="+", metavar="PROBLEM", help="an id, a name or a short name, or a competition"
    )
    export.add_argument("--out", type=Path, required=True, metavar="FILE", help="ending in .parquet or .jsonl")
    return parser
