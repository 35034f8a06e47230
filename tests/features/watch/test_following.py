import json
from dataclasses import replace
from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from bot.core.model import Origin
from bot.features.watch.changes import MOST_NOTED, TopPlaces, place_changes
from bot.features.watch.news import Phase, ProblemAtMoment, phase_of
from bot.features.watch.overtakes import find_overtakes
from bot.features.watch.subscription import Subscription
from tests.builders import PROBLEM, Sent, person, results_of
from tests.world import PAST, day

CHANNEL = Subscription(1, 1, 1, 595, 3, day(0), None)


def sent(*entries):
    return [
        entry and Sent(person(entry[0]), entry[1], day(1) + timedelta(minutes=n)) for n, entry in enumerate(entries)
    ]


def standings(entries):
    (board,) = results_of(sent(*entries)).boards
    return TopPlaces.of(board.ranking(), board.records())


def summary(before, after, top=3):
    found = place_changes(standings(before), standings(after), top)
    return {
        kind: told
        for kind, told in {
            "records": [(place.name, beaten and beaten.name) for place, beaten in found.records],
            "climbs": [(place.name, place.rank) for place, _ in found.climbs],
            "removals": [place.name for place in found.removals],
            "promotions": [(place.name, place.rank) for place in found.promotions],
        }.items()
        if told
    }


BOARD = [("a", 10), ("b", 20), ("c", 30), ("d", 40)]


def test_what_is_a_change():
    assert summary([], BOARD[:1]) == {"records": [("a", None)]}
    assert summary(BOARD, [*BOARD, ("a", 9)]) == {"records": [("a", "a")]}
    assert summary(BOARD, [*BOARD, ("d", 9), ("c", 8)]) == {"records": [("d", "a"), ("c", "d")]}
    assert summary(BOARD, [*BOARD, ("d", 15)]) == {"climbs": [("d", 2)]}
    assert summary(BOARD, [*BOARD, ("d", 10)]) == {"climbs": [("d", 1)]}
    assert summary(BOARD, [BOARD[0], None, *BOARD[2:]]) == {"removals": ["b"], "promotions": [("c", 2), ("d", 3)]}
    assert summary([*BOARD, ("a", 5)], BOARD) == {"removals": ["a"]}


def test_records_count_from_the_best_result_that_is_left():
    found = summary([*BOARD, ("x", 5), ("x", 1)], [*BOARD, ("x", 5), None, ("b", 4)])
    assert (found["records"], found["removals"]) == ([("b", "a")], ["x"])
    assert summary([*BOARD, ("x", 1)], [*BOARD, None, ("b", 9), ("c", 8)])["records"] == [("b", "a"), ("c", "b")]


def test_a_problem_first_seen_after_its_end_gets_only_its_final_standings():
    assert ProblemAtMoment(results_of(sent(*BOARD)), day(40)).news(CHANNEL, None) == ([], Phase.FINAL)


def test_what_is_none():
    assert summary(BOARD, [*BOARD, ("b", 19)]) == {}
    assert summary(BOARD, [*BOARD, ("e", 35)]) == {}
    assert summary(BOARD, BOARD[:3]) == {}
    assert summary(BOARD, [*BOARD, ("d", 15)], top=1) == {}


def test_being_pushed_out_of_sight_is_no_removal():
    crowd = [(f"p{number}", 9 - number / 100) for number in range(MOST_NOTED + 5)]
    assert "removals" not in summary(BOARD, BOARD + crowd)


@given(st.lists(st.tuples(st.sampled_from("abcde"), st.integers(1, 30)), max_size=20), st.sets(st.integers(0, 20)))
def test_however_results_are_batched_each_record_is_told_once(entries, cuts):
    told, seen = [], ProblemAtMoment(results_of([]), day(2)).bookmark()
    for cut in (*sorted(cuts), 20):
        moment = ProblemAtMoment(results_of(sent(*entries[:cut])), day(2))
        told += [place.submission_id for news in moment.news(CHANNEL, seen)[0] for place, _ in news.changes.records]
        seen = json.loads(json.dumps(moment.bookmark()))
    assert told == [record.submission_id for record in moment.results.boards[0].records()]


def test_an_import_is_history_and_not_news():
    imported = replace(PROBLEM, origin=Origin.IMPORTED, revision="1")
    first = ProblemAtMoment(results_of(sent(*BOARD[1:]), imported), day(2))
    second = ProblemAtMoment(results_of(sent(*BOARD), replace(imported, revision="2")), day(40))
    assert first.news(CHANNEL, None) == second.news(CHANNEL, first.bookmark()) == ([], None)


def test_phases():
    minute = timedelta(minutes=1)
    finished = results_of([Sent(person("a"), 1, PAST - minute), Sent(person("b"), 1, PAST + minute, done=False)])
    running = results_of([Sent(person("a"), 1, PAST - minute, done=False)])
    assert [phase_of(finished, PAST + minutes * minute) for minutes in (-1441, -1440, 0, 2)] == [
        Phase.OPEN,
        Phase.LAST_DAY,
        Phase.LAST_DAY,
        Phase.FINAL,
    ]
    assert [phase_of(running, PAST + minutes * minute) for minutes in (2, 60)] == [Phase.AWAITING_RESULTS, Phase.FINAL]


def test_overtakes_in_the_quiet_time_are_told_together_after_it():
    seen, told = None, []
    entries = [("me", 10), ("a", 9), ("b", 8), ("c", 7)]
    for count, minutes in [(1, 0), (2, 1), (3, 2), (4, 15.9), (4, 16), (4, 60)]:
        moment = ProblemAtMoment(results_of(sent(*entries[:count])), day(2) + timedelta(minutes=minutes))
        found, seen = find_overtakes(moment, person("me"), seen)
        told += [(minutes, each.old_rank, each.place.rank, [rival.name for rival in each.by]) for each in found]
    assert told == [(1, 1, 2, ["a"]), (16, 2, 4, ["c", "b"])]


def test_losing_a_result_is_not_being_overtaken():
    entries = [("me", 10), ("a", 9), ("me", 5)]
    _, seen = find_overtakes(ProblemAtMoment(results_of(sent(*entries)), day(2)), person("me"), None)
    assert find_overtakes(ProblemAtMoment(results_of(sent(*entries[:2])), day(2)), person("me"), seen)[0] == []
