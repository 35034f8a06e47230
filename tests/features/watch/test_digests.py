import asyncio
import json
from dataclasses import replace
from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from bot.core.groups import Member
from bot.core.model import UNIDENTIFIED, Person
from bot.core.text import length
from bot.features.watch.changes import MOST_NOTED
from bot.features.watch.digests import digest
from bot.features.watch.news import Phase, ProblemAtMoment
from bot.features.watch.subscription import Digest, Subscription
from bot.render.reply import ROOM
from tests.builders import Sent, person, results_of
from tests.helpers import rows, tables, until
from tests.loopback_discord import CHANNEL
from tests.watching import MANAGER, assert_quiet, manager_in, next_post
from tests.world import PAST, day

EVENTS = Subscription(1, 1, 1, 595, 3, day(1), None)
DAILY = replace(EVENTS, digest=Digest.DAILY)


def hour(number):
    return day(1) + timedelta(hours=number)


def stored(bookmark):
    return json.loads(json.dumps(bookmark))


async def go_back(state, days):
    await state.sql("UPDATE kernelrank.subscription SET since = since - $1::interval", timedelta(days))
    await state.sql(
        "UPDATE kernelrank.bookmark SET seen = jsonb_set(seen, '{digest_at}', "
        "to_jsonb((seen->'digest_at')::numeric - $1)) WHERE seen ? 'digest_at'",
        days * 86400,
    )


async def days_pass(chat, state, days):
    await chat.stop()
    await go_back(state, days)
    await chat.start()


async def test_a_digest_comes_once_at_its_hour_and_only_if_something_moved(world, chat, state):
    assert "a daily digest of the top 10" in (await chat.slash("watch add", digest="daily", where=MANAGER)).text
    await chat.slash("watch add", digest="weekly", where=manager_in("88"))
    for who, micros in (("di", 9), ("di", 8), ("eve", 25)):
        await world.submit(who, micros)
    await assert_quiet(chat)

    await days_pass(chat, state, 3)
    post = await next_post(chat)
    assert (post.channel, "Daily digest" in post.text, "the record was beaten 2 times" in post.text) == (
        CHANNEL,
        True,
        True,
    )
    assert "**di** set a record of **8.0000 µs**, beating **ada**'s 10.000 µs by 20.0%." in post.text
    assert [row[1] for row in rows(post)] == ["▲3", "▼1", "▼1", "new", "▼2"]
    await chat.restart()
    await assert_quiet(chat)

    await days_pass(chat, state, 4)
    post = await next_post(chat)
    assert (post.channel, "Weekly digest" in post.text) == ("88", True)
    await assert_quiet(chat)


async def test_adding_again_changes_the_kind(world, chat):
    await chat.slash("watch add", digest="weekly", where=MANAGER)
    assert "top 10, weekly digest" in (await chat.slash("watch list", where=MANAGER)).text
    await chat.slash("watch add", where=MANAGER)
    assert "### 1 subscription\n" in (await chat.slash("watch list", where=MANAGER)).text
    await world.submit("bob", 1)
    assert "New record" in (await next_post(chat)).text


