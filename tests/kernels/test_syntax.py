"""A file reads the same on every supported Python."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.kernels import Reading, analyse, newer_syntax
from bot.kernels.syntax import Syntax
from tests.helpers import ROOT
from tests.kernels.samples import cuda, read

NEWER = [
    'x = f"tile_{SIZES["m"]}"',
    'x = f"{f"{f"{1}"}"}" "#" f"{y["#"]!r:>{z["w"]}}"',
    "x = f\"{'\\n'.join(parts)}\"",
    'x = f"{\n    y  # it\'s a comment\n\n}"',
    'x = f"""{y["""a"""]}\n{{"""',
    "type Tile = tuple[int, int]",
    "type Pair[T] = tuple[T, T]",
    "type Pair[T = int] = tuple[T, T]",
    "def first[T: (int, float), *Rest, **P](x: T): return x",
    "def first[T = int](x: T): return x",
    "class Box[\n    T,\n](Base): pass",
    'type(x).label = f"{y["a"]}"',
]
# tree-sitter-python rejects the first two, and is slow on the third.
AWKWARD = ["def f():\n    return (1 +\n  2)", "x = *(a), *[1]", "def f():\n    x = 1\n" + "    # old(code)\n" * 5000]


@pytest.mark.parametrize("python", NEWER + AWKWARD, ids=lambda python: python[:40])
def test_what_the_runners_accept_hides_no_kernel_and_moves_no_line(python):
    source = cuda("atomicAdd(x, 1);")
    analysis = read(f"{python}\n{source}")
    assert analysis == read("pass\n" * (python.count("\n") + 1) + source)
    assert (analysis.main_kernel.name, analysis.techniques) == ("scale", ("atomics",))


def test_cpp_in_a_newer_f_string_is_read_and_its_fields_lead_on():
    source = (
        'BODY = "__device__ void add(float* x) { atomicAdd(x, 1); }"\n'
        'SOURCE = f"""{"\\n".join([BODY])}\n__global__ void k(float* x) {{ add(x); }}"""\n'
        "def custom_kernel(data):\n    build(SOURCE, 'k')(data)\n"
    )
    analysis = read(source)
    assert (analysis.main_kernel.first_line, analysis.techniques) == (3, ("atomics",))


@pytest.mark.parametrize("broken", ["def broken(:", "if x:pass;else", "  indented = 1", "print 'a'", "x = t'{y}'"])
@pytest.mark.parametrize("python", ["", *NEWER[:4]])
def test_a_broken_file_is_blamed_on_its_own_line(python, broken):
    line = python.count("\n") + 2
    assert analyse(f"{python}\n{broken}\n".encode()).remark == f"It is not valid Python, at line {line}."


def blocks(depth, innermost, indent=lambda level: " " * level):
    return "".join(f"{indent(level)}if x:\n" for level in range(depth)) + indent(depth) + innermost


@pytest.mark.parametrize(
    "source",
    [
        blocks(700, "'a'"),
        f"{NEWER[0]}\n" + blocks(700, "'a'"),
        blocks(240, 'f"{' * 301),
        blocks(600, "'a'", lambda level: " " * (level - level % 25) + "\\\n" + " " * (level % 25)),
        'f"{' * 2000,
        "(" * 50_000,
    ],
    ids=["blocks", "after newer syntax", "both", "continued indents", "f-strings", "brackets"],
)
def test_deep_nesting_is_refused(source):
    assert analyse(source.encode()).reading is Reading.UNREADABLE


def test_a_broken_file_that_takes_too_long_is_still_called_broken(monkeypatch):
    monkeypatch.setattr(newer_syntax, "MOST_SECONDS", 0)
    assert analyse(b"x = 1\ndef broken(:\n").remark == "It is not valid Python, at line 2."


@st.composite
def strings(draw):
    prefix, quote = draw(st.sampled_from(["", "r", "f", "Rf"])), draw(st.sampled_from(["'", '"', "'''", '"""']))
    other_quote = "'" if '"' in quote else '"'
    scraps = ["a", "é", "#", "{x}", "\\\\", "\\\n", f"\\{quote[0]}", other_quote]
    if len(quote) == 3:
        scraps += ["\n", f"{quote[:2]} "]
    return prefix, quote, "".join(draw(st.lists(st.sampled_from(scraps), max_size=6)))


@given(
    st.sampled_from(["x = [{}]", "@wrap({})\ndef f(): pass", "def f(a=({})): pass", "with g(k=({})): pass"]),
    st.lists(st.tuples(strings(), st.sampled_from([" ", ", ", "\n", "  # it's \"\n"])), min_size=1, max_size=5),
)
def test_every_string_and_comment_is_found_where_it_was_written(statement, parts):
    text = statement.format("".join(f"{prefix}{quote}{body}{quote}{gap}" for (prefix, quote, body), gap in parts))
    syntax = Syntax(text)
    found = [(literal.prefix, text[slice(*literal.span)]) for literal in syntax.literals]
    assert found == [(prefix.lower(), body) for (prefix, _, body), _ in parts]
    assert [text[slice(*span)] for span in syntax.comments()] == [gap.strip() for _, gap in parts if "#" in gap]


def test_no_pattern_is_possessive_or_atomic():
    """Python before 3.11.5 matches some of these wrongly, and says nothing."""
    possessive = re.compile(r"(?<!\\)(?:[*?]|(?<=[])])\+|(?<=\\[dswDSW])\+|\{[\d,]+\}+)\+(?![],])|\(\?>")
    assert all(possessive.search(each) for each in (r"\s*+", r"\w++", "(a|b)++", "[ab]{0,9}+", "a?+", "(?>a)"))
    files = [
        path for folder in ("bot", "cogs") for path in (ROOT / folder).rglob("*") if path.suffix in (".py", ".toml")
    ]
    lines = [line for path in files for line in path.read_text().splitlines()]
    assert [line for line in lines if possessive.search(line)] == []
