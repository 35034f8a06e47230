"""What /watch add, list, remove and me do. None has a button, so none has a Request.

The cog has already checked that the caller may manage the server.
"""

from collections.abc import Sequence
from contextlib import suppress

from bot.core.errors import Mistake, Unavailable
from bot.core.model import Problem
from bot.features.watch import store, words
from bot.features.watch.news import Bookmark, ProblemAtMoment
from bot.features.watch.overtakes import find_overtakes
from bot.features.watch.subscription import NOT_STORED, Digest, Subscription
from bot.features.watch.value import ListedSubscription, OvertakeDms, Subscribed, SubscriptionList, Unsubscribed
from bot.services.groups import group_of
from bot.services.visit import Visit


async def check_can_follow(visit: Visit, *, of_group: bool) -> None:
    """Refuses what no permission would mend, before anyone is sent to change the bot's."""
    await visit.services.state.require()
    if of_group:
        await group_of(visit)


async def subscribe(
    visit: Visit, line: str | None, top: int | None, digest: Digest | None, *, of_group: bool
) -> Subscribed:
    """Makes this channel follow a problem, or all, from how the boards stand now."""
    state = await visit.services.state.require()
    members = None
    if of_group:
        group = await group_of(visit)
        members = await group.members()
    places = words.places_to_follow(top, is_digest_or_group=digest is not None or of_group)
    problem = words.problem_to_follow(visit, line)
    wanted = Subscription(
        id=NOT_STORED,
        owner_id=_owner_id(visit),
        channel_id=visit.caller.channel_id,
        problem_id=problem.id if problem else None,
        top=places,
        since=visit.now,
        suspended=None,
        digest=digest,
        of_group=of_group,
    )

    bookmarks = {}
    for problem_id, results in visit.snapshot.results.items():
        moment = ProblemAtMoment(results, visit.now, members)
        if moment.concerns(wanted, None):
            bookmarks[problem_id] = moment.bookmark()
    made = await store.subscribe(state, wanted, bookmarks)

    return Subscribed(
        made,
        problem,
        is_past_deadline=problem is not None and not problem.is_contested(visit.now),
        next_digest_at=digest.next_after(visit.now, made.since) if digest else None,
        is_frozen=_are_all_frozen([problem] if problem else visit.snapshot.problems),
        is_group_empty=members == [],
    )


async def list_subscriptions(visit: Visit) -> SubscriptionList:
    """What the channels of this server follow."""
    state = await visit.services.state.require()
    # A closed problem is not among these, so it reads like one that was deleted.
    problems: dict[int | None, Problem] = {problem.id: problem for problem in visit.snapshot.problems}
    channels = [
        ListedSubscription(each, problems.get(each.problem_id))
        for each in await store.subscriptions(state, _owner_id(visit))
        if not each.is_for_overtakes
    ]
    own = await store.subscriptions(state, visit.user_id)
    return SubscriptionList(channels, next((each for each in own if each.is_for_overtakes), None))


async def unsubscribe(visit: Visit, line: str | None, *, suspended: bool) -> Unsubscribed:
    """Removes this channel's subscriptions, or else the `suspended` ones of any channel."""
    state = await visit.services.state.require()
    problem_id = await words.problem_id_to_remove(visit, line)

    def is_meant(each: Subscription) -> bool:
        if problem_id is not None and each.problem_id != problem_id:
            return False
        if suspended:
            return bool(each.suspended) and not each.is_for_overtakes
        return each.channel_id == visit.caller.channel_id

    count = await store.unsubscribe(state, _owner_id(visit), is_meant)
    if not count:
        raise Mistake("There is no such subscription here. `/watch list` shows what there is.")
    return Unsubscribed(count)


async def toggle_dms(visit: Visit) -> OvertakeDms:
    """Turns the caller's DMs off if they are working, and otherwise on."""
    state = await visit.services.state.require()
    if await store.unsubscribe(state, visit.user_id, _is_sending_dms):
        return OvertakeDms(is_on=False)

    with suppress(Unavailable):  # the announcer then notes their places at its first look
        await visit.wait_for_results()
    wanted = Subscription(
        NOT_STORED, visit.user_id, channel_id=None, problem_id=None, top=0, since=visit.now, suspended=None
    )
    await store.subscribe(state, wanted, _own_bookmarks(visit))

    problems = visit.snapshot.problems
    return OvertakeDms(
        is_on=True,
        person=visit.me,
        has_no_submissions=visit.me is None and bool(problems),
        is_frozen=_are_all_frozen(problems),
    )


def _owner_id(visit: Visit) -> int:
    """The server, or outside one the caller."""
    return visit.caller.guild_id or visit.user_id


def _is_sending_dms(subscription: Subscription) -> bool:
    return subscription.is_for_overtakes and not subscription.suspended


def _own_bookmarks(visit: Visit) -> dict[int, Bookmark]:
    """The caller's places, in each problem where they have one."""
    bookmarks = {}
    for problem_id, results in visit.snapshot.results.items():
        _, bookmark = find_overtakes(ProblemAtMoment(results, visit.now), visit.me, None)
        if bookmark["boards"]:
            bookmarks[problem_id] = bookmark
    return bookmarks


def _are_all_frozen(problems: Sequence[Problem]) -> bool:
    return bool(problems) and all(problem.coverage.is_frozen for problem in problems)
