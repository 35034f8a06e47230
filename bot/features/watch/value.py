"""What the replies to /watch are about."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.core.model import Person, Problem
from bot.features.watch.subscription import Subscription


@dataclass(frozen=True)
class ListedSubscription:
    """A channel's subscription, with the problem that it names."""

    subscription: Subscription
    problem: Problem | None  # None if it names none, or one that is closed, deleted or not loaded


@dataclass(frozen=True)
class Subscribed:
    """What a channel follows from now on."""

    subscription: Subscription
    problem: Problem | None  # None: every running problem
    is_past_deadline: bool
    next_digest_at: datetime | None = None
    is_frozen: bool = False  # the results come from files, so nothing will ever change
    is_group_empty: bool = False
    previous: Subscription | None = None  # the one whose place it took
    others: Sequence[ListedSubscription] = ()  # what else the channel follows
    overlaps: bool = False  # one of those would say the same things of some problem


@dataclass(frozen=True)
class SubscriptionList:
    """What a server follows, and whether the caller gets DMs."""

    channels: Sequence[ListedSubscription]
    own_dms: Subscription | None


@dataclass(frozen=True)
class Unsubscribed:
    """What was removed, and what the channel still follows."""

    removed: Sequence[ListedSubscription]
    remaining: Sequence[ListedSubscription] = ()
    is_still_announced: bool = False  # the problem that was named, as one of all that are running
    were_suspended: bool = False  # then they may be of any channel


@dataclass(frozen=True)
class OvertakeDms:
    """Whether the caller now gets a DM when overtaken."""

    is_on: bool
    person: Person | None = None  # who `me` means
    has_no_submissions: bool = False  # known for sure, and not just because no results have loaded
    is_frozen: bool = False  # the results come from files, so nothing will ever change
