import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.core.text import length
from bot.features.problems.prose import prose
from tests.strategies import PIECES

MORE = ["```\n", "\n```py\n", "`a`", "\n| a | b |", "\n|-|", "a   b\n", "\n* ", " **a b** ", "\n\n", "1 2 3\n", "  "]
descriptions = st.lists(st.sampled_from(PIECES + MORE), max_size=25).map("".join)


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("Give `x[i] * y` to a_b", "Give `x[i] * y` to a\\_b"),
        ("* `a` is **the input**\n  * x**2 + y**2", "- `a` is **the input**\n  - x\\*\\*2 + y\\*\\*2"),
        ("One\r\n```yml\r\na  [b_c]\r\n``` \r\nTwo", "One\n```\na  [b_c]\n```\nTwo"),
        ("```\nnever closed", "```\nnever closed\n```"),
        ("| m | time(us) |\n|---|---|\n| 128 | 5.50 |", "```\n  m  time(us)\n128      5.50\n```"),
        ("Times\nM    K     us\n7168 16384 8.6\nEnd", "Times\n```\nM    K     us\n7168 16384 8.6\n```\nEnd"),
        ("One.  Two.\nThree.  Four.", "One.  Two.\nThree.  Four."),
        ("an odd ` and <@1>", "an odd \\` and \\<\\@\u200b1\\>"),
    ],
)
def test_what_is_kept_and_what_is_text(text, markdown):
    assert prose(text, 200) == (markdown, True)


def test_a_long_description_is_cut_between_lines_and_closes_its_fence():
    assert prose("Intro\n```\n" + "row\n" * 99 + "```", 25) == ("Intro\n```\nrow\nrow\n```\n…", False)
    assert prose("word " * 99, 90) == ("word " * 16 + "\n…", False)


@given(descriptions, st.sampled_from([30, 100, 2000]))
def test_nothing_becomes_a_link_a_mention_or_an_open_fence(text, room):
    markdown, _ = prose(text, room)
    assert length(markdown) <= room
    tokens = MarkdownIt("commonmark").parse(f"{markdown}\n\nafter")
    assert tokens[-2].content == "after"
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} <= {"text", "softbreak", "code_inline", "strong_open", "strong_close"}
    assert not any("@everyone" in child.content or "<@1>" in child.content for child in inline if child.type == "text")
