"""Reads a slash command typed on one line, such as `/top 595 gpu:H100 at:3d ago`."""

import re
from typing import Any

from discord import AppCommandOptionType, app_commands

from bot.core.errors import SetupError
from bot.core.text import one_line

_WORD = re.compile(r'(?:[^\s"]|"[^"]*")+')
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


def parse_command(line: str, tree: app_commands.CommandTree[Any]) -> tuple[str, dict[str, object]]:
    """Values go in order, or by name. As in Discord, a named value runs on until the next name."""
    commands = {each.qualified_name: each for each in tree.walk_commands() if isinstance(each, app_commands.Command)}
    words = _WORD.findall(line.strip().removeprefix("/"))
    name = next((name for size in (2, 1) if (name := " ".join(words[:size]).lower()) in commands), None)
    if name is None:
        raise SetupError(f"That is no command. The commands are {', '.join(f'/{each}' for each in commands)}.")
    parameters = {parameter.display_name: parameter for parameter in commands[name].parameters}
    usage = " ".join((f"/{name}", *(key if each.required else f"[{key}]" for key, each in parameters.items())))

    ordered: list[str] = []
    named: dict[str, str] = {}
    for word in words[len(name.split()) :]:
        key, colon, value = word.partition(":")
        if colon and key.lower() in parameters:
            named[key.lower()] = value
        elif colon and re.fullmatch(r"[a-z_]+", key):
            raise SetupError(f"/{name} has no option {key}. Write it as: {usage}")
        elif named:
            named[next(reversed(named))] += f" {word}"
        else:
            ordered.append(word)
    free = [key for key in parameters if key not in named]
    named |= zip(free, ordered, strict=False)
    if len(ordered) > len(free) or any(each.required and key not in named for key, each in parameters.items()):
        raise SetupError(f"Write it as: {usage}")
    return name, {key: _convert(parameters[key], value.replace('"', "").strip()) for key, value in named.items()}


def _convert(parameter: app_commands.Parameter, text: str) -> object:
    try:
        if parameter.type is AppCommandOptionType.integer:
            return int(text.removeprefix("#"))
        if parameter.type is AppCommandOptionType.boolean:
            return _BOOLEANS[text.lower()]
    except (KeyError, ValueError):
        wanted = "a whole number" if parameter.type is AppCommandOptionType.integer else "true or false"
        raise SetupError(f'{parameter.display_name} must be {wanted}, not "{one_line(text)[:40]}".') from None
    return text
