from datetime import UTC, datetime

from bot.core.model import Person, Problem
from bot.core.text import bold_names, distinct_names
from bot.render.blocks import table
from bot.render.phrases import deadline_text, hint


def test_a_hint_names_the_gpu_only_where_there_is_a_choice():
    assert hint("top", Problem(595, "gemv", None, ("B200",)), "B200") == "`/top 595`"
    assert hint("top", Problem(901, "gemv", None, ("H100", "B200")), "B200", "me") == "`/top 901 B200 me`"


def test_a_deadline_at_the_end_of_2100_is_none():
    practice = Problem(1, "sort", datetime(2100, 12, 31, tzinfo=UTC))
    assert deadline_text(practice, datetime(2026, 1, 1, tzinfo=UTC)) == "No deadline"


def test_namesakes_stay_apart_in_a_narrow_table_and_nobody_is_their_own():
    first, second = Person("11111", "a_long_name"), Person("22222", "a_long_name")
    rows = [["1" * 19, name] for name in distinct_names([first, second]).values()]
    assert [line[20:] for line in table(["#", "Name"], rows).split("\n")[2:4]] == ["a_lo… (1111)", "a_lo… (2222)"]
    assert bold_names([first, first]) == {first: "**a\\_long\\_name**"}
