"""What the replies to /privacy and its buttons are about."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.core.model import Person, Problem


@dataclass(frozen=True)
class HostContact:
    """How to reach the bot's host."""

    privacy_url: str | None
    contact: str | None


@dataclass(frozen=True)
class LinkedCompetitor:
    """Whom a link names."""

    id: str
    person: Person | None  # None: not in the results, or those have not loaded


@dataclass(frozen=True)
class FollowedInDm:
    """A subscription that the caller made in a DM with the bot."""

    problem_id: int | None  # None: every running problem
    problem: Problem | None  # None also if it is closed, deleted or not loaded


@dataclass(frozen=True)
class JoinedGroup:
    """A server whose group the caller joined."""

    guild_id: int
    server_name: str | None  # None: this process does not know it
    joined_as: LinkedCompetitor | None  # None: as their Discord account


@dataclass(frozen=True)
class PersonalData:
    """All that is stored about one person."""

    link: LinkedCompetitor | None
    has_overtake_dms: bool
    followed: Sequence[FollowedInDm]
    bookmarked_problems: int  # in how many the places that they were last told of are kept
    unsent_messages: int
    joined_groups: Sequence[JoinedGroup]
    # Where somebody else put them. Only counted, since they may not be in those servers.
    other_groups: int
    digest_times: Sequence[tuple[int, str]] = ()  # the hours and zones that they chose for digests in DMs
    blocked_at: datetime | None = None  # when Discord last refused a message to them for good

    @property
    def is_empty(self) -> bool:
        return not (self.link or self.has_overtake_dms or self.followed or self.joined_groups or self.other_groups)


@dataclass(frozen=True)
class PrivacyOverview:
    """What /privacy shows."""

    data: PersonalData | None  # None: the bot's own database could not be read
    host: HostContact


@dataclass(frozen=True)
class DeletionQuestion:
    """Who is asked to confirm."""

    discord_id: int
    has_link: bool


@dataclass(frozen=True)
class DataDeleted:
    """Nothing is stored about the caller now."""

    host: HostContact
