"""What /privacy and its buttons ask for, and what is stored about one person."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.following import Subscription
from bot.core.groups import Member


@dataclass(frozen=True)
class JoinedGroup:
    guild_id: int
    member: Member


@dataclass(frozen=True)
class PersonalData:
    link: str | None  # the competitor's id
    subscriptions: Sequence[Subscription]
    bookmarks: int
    unsent_messages: int
    joined_groups: Sequence[JoinedGroup]
    # Where somebody else put them. Only counted, since they may not be in those servers.
    other_groups: int

    @property
    def is_empty(self) -> bool:
        return not (self.link or self.subscriptions or self.joined_groups or self.other_groups)
