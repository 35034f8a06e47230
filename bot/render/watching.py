"""Replies to /watch and /link."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from bot.core.following import MOST_SUBSCRIPTIONS, QUIET, Subscription
from bot.core.model import Person, Problem
from bot.core.results import Results
from bot.core.text import bold_name, counted
from bot.render.phrases import problem_name
from bot.render.reply import Reply, small

_EVERYTHING = "every running problem"


def added(problem: Problem | None, top: int, now: datetime) -> Reply:
    subject = f"**{problem_name(problem)}**" if problem else f"**{_EVERYTHING}**, future ones too"
    is_over = problem is not None and not problem.is_running(now)
    return Reply(
        [
            f"This channel now follows {subject}.",
            f"It will hear of records, changes in the top {top}"
            + (
                " and removed results. The deadline has passed."
                if is_over
                else ", the last day and the final standings."
            ),
            small("`/watch remove` stops it"),
        ]
    )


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
        blocks.append(f"- <#{each.channel_id}> {subject}, top {each.top}{state}")
    if not channels:
        blocks.append("None yet. `/watch add` makes one.")
    if any(each.suspended for each in channels):
        blocks.append("\n`/watch add` in the channel resumes one, and `/watch remove suspended:True` clears them.")
    if own:
        state = f"**suspended**: {own.suspended}. `/watch me` resumes it." if own.suspended else "on."
        blocks.append(f"Your DM when overtaken is {state}")
    return Reply(blocks, boxed=True)


def removed(count: int) -> Reply:
    return Reply([f"Removed {counted(count, 'subscription')}."])


def dms_on(me: Person | None) -> Reply:
    who = f"when {bold_name(me)} is overtaken" if me else "when you are overtaken"
    return Reply(
        [
            f"DMs are **on**: you will get one {who}, at most one per board in {QUIET.seconds // 60} minutes.",
            ""
            if me
            else "Your Discord account has no submissions yet. If you use a GitHub or Google login, `/link` it.",
            small("The bot must be able to DM you", "`/watch me` again turns it off"),
        ]
    )


def dms_off() -> Reply:
    return Reply(["DMs are **off**, and the bot has forgotten your places."])


def linked(person: Person) -> Reply:
    note = "A link is not verified, so it never shows you code or anything else private"
    return Reply([f"For you, `me` now means {bold_name(person)}.", small(note, "`/unlink` removes it")])


def unlinked() -> Reply:
    return Reply(["Your link is removed. `me` means your Discord account again."])
