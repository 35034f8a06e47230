"""Whatever people are called, the page and the Markdown show it as text."""

from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.core.text import one_line
from bot.features.recap.as_html import as_html
from bot.features.recap.as_markdown import as_markdown
from bot.features.recap.document import Bullets, Document, Heading, Identifier, Strong, Table, paragraph
from bot.render.reply import File

PIECES = ("<script>", "</td>", '" onerror="', "&amp;", "![a](b)", "[a]", "(b)", "https://a.b", "12. ", "1) ", "\n\n")
HOSTILE = st.lists(st.sampled_from(PIECES) | st.sampled_from("\\`*_#|~-+=>:!<&' a\u202e"), max_size=6).map("".join)
NAMES = HOSTILE.map(one_line).filter(bool)


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.texts.append(data)


def both_forms(name):
    blocks = [
        Heading(2, name),
        paragraph(name),
        paragraph(Strong(name), " won with ", Identifier(name), "."),
        Bullets([[name]]),
        Table(("#", name), [("1", name)], text_columns=(1,)),
        File("chart.png", b"picture", name),
    ]
    document = Document(name, blocks)
    from_markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(as_markdown(document))
    return Parsed(as_html(document)), Parsed(from_markdown)


@given(NAMES)
def test_a_name_adds_no_markup_and_shows_as_typed(name):
    for hostile, tame in zip(both_forms(name), both_forms("NAME"), strict=True):
        assert hostile.tags == tame.tags
        # In Markdown, an identifier's backticks become apostrophes.
        shown, expected = "".join(hostile.texts), "".join(tame.texts).replace("NAME", name)
        assert shown.replace("`", "'") == expected.replace("`", "'")
