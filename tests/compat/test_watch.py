"""The first release's names for /watch and /link work with their old arguments."""

import asyncio
from contextlib import aclosing

from bot.core.changes import Seat, Standings, changes
from bot.core.following import BoardNews, Situation, Subscription
from bot.db.outbox import Update, take_desk
from bot.watch.announcer import Announcer
from bot.watch.courier import Courier

from bot.db.state import State, query
from bot.render import announcements, watching
from bot.runtime.loop import running
from cogs.watch import Watch
from tests.builders import PROBLEM, Sent, person, results_of
from tests.helpers import names, until
from tests.watching import MANAGER, next_post
from tests.world import FUTURE, day

RESULTS = results_of([Sent(person("a"), 10, day(1)), Sent(person("b"), 9, day(2))])
SUBSCRIPTION = Subscription(1, 2, 3, 595, 3, day(0), None)


def test_standings_and_announcements():
    (board,) = RESULTS.boards
    after = Standings.of(board.ranking(), board.records())
    assert after.seat_of("a") == after.seats[1] == Seat.of(board.records()[0], rank=2)
    news = BoardNews(board, changes(Standings(seats=after.seats[1:]), after, top=3))
    told = announcements.board_news(news, RESULTS, top=3)
    assert ("**b** set a record" in told.text, names(told)) == (True, ["b", "a"])
    assert "**b** leads" in announcements.last_day(RESULTS, day(3)).text
    assert "**b** is first of 2" in announcements.final_standings(RESULTS, top=3)[0].text

    _, seen = Situation(results_of([Sent(person("a"), 10, day(1))]), day(1)).overtakes(person("a"), None)
    (fall,), _ = Situation(RESULTS, day(3)).overtakes(person("a"), seen)
    assert "**b** passed you" in announcements.overtaken(fall).text


def test_replies():
    assert "changes in the top 5" in watching.added(PROBLEM, 5, day(1)).text
    assert "(595), top 3" in watching.listing([SUBSCRIPTION], None, {595: RESULTS}).text
    assert watching.removed(2).text == "Removed 2 subscriptions."
    assert "no submissions yet" in watching.dms_on(None).text
    assert "**off**" in watching.dms_off().text
    assert "means **a**" in watching.linked(person("a")).text
    assert "link is removed" in watching.unlinked().text


def test_the_cog_has_all_three_commands():
    assert {command.name for command in Watch().get_app_commands()} == {"watch", "link", "unlink"}


def test_queries():
    assert "kernelrank.outbox" in query("enqueue")
    assert "kernelrank.link" in query("links")
    assert "kernelrank.migration" in query("prepare")


async def test_the_state_the_courier_and_the_announcer(world, chat, state, monkeypatch):
    await world.problem(deadline=FUTURE)
    with monkeypatch.context() as patch:
        patch.setattr("bot.features.watch.announcer.Announcer.run", lambda _: asyncio.Event().wait())
        await chat.slash("watch add", problem="595", where=MANAGER)

    store = await State.open(state.url)
    made = await store.subscribe(SUBSCRIPTION, {})
    assert await store.subscriptions(2) == [made]
    async with take_desk(store, 0.05) as desk, aclosing(Courier(chat.client, 0.05)) as courier:
        await desk.review(595, day(1), lambda _: [Update(made.id, {}, ["news"])])
        await courier.dispatch(desk, store, public={595})
        await courier.rest(0.05)
        assert (await next_post(chat)).text == "news"
    assert await store.unsubscribe(2, lambda _: True) == 1
    await store.close()

    async with running(Announcer(chat.client.services, client=chat.client).run()):
        await world.submit("ada", 1)
        await until(lambda: any("New record" in post.text for post in chat.posts))
