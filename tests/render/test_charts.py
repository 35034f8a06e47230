import io
import warnings
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image

from bot.features.compare import drawing as speed_ups
from bot.features.compare.chart import Bar, SpeedUps
from bot.render.charts import style, timeline
from bot.render.charts.scales import DAY, ScoreScale, contest_ceiling, time_window, without_stragglers
from bot.render.charts.specs import Series, Timeline
from tests.strategies import pieces, scores

moments = st.floats(0, 4e9) | st.floats(1.76e9, 1.76e9 + 100)
dots = st.lists(st.tuples(moments, scores), min_size=1, max_size=6).map(sorted).map(tuple)


def drawn(draw, chart):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)  # such as a glyph that the font lacks
        picture = Image.open(io.BytesIO(draw(chart)))
    assert picture.width == 960
    return picture.convert("RGB")


def blue_pixels(picture):
    return sum(count for count, (red, _, blue) in picture.getcolors(1 << 20) if blue > red + 70)


@given(pieces, dots, st.none() | moments)
@example("_$x^$", ((1.76e9, 2e-5),), None)
@settings(max_examples=30)
def test_any_timeline_is_drawn(name, points, deadline):
    series = Series(name, "user 1", points, points, (points[0][0],))
    deadline = None if deadline is None else datetime.fromtimestamp(deadline, UTC)
    assert blue_pixels(drawn(timeline.draw, Timeline(name, "", "", (series,), points, (), deadline))) > 100


@given(pieces, st.lists(st.floats(1e-20, 1e20), max_size=17))
@settings(max_examples=10)
def test_any_speed_ups_are_drawn(name, ratios):
    bars = tuple(Bar(name * 9, ratio, "2×", is_noise=False) for ratio in (1e20, *ratios))
    assert blue_pixels(drawn(speed_ups.draw, SpeedUps(name, "", "", name, bars))) > 100


def test_one_slow_first_attempt_is_left_off_the_axis():
    scale = ScoreScale.around([[5000, 24, 20]], [])
    assert (scale.low < 20, 24 < scale.high < 25, scale.is_log) == (True, True, False)


def test_a_wide_range_gets_a_log_axis_and_one_point_gets_room():
    assert ScoreScale.around([[400, 200, 100, 50, 20]], []).is_log
    scale = ScoreScale.around([[20]], [])
    assert scale.low < 20 < scale.high


def test_the_opening_is_left_off_the_axis_unless_it_is_most_of_the_climb():
    contest = [(0, 900), (0.5, 60), (1, 24), (5, 22), (9, 20), (15, 19), (19, 18)]
    assert contest_ceiling(contest, stop=20) == 24
    assert contest_ceiling(contest, stop=2000) == 22
    assert contest_ceiling(contest[:3], stop=20) > 900


def test_a_slower_rival_is_not_taken_for_an_outlier():
    assert ScoreScale.around([[200, 150, 120, 100], range(19, 59)], []).high > 200


def test_one_much_later_attempt_is_left_off_the_axis():
    week = [number * DAY for number in range(7)]
    assert without_stragglers([*week, 300 * DAY]) == week
    assert without_stragglers([*week, 12 * DAY]) == [*week, 12 * DAY]


def test_a_far_deadline_does_not_squeeze_the_attempts():
    assert time_window([0, 10 * DAY], 12 * DAY)[1] > 12 * DAY
    assert time_window([0, 10 * DAY], 9000 * DAY)[1] < 11 * DAY


def test_a_name_that_no_font_has_falls_back():
    assert style.drawable("\U0001fae0\U0001fae0", 16, "user 1") == "user 1"
    assert style.drawable("\U0001fae0 fast", 16) == "fast"


def test_a_name_that_would_lose_a_letter_falls_back_whole():
    assert style.drawable_name("a\U00013000", 16, "user 1") == "user 1"
    assert style.drawable_name("\U0001fae0 fast", 16, "user 1") == "fast"


def moment(seconds):
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


@given(dots, dots, st.tuples(*[st.none() | moments] * 3), st.none() | scores)
@example(((1.76e9, 2e-5),), ((1.76e9, 2e-5),), (4e9, 1.77e9, 1.77e9), 1e-5)
@settings(max_examples=60)
def test_any_zoom_present_and_limit_is_drawn(mine, theirs, times, limit):
    deadline, since, now = map(moment, times)
    series = (Series("a", "a", mine, mine), Series("b", "b", theirs, theirs, (theirs[0][0],)), Series("c", "c", ()))
    chart = Timeline("t", "", "", series, theirs, ((mine[0][0], 0),), deadline, None, since, now, limit)
    assert blue_pixels(drawn(timeline.draw, chart)) > 100


def test_a_running_problems_axis_ends_now_and_not_at_its_deadline():
    assert 11 * DAY < time_window([0, 10 * DAY], 14 * DAY, now=11 * DAY)[1] < 12 * DAY
    assert time_window([0, DAY], 30 * DAY, now=20 * DAY)[1] > 20 * DAY
    assert time_window([0, DAY], 9000 * DAY, now=400 * DAY)[1] < 2 * DAY


def test_the_speed_of_light_is_drawn_unless_it_would_flatten_the_climb():
    def columns_with_the_line(climb, **changes):
        chart = Timeline("t", "", "", (Series("a", "a", climb, climb),), (), (), None, speed_of_light=8e-6)
        pixels = np.asarray(drawn(timeline.draw, replace(chart, **changes)), int)[200:]
        return (pixels[..., 0] > pixels[..., 2] + 100).any(axis=0).sum()

    climb = ((1.76e9, 50e-6), (1.76e9 + DAY, 19e-6), (1.76e9 + 3 * DAY, 18e-6))
    assert columns_with_the_line(climb[:2]) > 400
    assert columns_with_the_line(climb[1:]) == 0
    assert columns_with_the_line(climb, since=moment(1.76e9 + 2 * DAY)) == 0
