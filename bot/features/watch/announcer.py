"""Looks at the mirror, and stores what each subscription should be told. It asks KernelBot's database nothing."""

import logging
from collections.abc import Sequence
from contextlib import aclosing
from datetime import datetime, timedelta

from bot.core.snapshot import Snapshot
from bot.features.watch import announcements
from bot.features.watch.delivery import Courier, Dispatcher
from bot.features.watch.digests import digest
from bot.features.watch.news import Bookmark, Phase, ProblemAtMoment, digest_began
from bot.features.watch.outbox import BookmarkMove, Follower, LockedOutbox, lock_outbox
from bot.features.watch.overtakes import find_overtakes
from bot.features.watch.schedule import Schedule
from bot.render.phrases import origin_labels
from bot.render.reply import Reply
from bot.runtime.logs import Outage
from bot.runtime.loop import Loop
from bot.services.container import Services

log = logging.getLogger(__name__)

# In polls of the mirror, which are 3 s apart by default.
_REST_POLLS = 0.25
_LONGEST_BACK_OFF_POLLS = 4
_CLOCK_SLACK = timedelta(seconds=30)  # how far two processes' readings of the database's clock may differ


class Announcer:
    """The background work of /watch. Of all the processes that share a database, one at a time does it."""

    def __init__(self, services: Services, courier: Courier) -> None:
        self._services = services
        self._poll = services.settings.poll_seconds
        self._dispatcher = Dispatcher(courier, self._poll)
        self._outage = Outage(log, "Announcements are paused. %s")

    async def run(self) -> None:
        """Ends only when it is cancelled."""
        back_off = self._poll * _LONGEST_BACK_OFF_POLLS
        async with aclosing(self._dispatcher):
            await Loop(self._lead, self._outage, pause=self._poll, longest_back_off=back_off).run()

    def _fresh_snapshot(self) -> Snapshot | None:
        """The results, unless they are too old to say whether a problem was closed or a deadline moved."""
        feed = self._services.feed
        return None if feed.is_stale else feed.current

    async def _lead(self) -> None:
        """Announces for as long as the data is fresh, and then lets a process with better luck take over."""
        state = self._services.state.store
        if state is None or self._fresh_snapshot() is None:
            return
        schedule = Schedule(self._poll)
        async with lock_outbox(state, self._poll, self._outage.end) as outbox:
            log.info("This process sends the announcements.")
            try:
                while (snapshot := self._fresh_snapshot()) is not None:
                    await self._review_due(outbox, schedule, snapshot)
                    await self._dispatcher.dispatch(outbox, state, public=snapshot.results.keys())
                    self._outage.end()
                    await self._dispatcher.rest(self._poll * _REST_POLLS)
            finally:
                self._dispatcher.stand_down()
        log.warning("The results are out of date here, so announcements are left to any other process.")

    async def _review_due(self, outbox: LockedOutbox, schedule: Schedule, snapshot: Snapshot) -> None:
        # These are read before any wait, so that they belong to this snapshot.
        complete_to = self._services.feed.complete_to
        now = self._services.feed.now()
        behind = self._services.feed.problems_behind
        for results in schedule.take_due(snapshot, complete_to):
            moment = ProblemAtMoment(results, complete_to)
            if results.problem.id in behind or not await self._review(outbox, moment, snapshot, now):
                schedule.look_again_soon(results.problem.id)

    async def _review(self, outbox: LockedOutbox, moment: ProblemAtMoment, snapshot: Snapshot, now: datetime) -> bool:
        """Stores what a problem's followers should be told. False if any must wait for newer results."""
        waiting = []

        def decide(followers: Sequence[Follower]) -> list[BookmarkMove]:
            speakers = _speakers(moment, followers)
            latest = self._services.feed.now() + _CLOCK_SLACK
            moves = []
            for follower in followers:
                speaker = speakers.get(follower.subscription.id, follower)
                if _has_seen_more(follower, moment, latest) or _has_seen_more(speaker, moment, latest):
                    waiting.append(follower)
                elif move := self._move(follower, speaker, moment, snapshot):
                    moves.append(move)
            return moves

        await outbox.review(moment.problem.id, now, decide)
        return not waiting

    def _move(
        self, follower: Follower, speaker: Follower, moment: ProblemAtMoment, snapshot: Snapshot
    ) -> BookmarkMove | None:
        subscription_id = follower.subscription.id
        try:
            if speaker.subscription.is_for_overtakes:
                replies, seen = self._tell_person(speaker, moment, snapshot)
            else:
                replies, seen = _tell_channel(speaker, moment)
        except Exception:
            log.exception("Subscription %d is passed over, so that it holds up no other.", subscription_id)
            return None
        if seen is None or seen == follower.seen:
            return None
        if speaker is not follower:
            # It keeps the speaker's bookmark, so that it can take over with no gap and no repeat.
            return BookmarkMove(subscription_id, seen, [])
        labels = origin_labels(moment.problem.origins)
        return BookmarkMove(subscription_id, seen, [reply.labelled(*labels).text for reply in replies])

    def _tell_person(
        self, follower: Follower, moment: ProblemAtMoment, snapshot: Snapshot
    ) -> tuple[list[Reply], Bookmark | None]:
        """Their DMs, and their next bookmark if they need one."""
        if moment.problem.is_test_board:
            return [], None
        user_id = follower.subscription.owner_id
        person = snapshot.people.me(user_id, self._services.state.linked_to(user_id))
        overtakes, bookmark = find_overtakes(moment, person, follower.seen)
        if not follower.seen and not bookmark["boards"]:
            return [], None
        return [announcements.overtaken(each) for each in overtakes], bookmark


