"""The first release's names for /watch and /link, where their arguments or their home have changed."""

from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

import discord

import sql
from bot.core.board import Board
from bot.core.model import Person, Problem
from bot.core.results import Results
from bot.core.text import counted
from bot.db.state import StateDatabase
from bot.features.links.reply import link_reply
from bot.features.links.value import OwnLink
from bot.features.watch import announcements, announcer, reply, store
from bot.features.watch import news as watch_news
from bot.features.watch.changes import NotedPlace, PlaceChanges, TopPlaces
from bot.features.watch.delivery import Dispatcher
from bot.features.watch.news import Bookmark, ProblemAtMoment
from bot.features.watch.outbox import LockedOutbox
from bot.features.watch.overtakes import Overtaken, find_overtakes
from bot.features.watch.subscription import NOT_STORED, Subscription
from bot.features.watch.value import ListedSubscription, OvertakeDms, Subscribed, SubscriptionList
from bot.render.reply import Reply
from bot.services.container import Services
from cogs.links import Links
from cogs.support.courier import DiscordCourier
from cogs.watch import Watching

# bot.core.changes and bot.core.following


class Standings(TopPlaces):
    def __init__(self, seats: Sequence[NotedPlace] = (), records: Sequence[NotedPlace] = ()) -> None:
        super().__init__(seats, records)

    @property
    def seats(self) -> Sequence[NotedPlace]:
        return self.places

    def seat_of(self, user_id: str) -> NotedPlace | None:
        return self.place_of(user_id)


@dataclass(frozen=True)
class BoardNews:
    board: Board
    changes: PlaceChanges


class Situation(ProblemAtMoment):
    def overtakes(self, person: Person | None, seen: Bookmark | None) -> tuple[list[Overtaken], Bookmark]:
        return find_overtakes(self, person, seen)


# bot.db.state


def query(name: str) -> str:
    with suppress(AttributeError):
        return sql.query(f"features/watch/{name}")
    return sql.query("db/prepare_state" if name == "prepare" else f"db/{name}")


class State(StateDatabase):
    async def subscriptions(self, owner_id: int) -> list[Subscription]:
        return await store.subscriptions(self, owner_id)

    async def subscribe(self, wanted: Subscription, bookmarks: Mapping[int, Bookmark]) -> Subscription:
        return await store.subscribe(self, wanted, bookmarks)

    async def unsubscribe(self, owner_id: int, which: Callable[[Subscription], bool]) -> int:
        return len(await store.unsubscribe(self, owner_id, which))


# bot.render.announcements


def board_news(news: BoardNews, results: Results, top: int) -> Reply:
    after = TopPlaces.of(news.board.ranking())
    return announcements.board_news(watch_news.BoardNews(news.board, news.changes, TopPlaces(), after), results, top)


def last_day(results: Results, now: datetime) -> Reply:
    return announcements.last_day(ProblemAtMoment(results, now))


def final_standings(results: Results, top: int) -> list[Reply]:
    return announcements.final_standings(ProblemAtMoment(results, datetime.now(UTC)), top)


# bot.render.watching


def added(problem: Problem | None, top: int, now: datetime) -> Reply:
    subscription = Subscription(NOT_STORED, 0, 0, problem.id if problem else None, top, now, None)
    is_past_deadline = problem is not None and not problem.is_running(now)
    return reply.subscribed_reply(Subscribed(subscription, problem, is_past_deadline))


def listing(channels: Sequence[Subscription], own: Subscription | None, results: Mapping[int, Results]) -> Reply:
    problems: dict[int | None, Problem] = {id_: each.problem for id_, each in results.items()}
    listed = [ListedSubscription(each, problems.get(each.problem_id)) for each in channels]
    return reply.list_reply(SubscriptionList(listed, own))


def removed(count: int) -> Reply:
    return Reply([f"Removed {counted(count, 'subscription')}."])


def dms_on(me: Person | None) -> Reply:
    return reply.dms_reply(OvertakeDms(is_on=True, person=me, has_no_submissions=me is None))


def dms_off() -> Reply:
    return reply.dms_reply(OvertakeDms(is_on=False))


def linked(person: Person) -> Reply:
    return link_reply(OwnLink(person))


def unlinked() -> Reply:
    return link_reply(OwnLink(None))


# bot.watch and cogs.watch


class Announcer(announcer.Announcer):
    def __init__(self, services: Services, client: discord.Client) -> None:
        super().__init__(services, DiscordCourier(client))


class Courier:
    def __init__(self, client: discord.Client, pause: float) -> None:
        self._dispatcher = Dispatcher(DiscordCourier(client), pause)

    async def aclose(self) -> None:
        await self._dispatcher.aclose()

    async def dispatch(self, desk: LockedOutbox, state: StateDatabase, public: Set[int]) -> None:
        await self._dispatcher.dispatch(desk, state, public)

    async def rest(self, seconds: float) -> None:
        await self._dispatcher.rest(seconds)


class Watch(Watching, Links):
    """The one cog that had /watch, /link and /unlink."""
