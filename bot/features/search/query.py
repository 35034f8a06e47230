"""Whether a query is a tag or text."""

import re

from bot.core.errors import Mistake
from bot.core.text import one_line
from bot.services.findings import TAGS, CodeQuery

SHORTEST_TEXT = 3  # a trigram
_QUOTED = re.compile(r"[\"'`“”‘’„](.*)[\"'`“”‘’]")  # noqa: RUF001


def _spelling(text: str) -> str:
    """The same for all the ways to write one name."""
    return re.sub(r"[-_ ]", "", text.casefold()).replace("iz", "is")


_TAG_BY_SPELLING = {_spelling(word): name for name, tag in TAGS.items() for word in (name, tag.title)}


def names_a_tag(typed: str) -> bool:
    """Whether this is the name or the title of a technique or a toolchain."""
    return _spelling(typed) in _TAG_BY_SPELLING


def is_quoted(typed: str) -> bool:
    """Whether it stands in quotes, of any kind that a keyboard gives."""
    return bool(_QUOTED.fullmatch(typed))


def parse_query(typed: str) -> CodeQuery:
    """A tag if it names one, and otherwise text. Quotes make text of a tag's name."""
    typed = one_line(typed)
    quoted = _QUOTED.fullmatch(typed)
    if not quoted and names_a_tag(typed):
        return CodeQuery(tag=_TAG_BY_SPELLING[_spelling(typed)])
    text = quoted[1] if quoted else typed
    if typed and len(text.strip()) < SHORTEST_TEXT:
        where = " inside its quotes" if quoted else ""
        raise Mistake(
            f"Text to search for needs {SHORTEST_TEXT} characters or more{where}. Or pick a tag from the list."
        )
    return CodeQuery(text=text)
