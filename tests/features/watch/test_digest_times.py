"""When a digest comes."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.errors import Mistake
from bot.db.state import StateDatabase
from bot.features.watch import store
from bot.features.watch.subscription import Digest, DigestTime, Subscription
from bot.features.watch.zones import read_zone, suggest_zones
from tests.loopback_discord import CHANNEL, GUILD
from tests.watching import MANAGER, assert_quiet, next_post


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def due_times(digest, hour, zone, since, count):
    subscription = Subscription(1, 1, 1, 595, 3, since, None, digest, digest_time=DigestTime(hour, zone, since))
    found = [since]
    for _ in range(count):
        found.append(subscription.next_digest_after(found[-1]))
    return found[1:]


@pytest.mark.parametrize(
    ("digest", "hour", "zone", "since", "expected"),
    [
        ("daily", 9, "Europe/Berlin", "2026-03-27 12:00", ["03-28 08:00", "03-29 07:00", "03-30 07:00"]),
        ("daily", 2, "America/New_York", "2026-03-07 00:00", ["03-07 07:00", "03-08 07:00", "03-09 06:00"]),  # skipped
        ("daily", 1, "America/New_York", "2026-10-31 12:00", ["11-01 05:00", "11-02 06:00", "11-03 06:00"]),  # twice
        ("daily", 0, "Asia/Kolkata", "2026-01-01 18:30", ["01-02 18:30", "01-03 18:30", "01-04 18:30"]),
        ("weekly", 9, "Australia/Sydney", "2026-03-23 23:00", ["03-30 22:00", "04-06 23:00", "04-13 23:00"]),
    ],
)
def test_it_keeps_to_the_local_hour_when_the_clocks_change(digest, hour, zone, since, expected):
    assert due_times(Digest(digest), hour, zone, utc(since), 3) == [utc(f"2026-{each}") for each in expected]


@given(
    st.sampled_from(["America/Nuuk", "America/Santiago", "Australia/Lord_Howe", "Europe/London", "Pacific/Chatham"]),
    st.integers(0, 23),
    st.sampled_from(Digest),
)
def test_a_year_has_one_digest_in_each_period(zone, hour, digest):
    times = due_times(digest, hour, zone, utc("2026-01-01 00:00"), timedelta(366) // digest.period)
    gaps = [later - earlier for earlier, later in pairwise(times)]
    assert max(abs(gap - digest.period) for gap in gaps) <= timedelta(hours=1)
    assert sum(f"{each.astimezone(ZoneInfo(zone)):%H:%M}" != f"{hour:02}:00" for each in times) <= 1


def test_zones_are_read_by_name_or_city_and_suggested():
    typed = ("europe/berlin", "New York", " utc ", "Asia/Calcutta")
    assert list(map(read_zone, typed)) == ["Europe/Berlin", "America/New_York", "UTC", "Asia/Calcutta"]
    firsts = [suggest_zones(each, 25)[0] for each in ("", "berl", "los a", "Australia/Syd", "Europe/Berlinn")]
    assert firsts == ["UTC", "Europe/Berlin", "America/Los_Angeles", "Australia/Sydney", "Europe/Berlin"]


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("Berlinn", "Did you mean `zone:Europe/Berlin`"),
        ("Istanbul", "`zone:Asia/Istanbul` or `zone:Europe/Istanbul`"),
        *((typed, "Name a large city") for typed in ("EST", "PST", "+2", "Etc/GMT+2", "UTC+2")),
    ],
)
def test_what_names_no_one_place_is_refused(typed, advice):
    with pytest.raises(Mistake) as refusal:
        read_zone(typed)
    assert advice in str(refusal.value)


async def test_a_new_hour_keeps_the_zone_and_what_was_collected(world, chat, state):
    assert "Add `digest:daily`" in (await chat.slash("watch add", hour=9, where=MANAGER)).text
    assert await chat.suggest("watch add", "zone", zone="toky") == [("Asia/Tokyo", "Asia/Tokyo")]
    hour = (datetime.now(ZoneInfo("Asia/Tokyo")).hour + 12) % 24
    await chat.slash("watch add", digest="daily", hour=(hour + 1) % 24, zone="tokyo", where=MANAGER)
    await world.submit("di", 9)
    changed = await chat.slash("watch add", digest="daily", hour=hour, where=MANAGER)
    assert f"- Now: top 10, daily digest at {hour:02}:00 Asia\\/Tokyo" in changed.text
    assert "Nothing changed" in (await chat.slash("watch add", digest="daily", where=MANAGER)).text

    # Its hour has passed since the last digest, but not since it was chosen.
    await chat.stop()
    await state.sql("UPDATE kernelrank.subscription SET since = since - interval '20 hours'")
    await state.sql("UPDATE kernelrank.bookmark SET seen = seen - 'digest_at'")
    await chat.start()
    await assert_quiet(chat)
    await state.sql("UPDATE kernelrank.subscription SET digest_chosen_at = since")
    assert "**di** set a record" in (await next_post(chat)).text


async def load(state, version):
    await (await state.connection()).execute(
        Path(__file__).with_name(f"state_version_{version}.sql").read_text("utf-8")
    )


async def test_the_digests_of_version_2_keep_their_time(state):
    await load(state, 2)
    opened = await StateDatabase.open(state.url)
    weekly, of_group, daily = await store.subscriptions(opened, int(GUILD))
    await opened.close()
    summer = utc("2027-07-01 00:00")
    assert daily.next_digest_after(summer) == utc("2027-07-01 04:19:48.715999")
    assert weekly.next_digest_after(summer) == utc("2027-07-06 04:19:48.805026")
    assert replace(of_group, waiting_since=None) == Subscription(
        3, 2002, 88, 595, 10, utc("2026-12-29 04:19:48.824527"), None, of_group=True, waiting=1
    )


async def test_what_version_2_had_not_yet_told_goes_out(world, chat, state):
    await load(state, 2)
    await state.sql("UPDATE kernelrank.bookmark SET as_of = now() - interval '1 minute', seen = seen - 'digest_at'")
    await state.sql("UPDATE kernelrank.subscription SET since = now() - interval '25 hours'")
    unsent = await state.sql("SELECT array[content, nonce] FROM kernelrank.outbox")
    await world.submit("bob", 9)
    await chat.start()
    posts = {post.channel: post for post in [await next_post(chat) for _ in range(2)]}
    assert [posts["88"].text, posts["88"].body["nonce"]] == unsent
    assert ("Daily digest" in posts[CHANNEL].text, "**bob** set a record" in posts[CHANNEL].text) == (True, True)
    await assert_quiet(chat)


async def test_a_subscription_of_version_1_can_become_a_digest(chat, state):
    await load(state, 1)
    reply = await chat.slash("watch add", problem="595", digest="weekly", zone="Europe/Berlin", where=MANAGER)
    assert "- Now: top 10, weekly digest at 09:00 Europe\\/Berlin\n- Before: top 3\n" in reply.text
