"""`kernelrank ask`: one slash command on a simulated Discord, with its reply in the terminal."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from bot.cli.subcommand import run_with_settings
from bot.cli.terminal import as_terminal_text
from bot.config import Settings
from bot.core.errors import SetupError

_WRITES = re.compile(r"\W*(watch|group|link|unlink)\b", re.IGNORECASE)  # so it must not be run twice


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("line", nargs="+", metavar="COMMAND", help='such as "/top 595" or "/top 595 at:3d ago"')
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("kernelrank-files"),
        help="folder for files (default: %(default)s)",
    )


def main(arguments: Namespace) -> int:
    line = " ".join(arguments.line)
    return run_with_settings(lambda settings: ask(settings, line, arguments.out), extra="preview")


async def ask(settings: Settings, line: str, out: Path) -> None:
    """Prints the reply to the command in `line`, and saves its files in the folder `out`."""
    from bot.cli.preview.simulation import simulation

    async with simulation(settings) as (_, member, channel):
        messages = await member.run(channel, line)
        # The website's problems are loaded as they are asked about.
        if not _WRITES.match(line) and await member.bot.services.feed.ready():
            messages = await member.run(channel, line)
        for message in messages:
            descriptions = [embed.description or "" for embed in message.embeds]
            print(as_terminal_text("\n".join([*descriptions, message.content])))
            controls = _controls(message.components)
            if controls:
                print(controls)
            for attachment in message.attachments:
                path = _save(out, attachment.filename, await attachment.read())
                print(f"Saved {path}")


def _controls(rows: Any) -> str:
    controls = (control for row in rows for control in row.to_dict()["components"] if not control.get("disabled"))
    return " ".join(f"[{control.get('label') or control.get('placeholder')}]" for control in controls)


def _save(folder: Path, name: str, data: bytes) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    except OSError as error:
        raise SetupError(f"Cannot save {name} in {folder}: {error.strerror}. Choose another --out.") from None
    return folder / name
