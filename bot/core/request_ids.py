"""What a command or a button asks for, and the text form that a button carries.

Sent messages keep these strings for ever: never rename a class or reorder its fields, and give a new field a
default and the last position. People and GPUs are `short_key`s. A request grants nothing: whoever presses is
checked as if they had typed it.

Text too long for a control is carried as its length and digest, and found again in the message that the control
is on. So a reply must show such text whole, as `plain` writes it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from hashlib import blake2b
from typing import ClassVar
from urllib.parse import unquote

from bot.core.text import ZERO_WIDTH_SPACE

LONGEST_REQUEST = 100 - len("show44|")

_KINDS: dict[str, type["Request"]] = {}
_PARSERS: dict[object, Callable[[str], object]] = {int: int, float: float, bool: lambda text: text == "1"}
_ESCAPES = str.maketrans({"%": "%25", ":": "%3A", "|": "%7C"})
_ABRIDGED = re.compile(r"%~(\d+)\.(\w+)")


@dataclass(frozen=True)
class Request:
    """A feature declares its own kinds, beside the code that uses them."""

    needs_results: ClassVar[bool] = True  # if not, its control works before any results have loaded

    def __init_subclass__(cls) -> None:
        _KINDS[cls.__name__] = cls

    def encode(self, *, abridged: bool = True) -> str:
        """The text that a control carries. If `abridged`, so are the longest texts in it, until it fits."""
        values = [getattr(self, field.name) for field in fields(self)]
        name = type(self).__name__
        parts = [_encoded(value) for value in values]
        texts = [index for index, value in enumerate(values) if isinstance(value, str)]
        for index in sorted(texts, key=lambda index: -len(parts[index].encode())):
            if abridged and len(":".join([name, *parts]).encode()) > LONGEST_REQUEST:
                parts[index] = f"%~{len(values[index])}.{_digest(values[index])}"
        return ":".join([name, *parts])


def _encoded(value: object) -> str:
    if isinstance(value, bool):
        return "1" if value else "0"
    return str(value).translate(_ESCAPES)


def decode(text: str, message: str = "") -> Request | None:
    """The request that a control carries, or None if this version cannot read it.

    `message` is the markdown of the message that the control is on.
    """
    name, *parts = text.split(":")
    try:
        kind = _KINDS[name]
        values = [
            _text(part, message) if field.type is str else _PARSERS[field.type](part)
            for field, part in zip(fields(kind), parts, strict=False)
        ]
        return kind(*values)
    except (KeyError, TypeError, ValueError):
        return None


def _text(part: str, message: str) -> str:
    abridged = _ABRIDGED.fullmatch(part)
    if not abridged:
        return unquote(part)
    size = int(abridged[1])
    digest = abridged[2]
    shown = re.sub(r"\\(.)", r"\1", message).replace(ZERO_WIDTH_SPACE, "")
    for start in range(len(shown) - size + 1):
        candidate = shown[start : start + size]
        if _digest(candidate) == digest:
            return candidate
    raise ValueError("the message does not show that text")


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=6).hexdigest()
