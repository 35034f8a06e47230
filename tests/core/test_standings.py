"""The four rules, against a statement of them in plain loops."""

import gc
import weakref
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.scoring import MeanRank, PlacePoints, PodiumPoints, SpeedOfLight
from bot.core.standings import OverallRanking, overall_standings
from tests.builders import PROBLEM, Sent, person, snapshot_of
from tests.world import FUTURE, day

WEIGHTS = {"B200": 3, "H100": 1, "A100": 2.5}
BOARDS = [{"problem": 595, "gpu": gpu, "weight": weight} for gpu, weight in WEIGHTS.items()]
RULES = [
    PlacePoints(rule="place_points", places=4, boards=BOARDS),
    PodiumPoints(rule="podium_points", boards=BOARDS),
    MeanRank(rule="mean_rank", boards=BOARDS),
    SpeedOfLight(rule="speed_of_light", boards=BOARDS),
]
LIMIT = (8.622 * 17.275 * 4.317) ** (1 / 3)  # on B200 only
entries = st.lists(st.tuples(st.sampled_from("abcdefg"), st.integers(7, 14), st.sampled_from([*WEIGHTS])), min_size=1)


def overall_of(rule, sent):
    rows = [Sent(person(who), micros / 1e6, day(1), gpu) for who, micros, gpu in sent]
    return OverallRanking(rule, snapshot_of(rows, replace(PROBLEM, gpus=(*WEIGHTS,))), FUTURE)


def expected_totals(rule, sent):
    boards = {}
    for who, micros, gpu in sorted(sent, key=lambda each: each[1]):
        boards.setdefault(gpu, {}).setdefault(who, micros)

    def points(who, gpu):
        times = boards[gpu]
        if who not in times:
            return max(map(len, boards.values())) + 1 if rule.rule == "mean_rank" else 0
        rank = 1 + sum(time < times[who] for time in times.values())
        return {
            "place_points": max(1 - list(times).index(who) / 4, 0),
            "podium_points": {1: 5, 2: 3, 3: 1}.get(rank, 0),
            "mean_rank": rank,
            "speed_of_light": min(100 * (LIMIT if gpu == "B200" else min(times.values())) / times[who], 100),
        }[rule.rule]

    divisor = sum(WEIGHTS[gpu] for gpu in boards) if rule.rule in ("mean_rank", "speed_of_light") else 1
    return {who: sum(WEIGHTS[gpu] * points(who, gpu) for gpu in boards) / divisor for who, _, _ in sent}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.rule)
@given(sent=entries)
def test_totals_and_ranks(rule, sent):
    overall, totals = overall_of(rule, sent), expected_totals(rule, sent)
    standings = overall.places_at(range(len(overall)))
    sign = -1 if rule.rule == "mean_rank" else 1

    assert {each.person.id: each.total for each in standings} == pytest.approx(totals)
    ranks = [1 + sum(sign * (other - totals[each.person.id]) > 1e-8 for other in totals.values()) for each in standings]
    assert [each.rank for each in standings] == ranks == sorted(ranks)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.rule)
@given(sent=entries)
def test_a_step_brings_what_it_promises(rule, sent):
    overall, who = overall_of(rule, sent), person(sent[0][0])
    before = overall.place_of(who)
    step = overall.best_improvement(before)
    if step is None:
        own_times = [micros for name, micros, _ in sent if name == who.id]
        faster = [(who.id, 1, gpu) for name, _, gpu in sent if name == who.id]
        if isinstance(rule, SpeedOfLight):
            assert all(place in (None, 1) for place in before.board_ranks) or min(own_times) < LIMIT
        else:
            assert overall_of(rule, sent + faster).place_of(who).total == pytest.approx(before.total)
        return

    margin = 1 - 1e-7 if step.time else 1 + 1e-12  # a first entry comes last
    after = overall_of(rule, [*sent, (who.id, step.target * 1e6 * margin, step.scored.board.gpu)]).place_of(who)

    assert step.total != before.total
    assert (after.total, after.rank, after.is_tied) == (pytest.approx(step.total), step.rank, step.is_tied)


def test_the_best_return_is_not_the_nearest_place():
    close_pack = [("b", 10.0, "H100"), ("c", 10.01, "H100"), ("d", 10.02, "H100"), ("a", 10.2, "H100")]
    overall = overall_of(RULES[1], [*close_pack, ("b", 10, "B200"), ("a", 20, "B200")])
    step = overall.best_improvement(overall.place_of(person("a")))
    assert (step.scored.board.gpu, step.target, step.total) == ("H100", pytest.approx(10e-6), 14)


def test_a_skipped_board_comes_before_a_speed_up_that_earns_less():
    crowd = [(who, 10 + number, "H100") for number, who in enumerate("bacdefg")]
    overall = overall_of(RULES[2], [*crowd, ("b", 10, "B200")])
    step = overall.best_improvement(overall.place_of(person("a")))
    assert (step.scored.board.gpu, step.time, step.total) == ("B200", None, 2)


def test_kept_standings_close_with_the_deadline_and_go_with_their_snapshot():
    snapshot = snapshot_of([Sent(person("a"), 1e-5, day(1))])
    running = overall_standings(RULES[0], snapshot, day(2), None)
    assert overall_standings(RULES[0], snapshot, day(3), None) is running
    ended = overall_standings(RULES[0], snapshot, FUTURE, None)
    assert (running.boards[0].is_open, ended.boards[0].is_open) == (True, False)

    kept = weakref.ref(ended)
    del snapshot, ended
    gc.collect()
    assert kept() is None
