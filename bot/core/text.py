"""Making other people's text harmless: visible characters only, and never read as markdown."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

from wcwidth import wcwidth

from bot.core.model import Person

T = TypeVar("T")

ELLIPSIS = "…"
ZERO_WIDTH_SPACE = "\u200b"
# Controls, bidi overrides, joiners, surrogates and private-use characters.
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Co"}
# Letters and symbols that draw nothing, which people use as blank names.
_BLANKS = frozenset("\u115f\u1160\u2800\u3164\uffa0")
# discord.utils.escape_markdown lets masked links, URLs, timestamps and mentions through.
_MARKUP = re.compile(r"[\\*_~`|<>\[\]#:/@]|^[-+]|(?<=^\d)\.(?= )|(?<=^\d\d)\.(?= )")


def length(text: str) -> int:
    """Length in UTF-16 units, the larger of the two ways Discord might count."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def printable(text: str) -> str:
    """`text` without controls and other characters that could hide or reorder what is shown."""
    return "".join(char for char in text if unicodedata.category(char) not in _UNPRINTABLE)


def one_line(text: str) -> str:
    """`text` as printable words with single spaces between them."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    spaced = "".join(" " if char.isspace() or char in _BLANKS else char for char in text)
    return " ".join(unicodedata.normalize("NFC", printable(spaced)).split())


def width(text: str) -> int:
    """Columns in a fixed-width font. A mark counts as one, so that a pile of them is cut short too."""
    return len(text) if text.isascii() else sum(max(wcwidth(char), 1) for char in text)


def clip(text: str, limit: int) -> str:
    """Cuts `text` short, with an ellipsis, to at most `limit` columns and UTF-16 units."""
    if text.isascii():
        return text if len(text) <= limit else text[: limit - 1] + ELLIPSIS
    if length(text) * 2 <= limit:  # no character is wider than two columns
        return text
    sizes = [max(width(char), length(char)) for char in text[: limit + 1]]
    if sum(sizes) <= limit:
        return text
    while sizes and sum(sizes) >= limit:
        sizes.pop()
    return text[: len(sizes)] + ELLIPSIS


def escaped(line: str) -> str:
    """One line as markdown that formats nothing, links nowhere and mentions nobody."""
    return _MARKUP.sub(r"\\\g<0>", line).replace("@", "@" + ZERO_WIDTH_SPACE)


@lru_cache(maxsize=4096)
def plain(text: str, limit: int = 40) -> str:
    """`text` as one line of markdown that shows exactly as typed, in at most `limit` characters of source."""
    line = clip(one_line(text[: limit * 8]), limit)
    while length(escaped(line)) > limit:
        line = line.removesuffix(ELLIPSIS)[:-1] + ELLIPSIS
    return escaped(line)


@lru_cache(maxsize=8192)
def display_name(person: Person) -> str:
    """What to call a person: their name or, if it shows nothing, the end of their id."""
    name = one_line(person.name[:200])
    visible = any(not unicodedata.category(char).startswith(("M", "Z")) for char in name)
    return name if visible else f"user {one_line(person.id)[-6:]}"


def distinct_names(people: Sequence[Person]) -> dict[Person, str]:
    """A name for each person that tells them apart: namesakes get the end of their id."""
    uses = Counter(display_name(person).casefold() for person in set(people))
    names = {}
    for person in people:
        name = display_name(person)
        if uses[name.casefold()] > 1:
            name = f"{clip(name, 9)} ({one_line(person.id)[-4:]})"
        names[person] = name
    return names


def bold_name(person: Person) -> str:
    """A person's name as bold markdown."""
    return f"**{plain(display_name(person))}**"


def bold_names(people: Sequence[Person]) -> dict[Person, str]:
    """Each person's name as bold markdown, with namesakes told apart."""
    return {person: f"**{plain(name)}**" for person, name in distinct_names(people).items()}


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun: `1 run`, `1,200 runs`."""
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"


def some_of(names: Sequence[str], most: int, *, separator: str = ", ", before_last: str = " and ") -> str:
    """A list in words that names at most `most`: `a, b and c`, or `a, b and 3 more`."""
    return "".join(listed(names, most, separator=separator, before_last=before_last))


def listed(items: Sequence[T], most: int, *, separator: str = ", ", before_last: str = " and ") -> list[T | str]:
    """The pieces of `some_of`, for items that are not plain text."""
    shown: list[T | str] = list(items[:most])
    if len(items) > most:
        shown.append(f"{len(items) - most:,} more")
        before_last = " and "
    pieces = shown[:1]
    for position, item in enumerate(shown[1:], 2):
        pieces += [before_last if position == len(shown) else separator, item]
    return pieces
