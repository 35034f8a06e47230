"""A document as one page that loads nothing and runs nothing."""

import re
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from html import escape

from bot.core.text import printable
from bot.features.recap.document import (
    Block,
    Bullets,
    Document,
    Figures,
    Heading,
    Identifier,
    Link,
    Paragraph,
    Span,
    Strong,
    Table,
)
from bot.render.reply import File

_STYLE = """
:root { color-scheme: dark; --faint: #a9afba; --rule: #3b3e45; }
body { max-width: 42rem; margin: 0 auto; padding: 1rem 1rem 3rem; background: #1e1f22; color: #e6e8eb;
  font: 1rem/1.55 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.9rem; line-height: 1.2; margin-bottom: .5rem; }
h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 2px solid var(--rule); line-height: 1.25; }
h3 { margin: 1.75rem 0 .25rem; color: #f0c566; }
p, ul { margin: .6rem 0; }
ul { padding-left: 1.2rem; }
li { margin: .4rem 0; }
a { color: #7ab7ff; }
b { color: #fff; }
code { font-size: .88em; }
img { width: 100%; margin: .5rem 0; border-radius: .5rem; }
.small { color: var(--faint); font-size: .85rem; }
.table { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .92rem; font-variant-numeric: tabular-nums; }
th, td { padding: .35rem .3rem; border-bottom: 1px solid var(--rule); text-align: right; vertical-align: top; }
td { white-space: nowrap; }
th { color: var(--faint); font-size: .8rem; vertical-align: bottom; overflow-wrap: normal; }
th:first-child:not(.text) { width: 1%; }
.text { min-width: 6rem; text-align: left; white-space: normal; }
:not(.text) + .text { padding-left: .6rem; }
.figures { display: flex; flex-wrap: wrap; gap: .5rem; margin: 1rem 0; }
.figures div { flex: 1 1 8rem; padding: .6rem; border-radius: .5rem; background: #2b2d31; color: var(--faint); }
.figures b { display: block; font-size: 1.5rem; }
@media (max-width: 30rem) { table { font-size: .85rem; } th { font-size: .68rem; } th, td { padding: .35rem .2rem; } }
"""
_BEFORE_UNIT = re.compile(r"(?<=\d) (?=[mµn]?s\b)")  # where a line must not break
_STYLE_HASH = b64encode(sha256(_STYLE.encode()).digest()).decode()
_POLICY = f"default-src 'none'; img-src data:; style-src 'sha256-{_STYLE_HASH}'; base-uri 'none'; form-action 'none'"


def as_html(document: Document) -> str:
    """The whole page, with its pictures inside it."""
    lines = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{_text(document.title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>",
        f"<h1>{_text(document.title)}</h1>",
        *map(_block, document.blocks),
        "</body>\n</html>\n",
    ]
    return "\n".join(lines)


def _block(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"<h{level}>{_text(text)}</h{level}>"
        case Paragraph(line, is_small):
            return f'<p class="small">{_line(line)}</p>' if is_small else f"<p>{_line(line)}</p>"
        case Bullets(lines):
            return "\n".join(("<ul>", *(f"<li>{_line(line)}</li>" for line in lines), "</ul>"))
        case Table(heading, rows, text_columns):
            lines = [_row("th", heading, text_columns), *(_row("td", row, text_columns) for row in rows)]
            return "\n".join(('<div class="table"><table>', *lines, "</table></div>"))
        case Figures(figures):
            tiles = (f"<div><b>{_text(number)}</b> {_text(what)}</div>" for number, what in figures)
            return f'<div class="figures">{"".join(tiles)}</div>'
        case File(_, data, alt):
            return f'<img alt="{_text(alt or "")}" src="data:image/png;base64,{b64encode(data).decode()}">'


def _row(tag: str, cells: Sequence[str], text_columns: Sequence[int]) -> str:
    row = ""
    for column, cell in enumerate(cells):
        if column in text_columns:
            row += f'<{tag} class="text"><bdi>{_text(cell)}</bdi></{tag}>'
        else:
            row += f"<{tag}>{_text(cell)}</{tag}>"
    return f"<tr>{row}</tr>"


def _line(line: Sequence[Span]) -> str:
    return "".join(map(_span, line))


def _span(span: Span) -> str:
    match span:
        case Strong(text):
            return f"<b><bdi>{_text(text)}</bdi></b>"  # a right-to-left name must not reorder the figures beside it
        case Identifier(text):
            return f"<code>{_text(text)}</code>"
        case Link(text, url):
            return f'<a href="{_text(url)}" rel="noreferrer">{_text(text)}</a>'
        case str():
            return _text(span)


def _text(text: str) -> str:
    return _BEFORE_UNIT.sub("&nbsp;", escape(printable(text)))
