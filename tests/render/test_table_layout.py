from hypothesis import given
from hypothesis import strategies as st

from bot.core.text import width
from bot.render.blocks import COLUMNS, snippet, table
from tests.loopback_discord import wide_tables

# Wide letters, and narrow ones that take two UTF-16 units.
names = st.text("ab`南😀𝐀", min_size=1, max_size=30)


@given(st.lists(names, min_size=1, max_size=4), st.integers(1, 8), st.sampled_from([None, 1]))
def test_numbers_after_a_name_are_whole_and_in_line(names, after, gap):
    rows = [["1", name, *["12"] * after] for name in names]

    lines = table(["#", "Name", *"ABCDEFGH"[:after]], rows, after, gap=gap).split("\n")[1:-1]

    assert len({width(line) for line in lines}) == 1
    assert width(lines[0]) <= COLUMNS
    assert [line.split()[2:] for line in lines[1:]] == [["12"] * after] * len(names)


def test_a_gap_and_a_widest_name_may_be_given():
    heading, rows = ["#", "Name", "A"], [["1", "abcdefgh", "2"]]
    assert table(heading, rows, 1) == "```\n#  Name      A\n1  abcdefgh  2\n```"
    assert table(heading, rows, 1, gap=1, widest_name=5) == "```\n# Name  A\n1 abcd… 2\n```"


def test_the_loopback_discord_objects_to_a_wide_table_but_not_to_an_excerpt():
    def objections(*blocks):
        return len(wide_tables({"content": "\n".join(blocks)}))

    assert [objections(f"```\n{row}\n```") for row in ("x" * 32, "x" * 33, "南" * 17)] == [0, 1, 1]
    assert objections(snippet(b"x" * 60, "", 5, 500), "y" * 60, table(["#", "Name"], [["1", "z" * 60]])) == 0
