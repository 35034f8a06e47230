"""A server's group: the competitors whom it counts as its own."""

from dataclasses import dataclass
from datetime import datetime

from bot.core.model import Person
from bot.core.people import Directory


@dataclass(frozen=True)
class Member:
    """One entry in a group."""

    competitor_id: str  # unverified, like the link that it may come from, so it grants nothing
    discord_id: int | None  # who joined as that competitor; None: a manager added them
    since: datetime

    def person(self, people: Directory) -> Person:
        """The competitor, who is nameless if they have not submitted."""
        return people.by_id(self.competitor_id) or Person(self.competitor_id, "")

    def has_id(self, user_id: str) -> bool:
        """Whether that account made this entry, or is the competitor in it."""
        has_joined = self.discord_id is not None and user_id == str(self.discord_id)
        return has_joined or user_id == self.competitor_id
