"""What `kernelrank ask --json` prints, and the controls of a reply as lines for `ask`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.cli.terminal import as_terminal_text
from bot.core.errors import SetupError
from bot.core.requests import Request, decode
from bot.render.labels import DataStatus
from bot.render.reply import Menu, Reply, label

_PRESS = re.compile(r"\s*press +(privately +)?(.*)", re.DOTALL)


@dataclass(frozen=True)
class Action:
    """A button, or a row of a menu."""

    label: str
    command: str  # pass it to `ask` unchanged, as one argument
    menu: str | None = None  # the menu's title, for one of its rows


@dataclass(frozen=True)
class ScriptAnswer:
    """The one object that is printed."""

    ok: bool  # false for a refusal or a failure, and then the exit status is 1
    text: str  # the reply as plain text
    kind: str | None = None  # the name of the type of `data`
    data: object = None  # the command's own value; null for a refusal
    files: Sequence[str] = ()  # the paths that were saved
    actions: Sequence[Action] = ()
    status: DataStatus | None = None  # null if no results could be read


@dataclass(frozen=True)
class Press:
    """A control, as a line names it."""

    request: Request
    private: bool


def answer_for_script(
    reply: Reply, *, ok: bool, private: bool, files: Sequence[str] = (), status: DataStatus | None = None
) -> ScriptAnswer:
    """`private` is whether only the caller saw the reply."""
    return ScriptAnswer(
        ok,
        as_terminal_text(f"{reply.embed}\n{reply.text}"),
        kind=None if reply.value is None else type(reply.value).__name__,
        data=reply.value,
        files=files,
        actions=list(_actions(reply, private)),
        status=status,
    )


def read_press(line: str) -> Press | None:
    """The control that an action's command stands for, or None for any other line."""
    found = _PRESS.fullmatch(line)
    if found is None:
        return None
    request = decode(found[2])
    if request is None:
        raise SetupError("That is no action. Pass one that `ask --json` or `ask --actions` printed, unchanged.")
    return Press(request, private=bool(found[1]))


def _actions(reply: Reply, private: bool) -> Iterator[Action]:
    for row in reply.controls:
        if isinstance(row, Menu):
            for option in row.options:
                yield Action(label(option.label), _command(option.request, private or row.opens), row.placeholder)
        else:
            for button in row:
                if not button.disabled:
                    yield Action(label(button.label), _command(button.request, private or button.opens))


def _command(request: Request, private: bool) -> str:
    verb = "press privately" if private else "press"
    return f"{verb} {request.encode(abridged=False)}"
