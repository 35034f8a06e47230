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
    in_place_of: Person | None = None  # whom they had joined as before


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

    people: Sequence[Person]  # two, if a member had joined as one competitor and was added as another
    still_in: Sequence[Person] = ()  # those of them who have another entry


@dataclass(frozen=True)
class ListedMember:
    """One competitor, however many entries name them."""

    person: Person | None  # None: they joined, and have no name on the boards yet
    discord_ids: Sequence[int]  # who joined as them; none if only a manager added them
    has_submitted: bool


@dataclass(frozen=True)
class GroupPage:
    """One page of a group, in order of name."""

    members: Sequence[ListedMember]
    page: int
    total: int  # members on all pages
