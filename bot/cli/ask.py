"""`kernelrank ask`: one slash command on a simulated Discord, with its reply in the terminal or as JSON."""

import json
import re
import shlex
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from bot.cli.local import save
from bot.cli.script_answer import ScriptAnswer, answer_for_script, read_press
from bot.cli.subcommand import FAILED, UNDERSTOOD, explanation_of, run_with_settings
from bot.config import Settings
from bot.render.as_data import as_data

_WRITES = re.compile(r"\W*(watch|group|link|unlink)\b", re.IGNORECASE)  # so it must not be run twice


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
    from bot.cli.pressing import Pressing
    from bot.cli.preview.simulation import simulation
    from cogs.support.respond import answered

    press = read_press(line)
    async with simulation(settings) as (_, member, channel):
        feed = member.bot.services.feed
        if press:
            await member.bot.add_cog(Pressing(press))
            await member.bot.register_commands()
            send = partial(member.invoke, channel, ("press", {}))
        else:
            send = partial(member.ask, channel, line)
        interaction = await send()
        # The website's problems are loaded as they are asked about.
        if not _WRITES.match(line) and await feed.ready():
            interaction = await send()
        sent = answered(interaction)
        files = [str(save(out, file.name, file.data)) for file in sent.reply.files]
        status = feed.status(sent.asked)
        return answer_for_script(sent.reply, ok=sent.is_ok, private=sent.private, files=files, status=status)
