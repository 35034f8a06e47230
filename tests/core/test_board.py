from hypothesis import given
from hypothesis import strategies as st

from tests.builders import Sent, person, results_of
from tests.world import day

# Few values of each, so that ties in score and in time are common.
histories = st.lists(
    st.builds(
        Sent,
        st.sampled_from("abcd").map(person),
        st.integers(1, 6).map(float),
        st.integers(1, 6).map(day),
        st.just("B200"),
    ),
    max_size=14,
)


def by_hand(sent):
    bests = {}
    for id_, each in sent:
        bests[each.person] = min(bests.get(each.person, (9,)), (each.score, each.time, id_))
    return [(1 + sum(other[0] < best[0] for other in bests.values()), best[2]) for best in sorted(bests.values())]


@given(histories, st.integers(0, 7).map(day))
def test_standings_at_any_moment_are_those_of_the_submissions_until_then(sent, moment):
    (board,) = results_of(sent).boards
    found = [(place.rank, place.attempt.submission_id) for place in board.ranking(moment).places()]
    assert found == by_hand([(id_, each) for id_, each in enumerate(sent, 1) if each.time <= moment])


@given(histories)
def test_records_and_bests_only_improve_and_end_at_the_top(sent):
    (board,) = results_of(sent).boards
    climbs = [(board.bests_of(place.attempt.person), place.attempt) for place in board.ranking().places()]
    for climb, last in [*climbs, *([(board.records(), board.ranking().leader)] if sent else [])]:
        assert climb[-1] == last
        assert [step.score for step in climb] == sorted({step.score for step in climb}, reverse=True)
        assert [step.time for step in climb] == sorted(step.time for step in climb)
