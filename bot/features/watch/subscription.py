"""Who follows what, and how."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

MOST_SUBSCRIPTIONS = 25  # for each server
MOST_FOLLOWED = 20  # places
NOT_STORED = 0  # the id of a subscription that has none yet


class Digest(StrEnum):
    """How often a summary is sent, in place of each event."""

    DAILY = "daily"
    WEEKLY = "weekly"

    @property
    def period(self) -> timedelta:
        return timedelta(days=1 if self is Digest.DAILY else 7)

    def next_after(self, moment: datetime, since: datetime) -> datetime:
        """When the next is due. They keep to the hour of `since`, however late the last one went out."""
        periods_passed = max((moment - since) // self.period, 0)
        return since + (periods_passed + 1) * self.period


@dataclass(frozen=True)
class Subscription:
    """A channel that follows one problem or all, or a person who wants a DM when overtaken."""

    id: int
    owner_id: int  # the server, or outside one the person
    channel_id: int | None  # None: DM the owner when overtaken
    problem_id: int | None  # None: every running problem
    top: int  # how many places are followed
    since: datetime
    suspended: str | None  # why nothing can be sent, if so
    digest: Digest | None = None  # None: each event as it happens
    of_group: bool = False  # only the people of the owner's group

    @property
    def is_for_overtakes(self) -> bool:
        """Whether `/watch me` made it."""
        return self.channel_id is None

    @property
    def kind(self) -> tuple[Digest | None, bool]:
        """How it reports. Two subscriptions of one kind would say the same things."""
        return self.digest, self.of_group
