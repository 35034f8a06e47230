"""Awkward text and scores, for property tests."""

from hypothesis import strategies as st

PIECES = ["```", "`", "\n", "\r", "@everyone", "<@1>", "<t:1>", "[a](https://b.c)", "**", "_", "||", "\\", "# ", "> "]
PIECES += [
    "核",
    "🚀",
    "𝐀",
    "\u0301",
    "\u202e",
    "\u200d",
    "\x1b[0m",
    "\t",
    "007",
    "1. ",
    "- ",
    " ",
    "a",
    "$x$",
    "../",
    ";",
    ":",
]
pieces = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=6).map("".join)
texts = st.builds(lambda text, repeats: text * repeats, pieces, st.sampled_from([1, 1, 8, 3000]))
scores = st.floats(1e-7, 1e300) | st.floats(1e-5, 1e-4)
