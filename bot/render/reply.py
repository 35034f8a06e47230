"""A message, free of any Discord library, that cannot exceed Discord's limits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TypeAlias

from bot.core.requests import Request
from bot.core.shown import BoardInfo
from bot.core.text import clip, length, one_line
from bot.render.charts.specs import Chart

MESSAGE_LIMIT = 2000
EMBED_LIMIT = 4096
MOST_OPTIONS = 25  # in a menu, or among suggestions
LABEL_LIMIT = 100  # of an option or a suggestion
BUTTON_LIMIT = 80
BUTTONS_PER_ROW = 5
# What a reply may fill, leaving space for the labels that are added when it is sent.
ROOM = MESSAGE_LIMIT - 400


@dataclass(frozen=True)
class File:
    """An attachment."""

    name: str
    data: bytes
    description: str | None = None


@dataclass(frozen=True)
class Button:
    """A control that makes a request when it is pressed."""

    label: str
    request: Request
    opens: bool = False  # a new, private message instead of replacing this one
    disabled: bool = False


@dataclass(frozen=True)
class Option:
    """One line of a menu, which makes a request when it is chosen."""

    label: str
    request: Request
    description: str | None = None
    selected: bool = False


@dataclass(frozen=True)
class Menu:
    """A drop-down list. One with no options is left out of the reply."""

    placeholder: str
    options: Sequence[Option]
    opens: bool = False


Controls: TypeAlias = Sequence[Menu | Sequence[Button]]


@dataclass(frozen=True)
class Reply:
    """All that one message shows, and the value that it was made from."""

    blocks: Sequence[str]  # markdown; empty ones are skipped
    controls: Controls = ()  # one row each; empty ones are skipped
    files: Sequence[File] = ()
    chart: Chart | None = None  # drawn and attached before sending
    boxed: bool = False  # in an embed, which holds more but suits neither tables nor small print
    labels: Sequence[str] = ()  # small print that is never dropped
    value: object = field(default=None, compare=False)  # what it was made from, which a script may have too

    def labelled(self, *labels: str) -> "Reply":
        """A copy with more small print."""
        return replace(self, labels=(*self.labels, *labels))

    @property
    def text(self) -> str:
        """The message itself."""
        footer = [small(label) for label in self.labels]
        room = MESSAGE_LIMIT - length("\n".join(footer))
        blocks = [] if self.boxed else _fitting(self.blocks, room)
        return "\n".join((*blocks, *footer))

    @property
    def embed(self) -> str:
        """The text of its embed, or nothing unless it is `boxed`."""
        return "\n".join(_fitting(self.blocks, EMBED_LIMIT)) if self.boxed else ""


def _fitting(blocks: Iterable[str], room: int) -> Iterator[str]:
    """A block that does not fit is left out whole, so that no code block is ever cut open."""
    for block in filter(None, blocks):
        if length(block) < room:
            room -= length(block) + 1
            yield block


def notice(text: str) -> Reply:
    """A reply that is only this text."""
    return Reply([text])


def small(*remarks: str) -> str:
    """One line of small print from the remarks that are not empty, or nothing."""
    text = " · ".join(filter(None, remarks))
    return f"-# {text}" if text else ""


@lru_cache(maxsize=4096)
def label(text: str, limit: int = LABEL_LIMIT) -> str:
    """Text fit for a button, a menu or a suggestion.

    There Discord reads no markdown, and allows no empty text.
    """
    return clip(one_line(text[: limit * 4]), limit) or "?"


def room_after(blocks: Iterable[str]) -> int:
    """How much more text a reply has room for after these blocks."""
    return ROOM - sum(length(block) + 1 for block in blocks)


@dataclass(frozen=True)
class Page:
    """Page `number` of `count`, from 1, which shows the rows from `start` up to `stop`."""

    number: int
    count: int
    start: int
    stop: int

    @classmethod
    def of(cls, number: int, rows: int, size: int) -> "Page":
        """The nearest page that exists: a button may be older than the data."""
        count = max(-(-rows // size), 1)
        number = min(max(number, 1), count)
        return cls(number, count, (number - 1) * size, number * size)

    def buttons(self, request_for: Callable[[int], Request]) -> list[Button]:
        """The row that turns pages, or none where there is only one page."""
        if self.count == 1:
            return []
        targets = (
            ("«", 1),
            ("‹", max(self.number - 1, 1)),
            (f"{self.number}/{self.count}", self.number),
            ("›", min(self.number + 1, self.count)),
            ("»", self.count),
        )
        return [Button(text, request_for(page), disabled=page == self.number) for text, page in targets]


def board_menu(boards: Sequence[BoardInfo], shown: BoardInfo, request_for: Callable[[BoardInfo], Request]) -> Menu:
    """Switches between a problem's GPUs. It is left out where there is only one."""
    if len(boards) < 2:
        return Menu("GPU", [])
    options = [
        Option(board.gpu, request_for(board), f"{board.ranked:,} ranked", selected=board.gpu == shown.gpu)
        for board in boards
    ]
    return Menu("GPU", options)
