from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.errors import Mistake
from bot.core.moments import parse_moment, parse_since
from tests.builders import PROBLEM

NOW = datetime(2026, 1, 10, 12, tzinfo=UTC)
END = "23:59:59.999999"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (" Deadline ", "2025-11-29 06:59"),
        ("2025-11-20", f"2025-11-20 {END}"),
        ("2025/3/4", f"2025-03-04 {END}"),
        ("2025-11-20 18:30 UTC", "2025-11-20 18:30"),
        ("2025-11-20T18:30:05Z", "2025-11-20 18:30:05"),
        ("2025-11-20 18:30+02:00", "2025-11-20 16:30"),
        ("20.11.2025", f"2025-11-20 {END}"),
        ("11/20/2025 8:05", "2025-11-20 08:05"),
        ("4/4/2025", f"2025-04-04 {END}"),
        ("Nov 20, 2025", f"2025-11-20 {END}"),
        ("20th November 2025 at 6:30 PM", "2025-11-20 18:30"),
        ("2025-11-20 6pm", "2025-11-20 18:00"),
        ("2025-11-20 12am", "2025-11-20 00:00"),
        ("20 Nov 2025 18:30 -0800", "2025-11-21 02:30"),
        ("Yesterday", f"2026-01-09 {END}"),
        ("yesterday 6pm", "2026-01-09 18:00"),
        ("today", "2026-01-10 12:00"),
        ("3d ago", "2026-01-07 12:00"),
        ("Now", "2026-01-10 12:00"),
        *((typed, "2026-01-09 12:00") for typed in ("1d", "-1d", "24h", "1 day", "a day ago", "last 24 hours")),
        *((typed, "2026-01-03 12:00") for typed in ("1w", "last week", "past 7 days", "one week ago")),
        *((typed, "2025-12-10 12:00") for typed in ("1 month ago", "1mo", "last month")),
        *((typed, "2026-01-09 00:00") for typed in ("1d12h", "1d 12h ago", "1 day and 12 hours ago")),
        ("3 months ago", "2025-10-10 12:00"),
        ("1y", "2025-01-10 12:00"),
        ("90 minutes ago", "2026-01-10 10:30"),
        ("2026-01-10", "2026-01-10 12:00"),
        ("<t:1764399540:f>", "2025-11-29 06:59"),
    ],
)
def test_reads(typed, expected):
    assert parse_moment(typed, PROBLEM, NOW) == datetime.fromisoformat(f"{expected}Z")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("03/04/2025", "Write `2025-03-04` or `2025-04-03`"),
        ("03/04/2025 18:30", "Write `2025-03-04 18:30` or"),
        ("2025-11-20+05:00", "not a moment"),
        ("03/04/2025 6pm", "Write `2025-03-04 18:00` or"),
        *((typed, "not a moment") for typed in ("Nov 20", "Nov 2025", "Mon Nov 2025", "2025", "20251120", "6pm")),
        *((f"2025-11-20 {end}", "not a moment") for end in ("18", "6pm EST", "18:30 UTC+2", "13pm", "6.30pm")),
        ("2025-20-11", "not a moment"),
        ("1/1/0025", "not a moment"),
        ("01-02-03", "not a moment"),
        ("2025-02-30", "not a moment"),
        *((typed, "not a moment") for typed in ("3 moons ago", "1.5 months ago", "1d 5", "ago", "last friday")),
        ("999999w ago", "not a moment"),
        ("0001-01-01 00:00+14:00", "not a moment"),
        ("2026-01-11", "still to come"),
    ],
)
def test_refuses(typed, cause):
    with pytest.raises(Mistake, match=cause):
        parse_moment(typed, PROBLEM, NOW)


def test_since_starts_a_day_and_names_its_option():
    assert parse_since("yesterday", None, NOW) == datetime(2026, 1, 9, tzinfo=UTC)
    assert parse_since("2026-01-10", None, NOW) == datetime(2026, 1, 10, tzinfo=UTC)
    with pytest.raises(Mistake, match="Give `since` a moment in the past"):
        parse_since("2026-01-11", None, NOW)
    with pytest.raises(Mistake, match="needs a single problem"):
        parse_since("deadline", None, NOW)


def test_a_deadline_that_the_data_lacks():
    with pytest.raises(Mistake, match="no deadline"):
        parse_moment("deadline", replace(PROBLEM, deadline=None), NOW)


@given(st.text("0123456789-/:. dTZ+ago<>t", max_size=25) | st.datetimes().map(str) | st.dates().map(str))
def test_any_text_is_a_past_moment_or_a_mistake(typed):
    try:
        outcome = parse_moment(typed, PROBLEM, NOW) <= NOW
    except Mistake as mistake:
        outcome = len(str(mistake)) < 250
    assert outcome
