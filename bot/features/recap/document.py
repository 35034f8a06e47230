"""A document as plain values, from which both the page and the Markdown are made. No string in it is markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from bot.render.reply import File


@dataclass(frozen=True)
class Strong:
    text: str


@dataclass(frozen=True)
class Identifier:
    """A name from someone's code."""

    text: str


@dataclass(frozen=True)
class Link:
    text: str
    url: str  # ours or a packaged write-up's, never a competitor's text


Span: TypeAlias = str | Strong | Identifier | Link
Line: TypeAlias = Sequence[Span]


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Paragraph:
    line: Line
    is_small: bool = False


@dataclass(frozen=True)
class Bullets:
    lines: Sequence[Line]


@dataclass(frozen=True)
class Table:
    heading: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: Sequence[int]  # these may wrap. The others are figures, set to the right


@dataclass(frozen=True)
class Figures:
    """A few numbers to show large, each with what it counts."""

    figures: Sequence[tuple[str, str]]


Block: TypeAlias = Heading | Paragraph | Bullets | Table | Figures | File  # a file is a PNG with its alt text


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]

    @property
    def pictures(self) -> list[File]:
        return [block for block in self.blocks if isinstance(block, File)]


def paragraph(*spans: Span) -> Paragraph:
    return Paragraph(spans)


def small_print(*sentences: str) -> Paragraph:
    return Paragraph([" ".join(filter(None, sentences))], is_small=True)
