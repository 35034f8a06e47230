"""Whether a query is tags or text."""

import re

from bot.core.errors import Mistake
from bot.core.text import one_line
from bot.services.findings import TAGS, CodeQuery

SHORTEST_TEXT = 3  # a trigram
_QUOTED = re.compile(r"[\"'`“”‘’„](.*)[\"'`“”‘’]")  # noqa: RUF001
_BETWEEN_TAGS = re.compile(r",? and |[ ,+]+", re.IGNORECASE)


def _spelling(text: str) -> str:
    """The same for all the ways to write one name."""
    return re.sub(r"[-_ ]", "", text.casefold()).replace("iz", "is")


_TAG_BY_SPELLING = {_spelling(word): name for name, tag in TAGS.items() for word in (name, tag.title)}


def names_a_tag(typed: str) -> bool:
    """Whether this is the name or the title of a technique or a toolchain."""
    return _spelling(typed) in _TAG_BY_SPELLING


def tags_named(typed: str) -> tuple[str, ...]:
    """The tags that these words name, in their order. None unless every word belongs to one."""
    if names_a_tag(typed):
        return (_TAG_BY_SPELLING[_spelling(typed)],)
    words = _BETWEEN_TAGS.split(typed)
    tags = []
    while words:
        # The longest name first: "cuda graphs" is one tag.
        size = next((size for size in range(len(words), 0, -1) if names_a_tag("".join(words[:size]))), 0)
        if not size:
            return ()
        tags.append(_TAG_BY_SPELLING[_spelling("".join(words[:size]))])
        del words[:size]
    return tuple(dict.fromkeys(tags))


def is_quoted(typed: str) -> bool:
    """Whether it stands in quotes, of any kind that a keyboard gives."""
    return bool(_QUOTED.fullmatch(typed))


def parse_query(typed: str) -> CodeQuery:
    """Tags if it names only tags, and otherwise text. Quotes make text of a tag's name."""
    typed = one_line(typed)
    quoted = _QUOTED.fullmatch(typed)
    tags = tags_named(typed)
    if tags:
        return CodeQuery(tags)
    text = quoted[1] if quoted else typed
    if typed and len(text.strip()) < SHORTEST_TEXT:
        where = " inside its quotes" if quoted else ""
        raise Mistake(
            f"Text to search for needs {SHORTEST_TEXT} characters or more{where}. Or pick a tag from the list."
        )
    return CodeQuery(text=text)
