"""Replies to the /watch commands."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.core.text import bold_name, counted, plain, some_of
from bot.features.watch.overtakes import QUIET
from bot.features.watch.subscription import MOST_SUBSCRIPTIONS, Subscription
from bot.features.watch.value import ListedSubscription, OvertakeDms, Subscribed, SubscriptionList, Unsubscribed
from bot.render.numbers import stamp
from bot.render.phrases import problem_name
from bot.render.reply import File, Reply, room_after, small

_EVERYTHING = "every running problem"
_FROZEN = (
    "**Nothing will be announced**: these results come from imported files, which do not change. "
    "The bot's host can switch to live ones with `KERNELRANK_SITE_URL`."
)
_HOW_TO_RESUME = "\nAdding one again in its channel resumes it, and `/watch remove all suspended:True` clears them."
_MOST_NAMED = 5
_NEARLY_FULL = MOST_SUBSCRIPTIONS - 5


def subscribed_reply(made: Subscribed) -> Reply:
    """Says what changed, what the channel will hear of, and how to stop it."""
    blocks = [_what_changed(made), _promise(made)]
    if made.is_group_empty:
        blocks.append("The group is empty so far: `/group join` puts you in it.")
    if made.others:
        blocks.append(f"It still follows {_subjects(made.others)}.")
    if made.overlaps:
        blocks.append("Where two cover one problem, only one speaks: that with more places, or else the older.")

    if made.problem is None:
        hints = small("Practice boards are followed only by name", "`/watch remove all` stops all announcements here")
    else:
        hints = small(f"`/watch remove {made.problem.id}` removes it")
    return Reply([*blocks, hints], value=made)


def _what_changed(made: Subscribed) -> str:
    subject = f"**{problem_name(made.problem) if made.problem else _EVERYTHING}**"
    previous = made.previous
    if previous is None:
        return f"This channel now follows {subject}{'' if made.problem else ', future ones too'}."
    if previous.suspended:
        return f"This channel follows {subject} again. It was suspended, and what happened meanwhile is not told."
    was = _terms(previous)
    now = _terms(made.subscription)
    if was == now:
        return f"Nothing changed: this channel already follows {subject}."
    changed = f"Changed how this channel follows {subject}.\n- Now: {now}\n- Before: {was}"
    if previous.digest and previous.kind != made.subscription.kind:
        changed += "\nIt starts afresh, so the digest that was being collected is not sent."
    return changed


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
        promise = (
            f"It will get a {subscription.digest} digest of {places} at {_digest_time(subscription)}, "
            f"if anything moved. The next is due {stamp(made.next_digest_at, 'F')}. {ending}"
        )
        if subscription.digest_time is None:
            promise += " `hour` and `zone` choose another time."
        return promise
    if made.is_past_deadline:
        return f"It will hear of records, changes in {places} and removed results. The deadline has passed."
    if made.problem and made.problem.never_ends:
        return f"It will hear of records, changes in {places} and removed results."
    return f"It will hear of records, changes in {places}, the last day and the final standings."


def list_reply(listed: SubscriptionList) -> Reply:
    """One line for each subscription, with any trouble with its messages."""
    count = len(listed.channels)
    if count:
        blocks = [f"### {counted(count, 'subscription')}", *map(_channel_line, listed.channels)]
    else:
        blocks = ["Nothing is followed here. `/watch add all` follows every running problem, or name one."]
    if count >= _NEARLY_FULL:
        blocks.append(f"The limit is {MOST_SUBSCRIPTIONS}.")
    if any(each.subscription.suspended for each in listed.channels):
        blocks.append(_HOW_TO_RESUME)
    if listed.own_dms:
        blocks.append(_dms_line(listed.own_dms))
    if room_after(blocks) >= 0:
        return Reply(blocks, value=listed)
    return _long_list(blocks, listed)


def _long_list(blocks: Sequence[str], listed: SubscriptionList) -> Reply:
    """In an embed or, where even that is too small, with the whole of it attached."""
    text = "\n".join(blocks)
    reply = Reply(blocks, boxed=True, value=listed)
    if reply.embed == text:
        return reply
    whole = File("subscriptions.txt", text.encode())
    return replace(reply, files=[whole]).labelled("Not all of it fits, so the file has the whole list.")


def _channel_line(listed: ListedSubscription) -> str:
    subscription = listed.subscription
    subject = _subject(listed)
    if subscription.problem_id and not listed.problem:
        subject += ", which is gone"
    line = f"- <#{subscription.channel_id}> {subject}, {_terms(subscription)}"
    if subscription.suspended:
        line += f" · **suspended**: {subscription.suspended}"
    return " · ".join((line, *_troubles(subscription)))


def _dms_line(own: Subscription) -> str:
    if own.suspended:
        return f"Your DM when overtaken is **suspended**: {own.suspended}. `/watch me` resumes it."
    return " · ".join(("Your DM when overtaken is on.", *_troubles(own)))


def _troubles(subscription: Subscription) -> Iterator[str]:
    if subscription.waiting_since:
        since = stamp(subscription.waiting_since)
        yield f"**{counted(subscription.waiting, 'message')} waiting** since {since}"
    if subscription.blocked_at:
        yield f"Discord blocked a message {stamp(subscription.blocked_at, 'R')}"


def unsubscribed_reply(gone: Unsubscribed) -> Reply:
    """Names what went, and what the channel still hears of."""
    if gone.were_suspended:
        names = [f"{_subject(each)} in <#{each.subscription.channel_id}>" for each in gone.removed]
        count = counted(len(names), "suspended subscription")
        return Reply([f"Removed {count}: {some_of(names, _MOST_NAMED)}.", "Any others carry on."], value=gone)

    if gone.is_still_announced:
        opening = f"Removed the subscription to {_subjects(gone.removed)}, but **it is still announced**."
        return Reply([opening, among_all()], value=gone)
    rest = f"It still follows {_subjects(gone.remaining)}." if gone.remaining else "Nothing is announced here now."
    return Reply([f"This channel no longer follows {_subjects(gone.removed)}.", rest], value=gone)


def among_all() -> str:
    """Why one problem cannot be removed by name, and what to do instead."""
    return f"This channel follows {_EVERYTHING}. To leave one out, use `/watch remove all`, then add the rest by name."


def dms_reply(dms: OvertakeDms) -> Reply:
    """Says whether DMs are now on, and what could keep them from coming."""
    if not dms.is_on:
        off = "DMs are **off**: you will not hear of being overtaken, and the bot has forgotten your places."
        return Reply([off, small("What channels follow is unchanged", "`/watch me` turns them on again")], value=dms)
    who_is = f"{bold_name(dms.person)} is" if dms.person else "you are"
    how_often = f"at most one per board in {QUIET.seconds // 60} minutes"
    blocks = [f"DMs are **on**: you will get one when {who_is} overtaken, {how_often}."]
    if dms.has_no_submissions:
        blocks.append("Your Discord account has no submissions yet. If you use a GitHub or Google login, `/link` it.")
    if dms.is_frozen:
        blocks.append(_FROZEN)
    blocks.append(small("The bot must be able to DM you", "`/watch me` again turns them off"))
    return Reply(blocks, value=dms)


def _subject(listed: ListedSubscription) -> str:
    if listed.problem:
        return problem_name(listed.problem)
    problem_id = listed.subscription.problem_id
    return f"problem {problem_id}" if problem_id else _EVERYTHING


def _subjects(several: Sequence[ListedSubscription]) -> str:
    return some_of([f"**{_subject(each)}**" for each in several], _MOST_NAMED)


def _terms(subscription: Subscription) -> str:
    """All that its options chose."""
    terms = f"top {subscription.top}"
    if subscription.of_group:
        terms += " of the group"
    if subscription.digest:
        terms += f", {subscription.digest} digest at {_digest_time(subscription)}"
    return terms


def _digest_time(subscription: Subscription) -> str:
    chosen = subscription.digest_time
    if chosen is None:
        return f"{subscription.since:%H:%M} UTC"
    return f"{chosen.hour:02}:00 {plain(chosen.zone)}"