def _tell_channel(follower: Follower, moment: ProblemAtMoment) -> tuple[list[Reply], Bookmark | None]:
    """Its messages, and its next bookmark if it follows this problem."""
    subscription = follower.subscription
    if not moment.concerns(subscription, follower.seen):
        return [], None
    if follower.group is not None:
        moment = ProblemAtMoment(moment.results, moment.now, follower.group)

    news, new_phase = moment.news(subscription, follower.seen)
    of_group = subscription.of_group
    if subscription.digest:
        began = digest_began(subscription, follower.seen)
        replies = [digest(each, moment.results, subscription, began) for each in news]
    else:
        replies = [announcements.board_news(each, moment.results, subscription.top, of_group=of_group) for each in news]
    if new_phase is Phase.LAST_DAY:
        replies.append(announcements.last_day(moment, of_group=of_group))
    if new_phase is Phase.FINAL:
        replies += announcements.final_standings(moment, subscription.top, of_group=of_group)
    return replies, moment.next_bookmark(subscription, follower.seen)


def _speakers(moment: ProblemAtMoment, followers: Sequence[Follower]) -> dict[int, Follower]:
    """Who speaks for each channel's subscription, by its id.

    A channel may follow a problem both by name and among all. Of one kind, that with more places speaks.
    """
    concerned = [
        each
        for each in followers
        if not each.subscription.is_for_overtakes and moment.concerns(each.subscription, each.seen)
    ]
    concerned.sort(key=lambda each: (-each.subscription.top, each.subscription.id))
    first_alike: dict[object, Follower] = {}
    speakers = {}
    for follower in concerned:
        channel_and_kind = (follower.subscription.channel_id, follower.subscription.kind)
        speakers[follower.subscription.id] = first_alike.setdefault(channel_and_kind, follower)
    return speakers


def _has_seen_more(follower: Follower, moment: ProblemAtMoment, latest: datetime) -> bool:
    """Whether its bookmark may come from newer results than these, as another process's can.

    One from after `latest` was written before the clock was set back, and so is older.
    """
    return follower.as_of is not None and moment.now < follower.as_of <= latest
