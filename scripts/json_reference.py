"""Rewrites the list of types at the end of docs/json.md from the types themselves."""

import ast
import inspect
import re
import types
import typing
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date, timedelta
from enum import Enum
from pathlib import Path

from pydantic import BaseModel

from bot.cli.script_answer import ScriptAnswer
from bot.core.model import Person, Problem
from bot.render.as_data import LEFT_OUT_NAMES, LEFT_OUT_TYPES, PersonData, ProblemData, as_data
from bot.services.answers import feature_modules, load_features, look_ups

PAGE = Path(__file__).parent.parent / "docs/json.md"
START = "<!-- From here on, written by scripts/json_reference.py -->\n"
PLAIN = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null", object: "any"}
SHOWN_AS = {Person: PersonData, Problem: ProblemData}


def name_of(hint, wanted):
    """A type in words. Those with keys of their own are added to `wanted`."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Annotated:
        return name_of(arguments[0], wanted)
    if origin is typing.Literal:
        return " or ".join(f'"{each}"' for each in arguments)
    if origin in (typing.Union, types.UnionType):
        return " or ".join(dict.fromkeys(name_of(each, wanted) for each in arguments))
    if origin and issubclass(origin, Mapping):
        return f"{{string: {name_of(arguments[1], wanted)}}}"
    if origin:
        return f"[{', '.join(name_of(each, wanted) for each in arguments if each is not ...)}]"
    if hint in PLAIN:
        return PLAIN[hint]
    if issubclass(hint, date | timedelta):
        return "number" if hint is timedelta else "moment"
    if issubclass(hint, Enum):
        return " or ".join(f'"{as_data(each)}"' for each in hint)
    wanted.append(hint)
    return hint.__name__


def is_left_out(name, hint):
    if name in LEFT_OUT_NAMES:
        return True
    return any(isinstance(each, type) and issubclass(each, LEFT_OUT_TYPES) for each in (hint, *typing.get_args(hint)))


def keys_of(kind):
    hints = typing.get_type_hints(kind)
    if is_dataclass(kind):
        names = [field.name for field in fields(kind)]
    else:
        names = kind.model_fields if issubclass(kind, BaseModel) else kind._fields
    return {name: hints[name] for name in names if not is_left_out(name, hints[name])}


def comments_of(kind):
    """What is written beside each field, in the class and in those that it extends."""
    comments = {}
    for each in kind.__mro__:
        if each.__module__.startswith("bot."):
            source = inspect.getsource(each)
            for node in ast.parse(source).body[0].body:
                if isinstance(node, ast.AnnAssign):
                    comments.setdefault(node.target.id, source.splitlines()[node.end_lineno - 1].partition("  # ")[2])
    return comments


def section(kind, wanted):
    shown = SHOWN_AS.get(kind, kind)
    comments = comments_of(shown)
    purpose = " ".join(inspect.getdoc(shown).partition("\n\n")[0].split())
    purpose = re.sub(r"^/\w+", r"`\g<0>`", purpose)  # or the line would read as an example
    lines = [f"### {kind.__name__}", ""]
    if not purpose.startswith(f"{shown.__name__}("):  # which stands in for a missing docstring
        lines += [purpose, ""]
    for name, hint in keys_of(shown).items():
        comment = re.sub(r"\bNone\b", "null", comments.get(name, ""))
        lines.append(f"- `{name}` ({name_of(hint, wanted)}){': ' if comment else ''}{comment}")
    return "\n".join(lines).rstrip()


def reference():
    load_features()
    wanted = [ScriptAnswer]
    for look_up in look_ups.values():
        name_of(typing.get_type_hints(look_up)["return"], wanted)
    for module in feature_modules("value"):  # also those of commands that have no control
        wanted += [each for each in vars(module).values() if is_dataclass(each) and each.__module__ == module.__name__]
    sections = {}
    for kind in wanted:  # which grows
        if kind not in sections and not issubclass(kind, LEFT_OUT_TYPES):
            sections[kind] = section(kind, wanted)
    first, *others = sections.values()
    return "\n\n".join((first, *sorted(others))) + "\n"


def page():
    return f"{PAGE.read_text().partition(START)[0]}{START}\n{reference()}"


if __name__ == "__main__":
    PAGE.write_text(page())
