"""Numbered excerpts of code."""

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.text import length, width
from bot.render.blocks import COLUMNS
from bot.render.excerpt import around, excerpt
from tests.strategies import texts

SOURCE = b"def f():\n    a = 1\n\n    b = 2\r\n    c = 3\n    d = needle\n    e = 5\n"


def test_lines_are_numbered_and_one_is_marked():
    assert excerpt(SOURCE, 6, "py", 500) == "```py\n 4 b = 2\n 5 c = 3\n►6 d = needle\n 7 e = 5\n```"


def test_without_such_a_line_it_shows_the_start_and_marks_nothing():
    for line in (0, 99):
        assert excerpt(SOURCE, line, "py", 500, most_lines=2) == "```py\n 1 def f():\n 2     a = 1\n```"


def test_the_marked_line_is_the_last_to_go():
    assert excerpt(SOURCE, 6, "py", 25) == "```py\n►6 d = needle\n```"
    assert excerpt(SOURCE, 6, "py", 10) == ""


def test_a_long_marked_line_is_folded_between_names():
    source = b"lane_accum += lane_accum * __shfl_down_sync(0xffffffffu, lane_accum);"
    rows = excerpt(source, 1, "cpp", 500, match="__shfl").split("\n")[1:-1]
    assert rows == ["►1 lane_accum += lane_accum *", "►  __shfl_down_sync(0xffffffffu,", "►  lane_accum);"]


def test_a_line_is_cut_around_its_match():
    assert around("total += 1; total += 2; Needle  (x); total += 3;", "needle (", 20) == "… 2; Needle  (x); t…"
    assert around("needle; total += 1; total += 2;", "needle", 12) == "needle; tot…"


def test_a_cut_leaves_no_stub_of_a_name_unless_the_match_is_in_it():
    line = "__global__ void __launch_bounds__(THREADS) gemv("
    assert around(line, "__launch_bounds__", 33) == "… void __launch_bounds__(THREADS…"
    assert around("x = a_very_long_name_with_needle_in_it;", "needle", 16) == "…ith_needle_in_…"


@given(st.text("ab ;\t界", max_size=600), texts, st.integers(0, 12_000), st.integers(300, 1500))
@settings(max_examples=60)
def test_a_match_is_in_view_on_a_phone_wherever_it_stands(before, others, lines_before, room):
    source = "\n" * lines_before + f"{before} NEEDLE {before}\n{others}"
    block = excerpt(source.encode(errors="replace"), lines_before + 1, "py", room, match="needle")
    (row,) = [row for row in block.split("\n") if row.startswith("►") and "NEEDLE" in row]
    assert width(row[: row.index("NEEDLE") + len("NEEDLE")]) <= COLUMNS
    assert length(block) <= room
    assert block.count("```") == 2
