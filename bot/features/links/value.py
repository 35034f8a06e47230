"""What the replies to /link and /unlink are about."""

from dataclasses import dataclass

from bot.core.model import Person


@dataclass(frozen=True)
class OwnLink:
    """Who `me` now means for the caller."""

    person: Person | None  # None: their Discord account
    before: Person | None = None  # whom the link named until now, if there was one and they are known
