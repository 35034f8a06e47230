"""Who follows what, and how."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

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
class DigestTime:
    """An hour on a place's clocks."""

    hour: int
    zone: str  # an IANA name
    chosen_at: datetime  # no digest is due by this hour before then

    def next_after(self, moment: datetime, since: datetime, period: timedelta) -> datetime:
        """When the next is due, on the local day of `since` or a whole number of periods later.

        An hour that daylight saving skips falls on the one after, and one that it repeats counts the first time.
        """
        zone = ZoneInfo(self.zone)
        moment = max(moment, self.chosen_at)
        first_day = since.astimezone(zone).date()
        # From a period earlier, since a skipped hour can fall on the next day.
        day = first_day + ((moment.astimezone(zone).date() - first_day) // period - 1) * period
        while True:
            due = datetime.combine(day, time(self.hour), zone).astimezone(UTC)
            if due > moment:
                return due
            day += period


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
    digest_time: DigestTime | None = None  # None: the time of day of `since`
    blocked_at: datetime | None = None  # when Discord last refused one of its messages for good
    waiting: int = 0  # unsent messages, where they were counted
    waiting_since: datetime | None = None

    def next_digest_after(self, moment: datetime) -> datetime | None:
        """When the first digest after this moment is due, or None if it gets each event."""
        if self.digest is None:
            return None
        if self.digest_time is None:
            return self.digest.next_after(moment, self.since)
        return self.digest_time.next_after(moment, self.since, self.digest.period)

    def begun_by(self, now: datetime) -> "Subscription":
        """The same hours for its digests, if a clock that was set back has left their start a period or more ahead."""
        if self.digest is None:
            return self
        period = self.digest.period

        def pulled_back(moment: datetime) -> datetime:
            periods_ahead = (moment - now) // period
            return moment - (periods_ahead + 1) * period if periods_ahead > 0 else moment

        digest_time = self.digest_time
        if digest_time:
            digest_time = replace(digest_time, chosen_at=pulled_back(digest_time.chosen_at))
        return replace(self, since=pulled_back(self.since), digest_time=digest_time)

    @property
    def is_for_overtakes(self) -> bool:
        """Whether `/watch me` made it."""
        return self.channel_id is None

    @property
    def kind(self) -> tuple[Digest | None, bool]:
        """How it reports. Two subscriptions of one kind would say the same things."""
        return self.digest, self.of_group
