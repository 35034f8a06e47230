"""What /search offers while a query is typed.

It comes from fixed lists and what was typed, never from the index: that would be as secret as the code.
"""

from collections.abc import Iterator

from bot.core.errors import Mistake
from bot.core.people import fold, matching
from bot.core.text import one_line
from bot.features.search.query import names_a_tag
from bot.render.reply import LABEL_LIMIT, MOST_OPTIONS
from bot.services.findings import TAGS

ALL = "all"
_AS_TEXT = " · as text"
_EXAMPLES = (
    "tcgen05.mma",
    "cute::gemm",
    "cp.async.bulk",
    "ld.global",
    "mbarrier",
    "__shfl_xor_sync",
    "__launch_bounds__",
    "__builtin_amdgcn_mfma",
    "tl.dot_scaled",
    "tl.make_tensor_descriptor",
    "num_warps",
    "torch._scaled_mm",
)
_TAG_BY_LABEL = {f"{name} · {tag.title}": name for name, tag in TAGS.items()}
_OFFERS = [*_TAG_BY_LABEL.items(), *((text + _AS_TEXT, text) for text in _EXAMPLES)]
_SPELLINGS = [fold(label.removesuffix(_AS_TEXT)) for label, _ in _OFFERS]


def suggest_queries(typed: str) -> Iterator[tuple[str, str]]:
    """The label and the value of each suggestion."""
    if len(typed.encode()) > LABEL_LIMIT:
        return
    # Enter takes the first suggestion in place of the whole text.
    first = typed or ALL
    yield first, first
    if names_a_tag(typed):
        yield f'"{typed}"{_AS_TEXT}', f'"{typed}"'
    for position in matching(fold(typed), _SPELLINGS, MOST_OPTIONS - 1):
        label, value = _OFFERS[position]
        if value != typed:
            yield label, value


def unlabelled(query: str) -> str:
    """The value of a suggestion. Discord sends its label when a command is pasted or edited."""
    typed = one_line(query)
    if not typed:
        raise Mistake("That query has nothing visible in it. `/search all` lists all open code.")
    return _TAG_BY_LABEL.get(typed, typed.removesuffix(_AS_TEXT))