@given(st.sets(st.integers(1, 200), max_size=12), st.sets(st.integers(1, 200), max_size=30))
def test_whenever_it_looks_each_record_is_in_one_digest_and_no_day_has_two(record_hours, look_hours):
    sent = [Sent(person(f"p{at % 3}"), 1000 - at, hour(at)) for at in sorted(record_hours)]
    seen, told, days = ProblemAtMoment(results_of([]), day(1)).bookmark(), [], []
    for now in (*sorted(look_hours), 216):
        moment = ProblemAtMoment(results_of([each for each in sent if each.time <= hour(now)]), hour(now))
        for news in moment.news(DAILY, seen)[0]:
            told += [place.score for place, _ in news.changes.records]
            days.append(now // 24)
        seen = stored(moment.next_bookmark(DAILY, seen))
    assert told == [each.score for each in sent]
    assert days == sorted(set(days) - {0})


def test_a_climb_from_out_of_sight_is_counted_and_a_full_digest_fits():
    people = [Person(str(number), "_*" * 40) for number in range(MOST_NOTED + 15)]
    sent = [Sent(each, 10 + number, day(0)) for number, each in enumerate(people)]
    wide, seen = replace(DAILY, top=20), ProblemAtMoment(results_of(sent), day(1)).bookmark()
    results = results_of([*[None] * 15, *sent[15:], Sent(people[-1], 1, hour(1))])
    (news,) = ProblemAtMoment(results, day(2)).news(wide, seen)[0]
    reply = digest(news, results, wide, day(1))
    assert (rows(reply)[0][:2], len(rows(reply))) == (["1", "▲24"], 20)
    assert "more changes" in reply.text
    assert length(reply.text) <= ROOM + 25
    assert max(map(len, tables(reply)[0])) <= 32


@given(st.lists(st.sets(st.integers(0, 39)), min_size=2, max_size=4))
def test_no_change_of_a_groups_members_is_news(memberships):
    results = results_of([Sent(person(f"p{number}"), 10 + number // 2, day(0)) for number in range(40)])
    following, seen = replace(EVENTS, top=20, of_group=True), None
    for number, members in enumerate(memberships):
        moment = ProblemAtMoment(results, hour(number), [Member(f"p{each}", None, hour(number)) for each in members])
        assert moment.news(following, seen) == ([], None)
        seen = stored(moment.next_bookmark(following, seen))


def test_what_someone_does_just_after_joining_is_news():
    sent = [Sent(person("a"), 10, day(0)), Sent(person("b"), 20, day(0)), Sent(person("b"), 5, hour(2))]
    first, second = Member("a", None, day(1)), Member("b", None, hour(1))
    seen = ProblemAtMoment(results_of(sent[:2]), day(1), [first]).bookmark()
    (news,), _ = ProblemAtMoment(results_of(sent), hour(3), [first, second]).news(EVENTS, seen)
    assert [(place.name, beaten.name) for place, beaten in news.changes.records] == [("b", "a")]


def test_learning_who_someone_is_is_no_news():
    seen = ProblemAtMoment(results_of([Sent(Person(f"{UNIDENTIFIED}1", "a"), 10, day(0))]), day(1)).bookmark()
    assert ProblemAtMoment(results_of([Sent(person("a"), 10, day(0))]), day(2)).news(EVENTS, seen) == ([], None)


async def test_a_second_digest_in_a_channel_loses_nothing_and_its_removal_repeats_nothing(world, chat, state):
    await chat.slash("watch add", digest="daily", where=MANAGER)
    await world.submit("di", 9)
    await chat.caught_up()
    await chat.slash("watch add", problem="595", top=20, digest="daily", where=MANAGER)
    await chat.stop()
    # The second one's hour has come, and the first one's is an hour away.
    await go_back(state, 1)
    await state.sql("UPDATE kernelrank.subscription SET since = since + interval '1 hour' WHERE problem_id IS NULL")
    await chat.start()
    assert "**di** set a record of **9.0000 µs**" in (await next_post(chat)).text

    await chat.slash("watch remove", problem="595", where=MANAGER)
    await days_pass(chat, state, 1)
    await assert_quiet(chat)


def test_the_last_digest_comes_with_the_final_standings():
    weekly = replace(EVENTS, problem_id=None, digest=Digest.WEEKLY, since=PAST - timedelta(days=3))
    sent = [Sent(person("a"), 10, PAST - timedelta(days=4)), Sent(person("b"), 5, PAST - timedelta(days=2))]
    seen = ProblemAtMoment(results_of(sent[:1]), weekly.since).bookmark()
    (news,), phase = ProblemAtMoment(results_of(sent), PAST + timedelta(minutes=1)).news(weekly, seen)
    assert ([place.name for place, _ in news.changes.records], phase) == (["b"], Phase.FINAL)


async def test_subscribing_while_a_digest_is_being_written_does_not_repeat_it(world, chat, state):
    await chat.slash("watch add", digest="daily", where=MANAGER)
    await chat.stop()
    await world.submit("di", 9)
    await go_back(state, 1)
    async with state.server.connect(state.name) as blocker:
        await blocker.execute("BEGIN; LOCK kernelrank.outbox IN EXCLUSIVE MODE")
        await chat.start()
        await until(state.lock_waiters)
        adding = asyncio.create_task(chat.slash("watch add", problem="595", top=20, digest="daily", where=MANAGER))

        async def has_got_as_far_as_it_can():
            return adding.done() or await state.lock_waiters(at_least=2)

        await until(has_got_as_far_as_it_can)
    assert "now follows" in (await adding).text
    assert "**di** set a record" in (await next_post(chat)).text
    await days_pass(chat, state, 1)
    await assert_quiet(chat)
