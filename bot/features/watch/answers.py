"""What /watch add, list, remove and me do. None has a button, so none has a Request.

The cog has already checked that the caller may manage the server.
"""

from collections.abc import Sequence
from contextlib import suppress

from bot.core.errors import Mistake, Unavailable
from bot.core.model import Problem
from bot.db.state import StateDatabase
from bot.features.watch import store, words
from bot.features.watch.news import Bookmark, Phase, ProblemAtMoment
from bot.features.watch.overtakes import find_overtakes
from bot.features.watch.reply import among_all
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
    visit: Visit,
    line: str | None,
    top: int | None,
    digest: Digest | None,
    *,
    of_group: bool,
    hour: int | None = None,
    zone: str | None = None,
) -> Subscribed:
    """Makes this channel follow a problem, or all, from how the boards stand now."""
    state = await visit.services.state.require()
    members = None
    if of_group:
        group = await group_of(visit)
        members = await group.members()
    places = words.places_to_follow(top, is_digest_or_group=digest is not None or of_group)
    problem = words.problem_to_follow(visit, line)
    problem_id = problem.id if problem else None
    here = await _in_this_channel(visit, state)
    previous = next((each for each in here if each.problem_id == problem_id), None)
    others = [each for each in here if each is not previous and not each.suspended]
    wanted = Subscription(
        id=NOT_STORED,
        owner_id=_owner_id(visit),
        channel_id=visit.caller.channel_id,
        problem_id=problem_id,
        top=places,
        since=visit.now,
        suspended=None,
        digest=digest,
        of_group=of_group,
        digest_time=words.digest_time(digest, hour, zone, previous.digest_time if previous else None, visit.now),
    )

    bookmarks = {}
    overlaps = False
    for results in visit.snapshot.results.values():
        moment = ProblemAtMoment(results, visit.now, members)
        if moment.concerns(wanted, None):
            bookmarks[moment.problem.id] = moment.bookmark()
            overlaps |= any(each.kind == wanted.kind and _announces(each, moment) for each in others)
    made = await store.subscribe(state, wanted, bookmarks)

    return Subscribed(
        made,
        problem,
        is_past_deadline=problem is not None and not problem.is_contested(visit.now),
        next_digest_at=made.next_digest_after(visit.now),
        is_frozen=_are_all_frozen([problem] if problem else visit.snapshot.problems),
        is_group_empty=members == [],
        previous=previous,
        others=_with_problems(others, visit),
        overlaps=overlaps,
    )


async def list_subscriptions(visit: Visit) -> SubscriptionList:
    """What the channels of this server follow."""
    state = await visit.services.state.require()
    owned = await store.subscriptions(state, _owner_id(visit))
    channels = _with_problems([each for each in owned if not each.is_for_overtakes], visit)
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

    removed = _with_problems(await store.unsubscribe(state, _owner_id(visit), is_meant), visit)
    if suspended:
        if not removed:
            raise Mistake("There is no such subscription here that is suspended. `/watch list` shows what there is.")
        return Unsubscribed(removed, were_suspended=True)

    remaining = [each for each in await _in_this_channel(visit, state) if not each.suspended]
    results = visit.snapshot.results.get(problem_id) if problem_id else None
    moment = ProblemAtMoment(results, visit.now) if results else None
    is_still_announced = moment is not None and any(_announces(each, moment) for each in remaining)
    if removed:
        return Unsubscribed(removed, _with_problems(remaining, visit), is_still_announced)
    if is_still_announced:
        raise Mistake(f"Nothing changed: problem {problem_id} is not followed by name. {among_all()}")
    raise Mistake("There is no such subscription in this channel. `/watch list` shows what there is.")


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


async def _in_this_channel(visit: Visit, state: StateDatabase) -> list[Subscription]:
    owned = await store.subscriptions(state, _owner_id(visit))
    return [each for each in owned if each.channel_id == visit.caller.channel_id]


def _with_problems(subscriptions: Sequence[Subscription], visit: Visit) -> list[ListedSubscription]:
    # A closed problem is not among these, so it reads like one that was deleted.
    problems: dict[int | None, Problem] = {problem.id: problem for problem in visit.snapshot.problems}
    return [ListedSubscription(each, problems.get(each.problem_id)) for each in subscriptions]


def _announces(subscription: Subscription, moment: ProblemAtMoment) -> bool:
    """Whether it has more to say of this problem."""
    is_over_for_it = subscription.problem_id is None and moment.phase is Phase.FINAL
    return moment.concerns(subscription, None) and not is_over_for_it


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
