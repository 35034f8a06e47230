"""Reads a slash command typed on one line, such as `/top 595 gpu:H100 at:3d ago`.

`as_client_sends` follows Discord's clients. `parse_command` also takes values in the options' order, for `ask`.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, TypeAlias

from discord import AppCommandOptionType, app_commands

from bot.core.errors import SetupError
from bot.core.text import one_line

_WORD = re.compile(r'(?:[^\s"]|"[^"]*")+')
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}
_WANTED = {
    AppCommandOptionType.integer: "a whole number",
    AppCommandOptionType.number: "a number",
    AppCommandOptionType.boolean: "true or false",
}
_LONGEST_NAME = 8  # in words

Tree: TypeAlias = app_commands.CommandTree[Any]
Command: TypeAlias = app_commands.Command[Any, ..., Any]
Invocation: TypeAlias = tuple[str, dict[str, object]]  # a command's name and its options


def readings(line: str, tree: Tree, is_name: Callable[[str], bool]) -> list[Invocation]:
    """What a line may mean in a terminal, to be tried in turn: values in order, then as a client sends it."""
    try:
        in_order = parse_command(line, tree, is_name)
    except SetupError:
        with suppress(SetupError):
            return [as_client_sends(line, tree)]
        raise
    with suppress(SetupError):
        sent = as_client_sends(line, tree)
        if sent != in_order:
            return [in_order, sent]
    return [in_order]


def as_client_sends(line: str, tree: Tree) -> Invocation:
    """Reads a line as Discord's clients do: bare text goes whole into the first required option.

    Text that a client would drop is refused.
    """
    command, rest = command_of(line, tree)
    parameters = {parameter.display_name: parameter for parameter in command.parameters}
    required = required_options(command, tree)
    bare, *pairs = re.split(rf"(?:^|\s)({'|'.join(parameters)}):(?!:)", rest)
    given = {key: value.strip() for key, value in zip(pairs[::2], pairs[1::2], strict=True)}
    if bare.strip():
        if not required or required[0] in given:
            raise SetupError(f"Write it as: {_usage(command, required)}")
        given[required[0]] = bare.strip()
    if not all(given.get(key) for key in required):
        raise SetupError(f"Write it as: {_usage(command, required)}")
    return command.qualified_name, {key: convert(parameters[key], value) for key, value in given.items()}


def required_options(command: Command, tree: Tree) -> list[str]:
    """The options registered with Discord as required. The command itself may answer without them."""
    return [option["name"] for option in command.to_dict(tree)["options"] if option["required"]]


def parse_command(line: str, tree: Tree, is_name: Callable[[str], bool] = lambda _: False) -> Invocation:
    """Values go in order, or by name. As in Discord, a named value runs on until the next name.

    Words in order that together pass `is_name` are one value, with no need of quotes.
    """
    command, rest = command_of(line, tree)
    name = command.qualified_name
    usage = _usage(command, required_options(command, tree))
    parameters = {parameter.display_name: parameter for parameter in command.parameters}

    ordered: list[str] = []
    named: dict[str, str] = {}
    for word in _WORD.findall(rest):
        key, colon, value = word.partition(":")
        if colon and key.lower() in parameters and not value.startswith(":"):
            named[key.lower()] = value
        elif colon and re.fullmatch(r"[a-z_]+", key) and not value.startswith(":"):  # cute::gemm is a value
            raise SetupError(f"/{name} has no option {key}. Write it as: {usage}")
        elif named:
            named[next(reversed(named))] += f" {word}"
        else:
            ordered.append(word)
    free = {key: parameter for key, parameter in parameters.items() if key not in named}
    placed = _place(list(_values(ordered, is_name)), free)
    named |= placed or {}
    if placed is None or any(each.required and key not in named for key, each in parameters.items()):
        raise SetupError(f"Write it as: {usage}")
    for key, value in named.items():
        # To /search, quotes mean something, unless they are there to set several words apart from the next value.
        if key != "query" or (" " in value and key in placed and len(placed) > 1):
            named[key] = value.replace('"', "")
    return name, {key: convert(parameters[key], value.strip()) for key, value in named.items()}


def command_of(line: str, tree: Tree) -> tuple[Command, str]:
    """The command, and the text after its name."""
    commands = {each.qualified_name: each for each in tree.walk_commands() if isinstance(each, app_commands.Command)}
    for size in (2, 1):
        words = line.strip().removeprefix("/").split(maxsplit=size)
        command = commands.get(" ".join(words[:size]).lower())
        if command:
            return command, "".join(words[size:])
    raise SetupError(f"That is no command. {_guess(line, list(commands))}")


def _guess(line: str, names: Sequence[str]) -> str:
    first, second, *_ = *line.strip().removeprefix("/").lower().split(), "", ""
    roots = get_close_matches(first, {name.split()[0] for name in names}, n=1)
    family = [name for name in names if name.split()[0] in roots]
    if not family:
        return f"The commands are {', '.join(f'/{name}' for name in names)}."
    by_last_word = {name.split()[-1]: name for name in family}
    close = [by_last_word[word] for word in get_close_matches(second, by_last_word, n=1)]
    return f"Did you mean {' or '.join(f'/{name}' for name in close or family)}?"


def _usage(command: Command, required: Sequence[str]) -> str:
    keys = (parameter.display_name for parameter in command.parameters)
    return " ".join((f"/{command.qualified_name}", *(key if key in required else f"[{key}]" for key in keys)))


def _values(words: Sequence[str], is_name: Callable[[str], bool]) -> Iterator[str]:
    """Splits words into values, keeping the words of a person's name together."""
    while words:
        size = next((n for n in range(min(len(words), _LONGEST_NAME), 1, -1) if is_name(" ".join(words[:n]))), 1)
        yield " ".join(words[:size])
        words = words[size:]


def _place(values: Sequence[str], free: Mapping[str, app_commands.Parameter]) -> dict[str, str] | None:
    """Gives each value to a free option, or returns None if one is left over.

    A switch or a fixed choice takes only its own words, wherever they stand.
    """
    placed: dict[str, str] = {}
    for value in values:
        unfilled = [key for key in free if key not in placed]
        chosen = (key for key in unfilled if value.lower() in (choice.value for choice in free[key].choices))
        fitting = (key for key in unfilled if _may_take(free[key], value))
        key = next(chosen, None) or next(fitting, None)
        last = next(reversed(placed), None)
        if key:
            placed[key] = value
        elif last and free[last].type is AppCommandOptionType.string:
            placed[last] += f" {value}"
        else:
            return None
    return placed


def _may_take(parameter: app_commands.Parameter, value: str) -> bool:
    if parameter.type is AppCommandOptionType.boolean:
        return value.lower() in _BOOLEANS
    if parameter.type is AppCommandOptionType.attachment:
        return "." in value  # so that a GPU is not taken for a file
    return parameter.required or not parameter.choices


def convert(parameter: app_commands.Parameter, text: str) -> object:
    """The value that `text` stands for in this option."""
    try:
        if parameter.type is AppCommandOptionType.integer:
            return int(text.removeprefix("#"))
        if parameter.type is AppCommandOptionType.number:
            return float(text.lower().rstrip("x×"))
        if parameter.type is AppCommandOptionType.boolean:
            return _BOOLEANS[text.lower()]
    except (KeyError, ValueError):
        wanted = _WANTED[parameter.type]
        raise SetupError(f'{parameter.display_name} must be {wanted}, not "{one_line(text)[:40]}".') from None
    return text.lower() if any(choice.value == text.lower() for choice in parameter.choices) else text
