"""A 390 px screen shows 32 columns of a table."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.core.model import Person, to_micros
from bot.core.requests import Records, Top
from bot.features.records.page import records_page
from bot.features.records.reply import records_reply
from bot.features.top.page import top_page
from bot.features.top.reply import top_reply
from bot.render.numbers import Unit
from tests.builders import Sent, results_of
from tests.helpers import tables
from tests.world import day

NAME = "twelve_chars_and_then_some"


@given(
    size=st.integers(2, 150),
    step=st.floats(1.001, 1.03),
    days_apart=st.sampled_from([0.1, 1, 9]),
    mine=st.integers(0, 149),
    with_moves=st.booleans(),
    in_group=st.booleans(),
)
@example(size=150, step=1.03, days_apart=0.1, mine=0, with_moves=True, in_group=True)
@settings(max_examples=60)
def test_rank_time_and_the_start_of_the_name_show(size, step, days_apart, mine, with_moves, in_group):
    people = [Person(str(n), f"{NAME}{n}") for n in range(size)]
    results = results_of(
        [Sent(who, 18e-6 * step ** (size - n), day(20 + n * days_apart)) for n, who in enumerate(people)]
    )
    (board,), me, now = results.boards, people[mine % size], day(2000)
    request = Top(595, board.key, around=me.key, since=to_micros(day(21)) * with_moves)

    (ranking,) = tables(
        top_reply(top_page(request, board, [board], now, me, me, group=set(people) if in_group else None))
    )
    (history,) = tables(records_reply(records_page(Records(595, board.key), board, results, now)))

    place = board.ranking().place_of(me)
    (marked,) = (line for line in ranking if line.startswith("›"))
    assert str(place.rank) in marked
    assert Unit.fitting(18e-6).number(place.attempt.score) in marked
    assert max(map(len, ranking + history)) <= 32
    # Moves, a group's overall places, "late" and a year each take letters from the names.
    letters = 7 if with_moves or in_group else 12
    assert all(NAME[:letters] in line for line in ranking[1:])
    assert all(NAME[:8] in line for line in history[1:])
