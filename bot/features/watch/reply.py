"""Replies to /watch and /link."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from bot.core.following import MOST_SUBSCRIPTIONS, QUIET, Subscription
from bot.core.model import Person, Problem
from bot.core.results import Results
from bot.core.text import bold_name, counted
from bot.render.numbers import stamp
from bot.render.phrases import problem_name
from bot.render.reply import Reply, room_after, small

_EVERYTHING = "every running problem"
_FROZEN = (
    "**Nothing will be announced**: these results come from imported files, which do not change. "
    "The bot's host can switch to live ones with `KERNELRANK_SITE_URL`."
)


def subscribed(
    made: Subscription, problem: Problem | None, now: datetime, *, is_frozen: bool = False, is_group_empty: bool = False
) -> Reply:
    subject = f"**{problem_name(problem)}**" if problem else f"**{_EVERYTHING}**, future ones too"
    places = f"the group's top {made.top}" if made.of_group else f"the top {made.top}"
    is_over = problem is not None and not problem.is_running(now)
    undo = f"`/watch remove {problem.id}` stops it" if problem else "`/watch remove all` stops all announcements here"
    if is_frozen:
        promise = _FROZEN
    elif made.digest:
        promise = (
            f"It will get a {made.digest} digest of {places}, if anything moved. "
            f"The next is due {stamp(made.digest.next_after(now, made.since))}. "
            + ("The deadline has passed." if is_over else "The last day and the final standings are told on time.")
        )
    elif is_over:
        promise = f"It will hear of records, changes in {places} and removed results. The deadline has passed."
    else:
        promise = f"It will hear of records, changes in {places}, the last day and the final standings."
    return Reply(
        [
            f"This channel now follows {subject}.",
            promise,
            "The group is empty so far: `/group join` puts you in it." * is_group_empty,
            small("Practice boards are followed only by name" * (problem is None), undo),
        ]
    )


def added(problem: Problem | None, top: int, now: datetime) -> Reply:
    """`subscribed`, for a channel that hears of everyone's events as they happen."""
    return subscribed(Subscription(0, 0, 0, problem.id if problem else None, top, now, None), problem, now)


def listing(channels: Sequence[Subscription], own: Subscription | None, results: Mapping[int, Results]) -> Reply:
    blocks = [f"### Subscriptions · {len(channels)} of {MOST_SUBSCRIPTIONS}"]
    for each in channels:
        # A problem that has been closed reads like one that was deleted.
        found = results.get(each.problem_id or -1)
        subject = (
            problem_name(found.problem)
            if found
            else f"problem {each.problem_id}, which is gone"
            if each.problem_id
            else _EVERYTHING
        )
        state = f" · **suspended**: {each.suspended}" if each.suspended else ""
        kind = " of the group" * each.of_group + f", {each.digest} digest" * bool(each.digest)
        blocks.append(f"- <#{each.channel_id}> {subject}, top {each.top}{kind}{state}")
    if not channels:
        blocks.append("None yet. `/watch add all` follows every running problem, or name one.")
    if any(each.suspended for each in channels):
        blocks.append(
            "\nAdding one again in its channel resumes it, and `/watch remove all suspended:True` clears them."
        )
    if own:
        state = f"**suspended**: {own.suspended}. `/watch me` resumes it." if own.suspended else "on."
        blocks.append(f"Your DM when overtaken is {state}")
    return Reply(blocks, boxed=room_after(blocks) < 0)


def removed(count: int) -> Reply:
    return Reply([f"Removed {counted(count, 'subscription')}."])


def dms_on(me: Person | None, *, knows_people: bool = True, is_frozen: bool = False) -> Reply:
    who = f"when {bold_name(me)} is overtaken" if me else "when you are overtaken"
    return Reply(
        [
            f"DMs are **on**: you will get one {who}, at most one per board in {QUIET.seconds // 60} minutes.",
            ""
            if me or not knows_people
            else "Your Discord account has no submissions yet. If you use a GitHub or Google login, `/link` it.",
            _FROZEN * is_frozen,
            small("The bot must be able to DM you", "`/watch me` again turns it off"),
        ]
    )


def dms_off() -> Reply:
    return Reply(["DMs are **off**, and the bot has forgotten your places."])


def linked(person: Person) -> Reply:
    note = "A link is not verified, so it never shows you code or anything else private"
    groups = "A server sees it only if you `/group join` there from now on"
    return Reply([f"For you, `me` now means {bold_name(person)}.", small(note, groups, "`/unlink` removes it")])


def unlinked() -> Reply:
    return Reply(["Your link is removed. `me` means your Discord account again, in any group that you joined too."])
