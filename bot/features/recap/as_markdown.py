"""A document as Markdown, which links to its pictures as files beside it."""

from bot.core.text import one_line
from bot.features.recap.document import (
    Block,
    Bullets,
    Document,
    Figures,
    Heading,
    Identifier,
    Line,
    Link,
    Paragraph,
    Span,
    Strong,
    Table,
)
from bot.render.markdown import markdown_table, markdown_text
from bot.render.reply import File


def as_markdown(document: Document) -> str:
    """The text. `document.pictures` are the files that it needs."""
    return "\n\n".join(map(_block, (Heading(1, document.title), *document.blocks))) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {markdown_text(text)}"
        case Paragraph(line, _):
            return _line(line)
        case Bullets(lines):
            return "\n".join(f"- {_line(line)}" for line in lines)
        case Table(heading, rows, _):
            return markdown_table(list(map(markdown_text, heading)), (list(map(markdown_text, row)) for row in rows))
        case Figures(figures):
            return " · ".join(_line([Strong(number), f" {what}"]) for number, what in figures)
        case File(name, _, alt):
            return f"![{markdown_text(alt or '')}]({name})"


def _line(line: Line) -> str:
    return "".join(map(_span, line)).strip()


def _span(span: Span) -> str:
    match span:
        case Strong(text):
            return f"**{markdown_text(text) or '?'}**"
        case Identifier(text):
            return "`{}`".format(one_line(text).replace("`", "'") or "?")
        case Link(text, url):
            return f"[{markdown_text(text)}](<{url}>)"
        case str():
            # markdown_text trims, and the spaces at a span's ends part it from its neighbours.
            before = " " if span.startswith(" ") else ""
            after = " " if span.endswith(" ") else ""
            return f"{before}{markdown_text(span)}{after}" if span.strip() else before
