import re
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from bot.core.shapes import parse_spec
from bot.core.speed_of_light import benchmarked_shapes
from bot.core.text import width
from bot.render.blocks import COLUMNS
from bot.render.shapes import ShapeNames, shape_table
from tests.builders import PROBLEM

numbers = st.sampled_from([1, 8, 64, 7168, 16384, 52428800])
values = numbers | st.lists(numbers, min_size=1, max_size=9) | st.sampled_from([True, False, "cauchy", "bf16", "南北"])
shapes = st.dictionaries(st.sampled_from(["g", "k", "m", "num_experts_per_token"]), values, min_size=1)


def names(*texts, room=19):
    return ShapeNames.of([parse_spec(text) for text in texts], room)


def test_lists():
    specs = benchmarked_shapes(replace(PROBLEM, name="nvfp4_group_gemm"))
    wide, narrow = ShapeNames.of(specs), ShapeNames.of(specs, 12)
    assert wide.cells == ("8×7168×[80,…]×4096", "8×2048×[40,…]×7168", "2×4096×[192,…]×3072", "2×1536×[128,…]×4096")
    assert (narrow.heading, narrow.cells[0]) == ("g×k×n", "8×7168×4096")
    assert "not shown: m" in narrow.key


def test_what_tells_shapes_apart_is_the_last_to_go():
    shown = names("a: 11111; b: 11111; z: 1", "a: 11111; b: 11111; z: 2", "a: 22222; b: 22222; z: 2", room=9)
    assert (shown.heading, shown.cells) == ("a×z", ("11111×1", "11111×2", "22222×2"))


def test_shapes_that_nothing_short_tells_apart_are_numbered():
    shown = names("m: [1000, 2000, 3000, 4000]", "m: [1000, 2000, 3000, 4001]")
    assert (shown.cells, shown.key) == (("#1", "#2"), "shapes are numbered in the order they run")


@given(st.lists(shapes, min_size=1, max_size=6), st.integers(5, COLUMNS - len(" #1")))
def test_labels_fit_differ_and_cut_no_number(shapes, used):
    texts = ["; ".join(f"{key}: {value}" for key, value in shape.items()) for shape in shapes]
    specs = [parse_spec(text) for text in texts]

    table, shown = shape_table(["µs"], [["0" * used]] * len(specs), specs)

    lines = table.split("\n")[1:-1]
    assert max(map(width, lines)) <= COLUMNS
    assert [line.split()[-1] for line in lines[1:]] == list(shown.cells)
    assert len({*shown.cells}) >= len({*specs})
    for cell, text in zip(shown.cells, texts, strict=True):
        assert cell.startswith("#") or {*re.findall(r"\d+", cell)} <= {*re.findall(r"\d+", text)}
    assert {*re.findall(r"\d+", shown.key)} <= {*re.findall(r"\d+", " ".join(texts))}
