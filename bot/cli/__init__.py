"""The `kernelrank` command.

A subcommand is a row of `SUBCOMMANDS` and a module here with `main(arguments) -> int` and, if it
takes any, `add_arguments(parser)`. Only the module that is asked for is imported. What needs an
extra is imported inside a function, so that `--help` works without it.
"""

import argparse
import keyword
import logging
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from bot.runtime.memory import importing

SUBCOMMANDS = {
    "run": "connect to Discord and answer commands",
    "check": "verify the settings, token, schema and grants, and print the invite link",
    "index": "build the index of code now, with a progress bar",
    "reindex": "delete the index of code, which the bot then builds again",
    "preview": "try the bot in a Discord-like browser page, with no token",
    "ask": "print the reply to one command, and save its files",
    "pull": "save a problem's task, its reference and its best open kernels",
    "recap": "write a competition's recap as a page, and as Markdown with its charts",
    "explain": "print a submission's outline and techniques, without running it",
    "import": "load the public dataset, or list or remove its files",
    "export": "write finished problems, with their code, in the dataset's flat layout",
}


def main(argv: list[str] | None = None) -> int:
    """Runs the subcommand that `argv` names, and returns the exit status."""
    with importing():
        from bot.cli.subcommand import FAILED, INTERRUPTED, UNDERSTOOD, complain_of

    words = sys.argv[1:] if argv is None else argv
    try:
        with importing():
            arguments = _parser(words).parse_args(words)
        status: int = arguments.main(arguments)
        return status
    except UNDERSTOOD as error:
        complain_of(error, settings=None)
    except (KeyboardInterrupt, BrokenPipeError):  # the second, when piped into `head`
        return INTERRUPTED
    except Exception:
        # Through the log, which hides secrets.
        logging.getLogger(__name__).exception("kernelrank failed.")
    return FAILED


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    """Lists every subcommand, but knows the arguments only of the one in `words`."""
    parser = argparse.ArgumentParser(prog="kernelrank", description="A Discord bot over KernelBot's leaderboards.")
    parser.add_argument("--version", action="version", version=f"kernelrank {version('kernelrank')}")
    subparsers = parser.add_subparsers(dest="command", required=True)
    chosen = next((word for word in words if word in SUBCOMMANDS), None)
    for name, summary in SUBCOMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary)
        if name == chosen:
            _load(name, subparser)
    return parser


def _load(name: str, parser: argparse.ArgumentParser) -> None:
    module_name = f"{name}_" if keyword.iskeyword(name) else name
    module = import_module(f"bot.cli.{module_name}")
    parser.set_defaults(main=module.main)
    if hasattr(module, "add_arguments"):
        module.add_arguments(parser)
