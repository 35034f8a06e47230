"""A clock that is set back delays a message by no more than its own period."""

from datetime import timedelta

from bot.features.watch.news import ProblemAtMoment
from bot.features.watch.overtakes import QUIET, find_overtakes
from bot.features.watch.subscription import Digest, Subscription
from tests.builders import Sent, person, results_of
from tests.world import day


def at(now, *entries):
    return ProblemAtMoment(results_of([Sent(person(name), micros, day(0)) for name, micros in entries]), now)


def test_the_quiet_time_after_a_dm_still_holds_but_lasts_no_longer():
    entries, back = [("me", 10), ("a", 9), ("b", 8)], day(2) - timedelta(hours=2)
    seen, told = None, []
    for count, now in [(1, day(2)), (2, day(2)), (3, back), (3, back + QUIET / 2), (3, back + QUIET)]:
        found, seen = find_overtakes(at(now, *entries[:count]), person("me"), seen)
        told += [(now, each.place.rank) for each in found]
    assert told == [(day(2), 2), (back + QUIET, 3)]


def test_digests_go_on_daily_after_a_clock_that_was_a_year_ahead():
    daily = Subscription(1, 1, 1, 595, 3, day(366), None, Digest.DAILY)
    entries = [("a", 100)]
    seen, told = at(day(366), *entries).bookmark() | {"digest_at": day(366).timestamp()}, []
    for hours in range(6, 60, 6):
        entries.append((f"p{hours}", 100 - hours))
        moment = at(day(1) + timedelta(hours=hours), *entries)
        if moment.news(daily, seen)[0]:
            told.append(hours)
        seen = moment.next_bookmark(daily, seen)
    assert told == [6, 24, 48]
