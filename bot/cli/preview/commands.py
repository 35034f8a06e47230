"""What a Discord client does with commands: it lists them, and checks their options before it sends one."""

import math
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from discord import AppCommandOptionType, app_commands

from bot.cli.command_line import Invocation, Tree, command_of, convert, required_options
from bot.core.errors import SetupError

Upload: TypeAlias = tuple[str, bytes]  # a file's name and content

LARGEST_UPLOAD = 10 * 2**20  # as for a Discord account that pays nothing
TOO_LARGE = f"That file is too large: the limit is {LARGEST_UPLOAD // 2**20} MiB."
_LARGEST_NUMBER = 2**53 - 1
_LONGEST_TEXT = 6000
_SWITCH = [{"name": "True", "value": "true"}, {"name": "False", "value": "false"}]


def catalogue(tree: Tree) -> list[dict[str, Any]]:
    """Every command with its options, for the page's list."""
    commands = (each for each in tree.walk_commands() if isinstance(each, app_commands.Command))
    return [
        {
            "name": command.qualified_name,
            "description": command.description,
            "options": [_option(option) for option in command.to_dict(tree)["options"]],
        }
        for command in sorted(commands, key=lambda each: each.qualified_name)
    ]


def _option(registered: Mapping[str, Any]) -> dict[str, Any]:
    kind = AppCommandOptionType(registered["type"])
    return {
        "name": registered["name"],
        "description": registered["description"],
        "required": registered["required"],
        "isFile": kind is AppCommandOptionType.attachment,
        "hasSuggestions": registered.get("autocomplete", False),
        "choices": _SWITCH if kind is AppCommandOptionType.boolean else registered.get("choices", []),
    }


def from_fields(name: str, fields: Mapping[str, str], uploads: Mapping[str, Upload], tree: Tree) -> Invocation:
    """A command that was built option by option. An empty field is left out, as a client does."""
    command, _ = command_of(name, tree)
    parameters = {parameter.display_name: parameter for parameter in command.parameters}
    options: dict[str, object] = dict(uploads)
    for key in (*fields, *uploads):
        if key not in parameters:
            raise SetupError(f"/{command.qualified_name} has no option {key[:40]}.")
        if fields.get(key, "").strip():
            options[key] = convert(parameters[key], fields[key].strip())
    for key in required_options(command, tree):
        if key not in options:
            raise SetupError(f"Fill in {key} first. {parameters[key].description}")
    return command.qualified_name, options


def with_local_files(invocation: Invocation, tree: Tree) -> Invocation:
    """For a terminal, where a file option is a path. Nothing that the page sends may come through here."""
    name, options = invocation
    command, _ = command_of(name, tree)
    files = {each.display_name for each in command.parameters if each.type is AppCommandOptionType.attachment}
    return name, {key: _local_file(str(value)) if key in files else value for key, value in options.items()}


def _local_file(typed: str) -> Upload:
    path = Path(os.path.expanduser(typed))  # noqa: PTH111  (Path's own raises for an unknown user)
    try:
        with path.open("rb") as file:
            return path.name, file.read(LARGEST_UPLOAD + 1)
    except OSError as error:
        raise SetupError(f"Cannot read {typed}: {error.strerror}.") from None


def filled_so_far(name: str, fields: Mapping[str, str], tree: Tree) -> Invocation:
    """The options that a client sends along when it asks for suggestions: those that are valid as they stand."""
    command, _ = command_of(name, tree)
    options: dict[str, object] = {}
    for parameter in command.parameters:
        text = fields.get(parameter.display_name, "").strip()
        if text:
            with suppress(SetupError):
                options[parameter.display_name] = convert(parameter, text)
    return command.qualified_name, options


def check_limits(invocation: Invocation, tree: Tree) -> None:
    """Refuses, in our words, a value that Discord would not send."""
    name, options = invocation
    command, _ = command_of(name, tree)
    for option in command.to_dict(tree)["options"]:
        if option["name"] in options:
            _check(option, options[option["name"]])


def _check(option: Mapping[str, Any], value: object) -> None:
    name = option["name"]
    choices = [choice["value"] for choice in option.get("choices", ())]
    if choices and value not in choices:
        raise SetupError(f"{name} must be one of: {', '.join(map(str, choices))}.")
    if option["type"] == AppCommandOptionType.attachment.value:
        if not isinstance(value, tuple):
            raise SetupError(f"{name} takes a file. In the preview, pick the command from the list and upload one.")
        if len(value[1]) > LARGEST_UPLOAD:
            raise SetupError(TOO_LARGE)
    elif isinstance(value, tuple):
        raise SetupError(f"{name} takes no file.")
    elif isinstance(value, str):
        _check_range(
            name, len(value), option.get("min_length", 0), option.get("max_length", _LONGEST_TEXT), "characters"
        )
    elif isinstance(value, int | float):
        _check_range(name, value, option.get("min_value", -_LARGEST_NUMBER), option.get("max_value", _LARGEST_NUMBER))


def _check_range(name: str, value: float, least: float, most: float, unit: str = "") -> None:
    if value < least:
        raise SetupError(f"{name} must be at least {least:,} {unit}".rstrip() + ".")
    if value > most or math.isnan(value):
        raise SetupError(f"{name} must be at most {most:,} {unit}".rstrip() + ".")
