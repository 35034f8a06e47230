"""Replies say what changed and what still holds, and announcements read in order."""

import re
from dataclasses import replace
from datetime import UTC, datetime

from bot.core.text import length
from bot.features.watch.announcements import board_news
from bot.features.watch.news import ProblemAtMoment
from bot.features.watch.reply import list_reply
from bot.features.watch.subscription import Digest, DigestTime, Subscription
from bot.features.watch.value import ListedSubscription, SubscriptionList
from bot.render.reply import MESSAGE_LIMIT
from tests.builders import PROBLEM, Sent, person, results_of
from tests.helpers import names
from tests.watching import MANAGER, next_post
from tests.world import FUTURE, day

CHANNEL = Subscription(1, 1, 1, 595, 3, day(0), None)
GEMV = "**nvfp4\\_gemv (595)**"


def announced(before, after):
    sent = [Sent(person(name), micros, day(1 + number / 1000)) for number, (name, micros) in enumerate(before + after)]
    seen = ProblemAtMoment(results_of(sent[: len(before)]), day(2)).bookmark()
    (news,), _ = ProblemAtMoment(results_of(sent), day(2)).news(CHANNEL, seen)
    return board_news(news, results_of(sent), CHANNEL.top).text


def test_records_read_oldest_first_and_the_latest_is_never_left_out():
    text = announced([("a", 100)], [("b", micros) for micros in range(99, 9, -1)])
    told = [float(each) for each in re.findall(r"record of \*\*([\d.]+)", text)]
    assert told == list(range(9 + len(told), 9, -1))
    assert (f"…and {90 - len(told)} more changes." in text, length(text) < MESSAGE_LIMIT) == (True, True)


def test_a_faster_time_that_gains_no_place_says_what_changed():
    board = [("a", 10), ("b", 20), ("c", 30)]
    assert "**b** improves from 20.000 s to 19.000 s and stays **#2**." in announced(board, [("b", 19), ("d", 25)])
    assert "to 19.000 s, but falls from #2 to **#3**." in announced(board, [("b", 19), ("d", 15)])


async def test_a_hint_opens_the_board_that_was_announced(world, chat):
    await world.problem(901, "softmax", FUTURE, gpus=("H100", "B200"))
    for who, micros, gpu in (("cy", 5, "H100"), ("di", 6, "H100"), ("eve", 7, "H100"), ("ada", 20, "B200")):
        await world.submit(who, micros, 901, gpu)
    await chat.slash("watch add", problem="901", where=MANAGER)
    await chat.slash("watch me")
    await world.submit("bob", 10, 901, "B200", at=datetime.now(UTC))
    for post in [await next_post(chat) for _ in range(2)]:
        assert names(await chat.typed(re.search("`(/top .*?)`", post.text)[1])) == ["bob", "ada"]


async def test_adding_again_says_what_it_replaced(chat):
    async def add(**options):
        return (await chat.slash("watch add", problem="595", where=MANAGER, **options)).text

    assert (await add(top=5)).startswith(f"This channel now follows {GEMV}.")
    assert (await add(top=5)).startswith("Nothing changed")
    assert (await add()).startswith(f"Changed how this channel follows {GEMV}.\n- Now: top 3\n- Before: top 5\n")
    assert "is not sent" not in await add(digest="daily")
    assert "the digest that was being collected is not sent" in await add()


async def test_removing_names_what_went_and_what_is_still_announced(world, chat):
    async def remove(problem):
        return (await chat.slash("watch remove", problem=problem, where=MANAGER)).text

    await world.problem(597, "finished")
    await chat.slash("watch add", problem="597", where=MANAGER)
    await chat.slash("watch add", problem="595", where=MANAGER)
    both = (await chat.slash("watch add", where=MANAGER)).text
    assert (f"It still follows {GEMV} and **finished (597)**." in both, "only one speaks" in both) == (True, True)

    assert (await remove("595")).startswith(f"Removed the subscription to {GEMV}, but **it is still announced**.")
    assert (await remove("595")).startswith("Nothing changed: problem 595 is not followed by name.")
    assert await remove("597") == (
        "This channel no longer follows **finished (597)**.\nIt still follows **every running problem**."
    )
    assert (await remove("all")).endswith("Nothing is announced here now.")


def test_the_longest_list_loses_no_subscription():
    chosen = DigestTime(9, "America/North_Dakota/New_Salem", day(0))
    longest = replace(CHANNEL, digest=Digest.WEEKLY, digest_time=chosen, waiting=10, waiting_since=day(1))
    problem = replace(PROBLEM, name="x" * 60)
    listed = [ListedSubscription(replace(longest, channel_id=10**18 + number), problem) for number in range(25)]
    (whole,) = list_reply(SubscriptionList(listed, None)).files
    assert whole.data.count(b"10 messages waiting") == 25
