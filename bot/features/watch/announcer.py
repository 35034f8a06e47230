"""Looks at the mirror, and records what each subscription should be told. It asks KernelBot's database nothing."""

import logging
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from time import monotonic

import discord

from bot.core.following import Bookmark, Phase, Situation, digest_began, phase_of
from bot.core.results import Results
from bot.core.snapshot import Snapshot
from bot.features.watch import announcements, digests
from bot.features.watch.outbox import Follower, Update, take_desk
from bot.render.phrases import origin_labels
from bot.render.reply import Reply
from bot.runtime.logs import Outage
from bot.runtime.loop import Loop
from bot.services.container import Services
from cogs.support.courier import Courier

log = logging.getLogger(__name__)

# In polls of the mirror, which are 3 s apart by default.
_TICK = 0.25
_GATHER = 2.25  # how long changes are collected, so that a burst becomes one message
_SWEEP = 10  # how often a problem is looked at regardless, for digests and DMs that were held back
_LONGEST_BACK_OFF = 4


@dataclass
class _Watched:
    results: Results
    phase: Phase
    due: float
    is_gathering: bool = False


class Announcer:
    def __init__(self, services: Services, client: discord.Client) -> None:
        self._services, self._poll = services, services.settings.poll_seconds
        self._courier = Courier(client, self._poll)
        self._outage = Outage(log, "Announcements are paused. %s")

    async def run(self) -> None:
        loop = Loop(self._lead, self._outage, pause=self._poll, longest_back_off=self._poll * _LONGEST_BACK_OFF)
        async with aclosing(self._courier):
            await loop.run()

    def _fresh(self) -> Snapshot | None:
        """Old data cannot say whether a problem has been closed, or a deadline moved."""
        feed = self._services.feed
        return None if feed.is_stale else feed.current

    async def _lead(self) -> None:
        """Holds the lock only while the data is fresh, so that a process with better luck can take over."""
        feed, state = self._services.feed, self._services.state.store
        if state is None or self._fresh() is None:
            return
        watched: dict[int, _Watched] = {}
        async with take_desk(state, self._poll) as desk:
            self._outage.end()
            log.info("This process sends the announcements.")
            try:
                while (snapshot := self._fresh()) is not None:
                    complete_to, now = feed.complete_to, feed.now()
                    for results in self._due(watched, snapshot, complete_to):
                        decide = partial(self._decide, Situation(results, complete_to), snapshot, watched)
                        await desk.review(results.problem.id, now, decide)
                    await self._courier.dispatch(desk, state, public=snapshot.results.keys())
                    await self._courier.rest(self._poll * _TICK)
            finally:
                self._courier.stand_down()
        log.warning("The results are out of date here, so announcements are left to any other process.")

    def _due(self, watched: dict[int, _Watched], snapshot: Snapshot, complete_to: datetime) -> list[Results]:
        now, due = monotonic(), []
        for problem_id in watched.keys() - snapshot.results.keys():
            del watched[problem_id]
        for problem_id, results in snapshot.results.items():
            if results.problem.is_loading or results.problem.coverage.is_frozen:
                continue
            phase = phase_of(results, complete_to)
            last = watched.setdefault(problem_id, _Watched(results, phase, now))
            if last.results is not results or last.phase is not phase:
                if not last.is_gathering:
                    last.due = now + self._poll * _GATHER
                last.results, last.phase, last.is_gathering = results, phase, True
            if last.due <= now:
                last.due, last.is_gathering = now + self._poll * _SWEEP, False
                due.append(results)
        return due

    def _decide(
        self, situation: Situation, snapshot: Snapshot, watched: dict[int, _Watched], followers: Sequence[Follower]
    ) -> list[Update]:
        problem = situation.problem
        # A channel may follow this problem by name and among all. Of one kind, that with more places speaks.
        channels = (each for each in followers if each.subscription.channel_id)
        concerned = [each for each in channels if situation.concerns(each.subscription, each.seen)]
        concerned.sort(key=lambda each: (each.subscription.top, -each.subscription.id))
        speakers = {(each.subscription.channel_id, each.subscription.kind): each for each in concerned}
        concerned_ids = {each.subscription.id for each in concerned}
        updates = []
        for follower in followers:
            subscription = follower.subscription
            # The silent one keeps the speaker's bookmark, so that it can take over with no gap and no repeat.
            is_concerned = subscription.id in concerned_ids
            speaker = speakers[subscription.channel_id, subscription.kind] if is_concerned else follower
            if any(each.as_of and each.as_of > situation.now for each in (follower, speaker)):
                # Its bookmark may come from a process that has seen more. Look again once this one has too.
                watched[problem.id].due = monotonic() + self._poll
                continue
            try:
                replies, seen = self._tell(speaker, situation, snapshot)
            except Exception:
                log.exception("Subscription %d is passed over, so that it holds up no other.", subscription.id)
                continue
            if speaker is not follower:
                replies = []
            if seen is not None and seen != follower.seen:
                labels = origin_labels(problem.origins)
                updates.append(Update(subscription.id, seen, [reply.labelled(*labels).text for reply in replies]))
        return updates

    def _tell(
        self, follower: Follower, situation: Situation, snapshot: Snapshot
    ) -> tuple[list[Reply], Bookmark | None]:
        subscription, seen = follower.subscription, follower.seen
        if subscription.channel_id is None:
            if situation.problem.is_test_board:
                return [], None
            person = snapshot.people.me(subscription.owner_id, self._services.state.linked_to(subscription.owner_id))
            overtakes, bookmark = situation.overtakes(person, seen)
            return list(map(announcements.overtaken, overtakes)), bookmark if seen or bookmark["boards"] else None
        if not situation.concerns(subscription, seen):
            return [], None
        if follower.group is not None:
            situation = Situation(situation.results, situation.now, follower.group)
        news, phase = situation.news(subscription, seen)
        if subscription.digest:
            began = digest_began(subscription, seen)
            replies = [digests.digest(each, situation.results, subscription, began) for each in news]
        else:
            replies = [
                announcements.board_news(each, situation.results, subscription.top, of_group=subscription.of_group)
                for each in news
            ]
        group = situation.standings if subscription.of_group else None
        if phase is Phase.LAST_DAY:
            replies.append(announcements.last_day(situation.results, situation.now, group))
        if phase is Phase.FINAL:
            replies += announcements.final_standings(situation.results, subscription.top, group)
        return replies, situation.next_bookmark(subscription, seen)
