"""What the replies to /group are about."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.model import Person

MOST_MEMBERS = 100
PAGE_SIZE = 15


@dataclass(frozen=True)
class JoinedAs:
    """Who the caller is in the group."""

    person: Person  # nameless, if they have not submitted
    has_submitted: bool
    is_through_link: bool
    is_new: bool  # False: they were in it already


@dataclass(frozen=True)
class LeftGroup:
    """The caller's account is not in the group now."""

    link_remains: bool  # the competitor whom they linked still is, by someone else's doing


@dataclass(frozen=True)
class MemberAdded:
    """Whom a manager put in."""

    person: Person


@dataclass(frozen=True)
class MemberRemoved:
    """Whom a manager took out."""

    person: Person


@dataclass(frozen=True)
class ListedMember:
    """One line of the list."""

    person: Person | None  # None: they joined, and have no name on the boards yet
    discord_id: int | None  # who joined; None: a manager added them
    has_submitted: bool


@dataclass(frozen=True)
class GroupPage:
    """One page of a group, in order of name."""

    members: Sequence[ListedMember]
    page: int
    total: int  # members on all pages
