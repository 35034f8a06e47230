"""Replies to the /watch commands."""

from bot.core.text import bold_name, counted
from bot.features.watch.overtakes import QUIET
from bot.features.watch.subscription import MOST_SUBSCRIPTIONS, Subscription
from bot.features.watch.value import ListedSubscription, OvertakeDms, Subscribed, SubscriptionList, Unsubscribed
from bot.render.numbers import stamp
from bot.render.phrases import problem_name
from bot.render.reply import Reply, room_after, small

_EVERYTHING = "every running problem"
_FROZEN = (
    "**Nothing will be announced**: these results come from imported files, which do not change. "
    "The bot's host can switch to live ones with `KERNELRANK_SITE_URL`."
)
_HOW_TO_RESUME = "\nAdding one again in its channel resumes it, and `/watch remove all suspended:True` clears them."


def subscribed_reply(made: Subscribed) -> Reply:
    """Says what the channel will hear of, and how to stop it."""
    if made.problem:
        subject = f"**{problem_name(made.problem)}**"
        hints = small(f"`/watch remove {made.problem.id}` stops it")
    else:
        subject = f"**{_EVERYTHING}**, future ones too"
        hints = small("Practice boards are followed only by name", "`/watch remove all` stops all announcements here")
    blocks = [f"This channel now follows {subject}.", _promise(made)]
    if made.is_group_empty:
        blocks.append("The group is empty so far: `/group join` puts you in it.")
    return Reply([*blocks, hints], value=made)


def _promise(made: Subscribed) -> str:
    if made.is_frozen:
        return _FROZEN
    subscription = made.subscription
    whose = "the group's" if subscription.of_group else "the"
    places = f"{whose} top {subscription.top}"
    if made.next_digest_at:
        ending = "The last day and the final standings are told on time."
        if made.is_past_deadline:
            ending = "The deadline has passed."
        return (
            f"It will get a {subscription.digest} digest of {places}, if anything moved. "
            f"The next is due {stamp(made.next_digest_at)}. {ending}"
        )
    if made.is_past_deadline:
        return f"It will hear of records, changes in {places} and removed results. The deadline has passed."
    return f"It will hear of records, changes in {places}, the last day and the final standings."


def list_reply(listed: SubscriptionList) -> Reply:
    """One line for each subscription."""
    blocks = [f"### Subscriptions · {len(listed.channels)} of {MOST_SUBSCRIPTIONS}"]
    blocks += [_channel_line(each) for each in listed.channels]
    if not listed.channels:
        blocks.append("None yet. `/watch add all` follows every running problem, or name one.")
    if any(each.subscription.suspended for each in listed.channels):
        blocks.append(_HOW_TO_RESUME)
    if listed.own_dms:
        blocks.append(_dms_line(listed.own_dms))
    return Reply(blocks, boxed=room_after(blocks) < 0, value=listed)


def _channel_line(listed: ListedSubscription) -> str:
    subscription = listed.subscription
    if listed.problem:
        subject = problem_name(listed.problem)
    elif subscription.problem_id:
        subject = f"problem {subscription.problem_id}, which is gone"
    else:
        subject = _EVERYTHING
    line = f"- <#{subscription.channel_id}> {subject}, top {subscription.top}"
    if subscription.of_group:
        line += " of the group"
    if subscription.digest:
        line += f", {subscription.digest} digest"
    if subscription.suspended:
        line += f" · **suspended**: {subscription.suspended}"
    return line


def _dms_line(own: Subscription) -> str:
    if own.suspended:
        return f"Your DM when overtaken is **suspended**: {own.suspended}. `/watch me` resumes it."
    return "Your DM when overtaken is on."


def unsubscribed_reply(removed: Unsubscribed) -> Reply:
    """Says how many went."""
    return Reply([f"Removed {counted(removed.count, 'subscription')}."], value=removed)


def dms_reply(dms: OvertakeDms) -> Reply:
    """Says whether DMs are now on, and what could keep them from coming."""
    if not dms.is_on:
        return Reply(["DMs are **off**, and the bot has forgotten your places."], value=dms)
    who_is = f"{bold_name(dms.person)} is" if dms.person else "you are"
    how_often = f"at most one per board in {QUIET.seconds // 60} minutes"
    blocks = [f"DMs are **on**: you will get one when {who_is} overtaken, {how_often}."]
    if dms.has_no_submissions:
        blocks.append("Your Discord account has no submissions yet. If you use a GitHub or Google login, `/link` it.")
    if dms.is_frozen:
        blocks.append(_FROZEN)
    blocks.append(small("The bot must be able to DM you", "`/watch me` again turns it off"))
    return Reply(blocks, value=dms)
