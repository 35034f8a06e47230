"""`kernelrank ask`: one slash command on a simulated Discord, with its reply in the terminal or as JSON."""

import asyncio
import json
import shlex
from argparse import ArgumentParser, Namespace
from contextlib import AsyncExitStack
from functools import partial
from importlib import import_module
from pathlib import Path

from bot.cli.local import local_services, save
from bot.cli.script_answer import ScriptAnswer, answer_for_script
from bot.cli.subcommand import FAILED, UNDERSTOOD, explanation_of, run_with_settings
from bot.config import Settings
from bot.render.as_data import as_data
from bot.runtime.memory import importing


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("line", nargs="+", metavar="COMMAND", help='such as "/top 595" or "/top 595 at:3d ago"')
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("kernelrank-files"),
        help="folder for files (default: %(default)s)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object, as docs/json.md describes")
    parser.add_argument("--actions", action="store_true", help="list each button and menu row as a command")


def main(arguments: Namespace) -> int:
    line = " ".join(arguments.line)
    if not arguments.json:
        work = partial(ask, line=line, out=arguments.out, lists_actions=arguments.actions)
        return run_with_settings(work, extra="preview")
    try:
        return run_with_settings(partial(_ask_for_json, line=line, out=arguments.out), extra="preview")
    except UNDERSTOOD as error:  # in the settings
        _print_json(ScriptAnswer(ok=False, text=explanation_of(error, None)))
        return FAILED


async def ask(settings: Settings, line: str, out: Path, *, lists_actions: bool = False) -> None:
    """Prints the reply to the command in `line`, and saves its files in the folder `out`."""
    answer = await _answer(settings, line, out)
    print(answer.text)
    if lists_actions:
        for action in answer.actions:
            print(f"[{action.label}] kernelrank ask {shlex.quote(action.command)}")
    elif answer.actions:
        print(" ".join(f"[{name}]" for name in dict.fromkeys(each.menu or each.label for each in answer.actions)))
    for path in answer.files:
        print(f"Saved {path}")


async def _ask_for_json(settings: Settings, line: str, out: Path) -> bool:
    try:
        answer = await _answer(settings, line, out)
    except UNDERSTOOD as error:
        answer = ScriptAnswer(ok=False, text=explanation_of(error, settings))
    _print_json(answer)
    return answer.ok


def _print_json(answer: ScriptAnswer) -> None:
    print(json.dumps(as_data(answer), indent=2))


async def _answer(settings: Settings, line: str, out: Path) -> ScriptAnswer:
    async with AsyncExitStack() as stack:
        # PostgreSQL starts and the results load while discord.py is being imported.
        with importing():
            imported = asyncio.create_task(asyncio.to_thread(import_module, "bot.cli.asking"))
            services = await stack.enter_async_context(local_services(settings.unsharded))
            await imported
        from bot.cli.asking import send_line

        sent = await send_line(services, line)
        files = [str(save(out, file.name, file.data)) for file in sent.reply.files]
        status = services.feed.status(sent.asked)
        return answer_for_script(sent.reply, ok=sent.is_ok, private=sent.private, files=files, status=status)
