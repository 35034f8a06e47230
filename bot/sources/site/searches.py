"""Finds the people who have some names. A search gives at most a hundred, and boards have three hundred."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Iterator, Set

from bot.sources.site.client import MOST_USERS
from bot.sources.site.replies import SiteUser

_WILDCARDS = re.compile(r"[%_\\]")


class NameSearch:
    """Searches one problem's people, and remembers which searches it has made."""

    def __init__(self, ask: Callable[[str], Awaitable[list[SiteUser]]], ranked_names: Collection[str]) -> None:
        self._ask = ask
        self._ranked_names = ranked_names
        self._tried: set[str] = set()
        self._settled: set[str] = set()  # names whose every bearer has been found
        # How many ranked people fit in an answer, which also has those who are not.
        self._room = MOST_USERS

    async def find(self, names: Set[str]) -> list[SiteUser]:
        """The people with these names, perhaps with others. An empty name stands for those who have none."""
        found = []
        while (text := self._next(names - self._settled)) is not None:
            users = await self._ask(text)
            found += users
            self._tried.add(text)
            seen = {user.username or "" for user in users}
            if len(users) < MOST_USERS:
                self._settled |= seen
                self._settled |= {name for name in self._ranked_names if text.lower() in name.lower()}
            else:
                # The answer may have ended among those who bear its last name.
                self._settled |= seen - {users[-1].username or ""}
                self._room = sum(user.username in self._ranked_names for user in users)
        return found

    @property
    def has_asked(self) -> bool:
        return bool(self._tried)

    def has_found_all(self, name: str) -> bool:
        """Whether everyone on this problem who has this name has been found."""
        return name in self._settled

    def _next(self, wanted: Set[str]) -> str | None:
        """The text that should find most of them at once."""
        if "" not in self._tried and ("" in wanted or len(wanted) > 1):
            return ""
        if len(wanted) > 1:
            for part, count in self._expected_finds(wanted).most_common(1):
                if count > 1:
                    return part
        return next((text for name in sorted(wanted) for text in _whole(name) if text not in self._tried), None)

    def _expected_finds(self, wanted: Set[str]) -> Counter[str]:
        """For each untried part of a name. An answer is in the order of names, and ends when it is full."""
        matches: Counter[str] = Counter()
        finds: Counter[str] = Counter()
        for name in sorted(self._ranked_names, key=str.lower):
            parts = sorted(_parts(name) - self._tried)
            matches.update(parts)
            if name in wanted:
                finds.update(part for part in parts if matches[part] <= self._room)
        return finds


def _parts(name: str) -> set[str]:
    """Letters and digits only: the site strips spaces from a search, and reads `%` and `_` as wildcards."""
    parts = (name[start : start + size] for size in (1, 2, 3) for start in range(min(len(name), 40)))
    return {part.lower() for part in parts if part.isascii() and part.isalnum()}


def _whole(name: str) -> Iterator[str]:
    """Wildcards match themselves too. They are escaped only if that brought too many others."""
    text = name.strip()[:100]
    yield text.replace("\\", "_")
    yield _WILDCARDS.sub(r"\\\g<0>", text)
