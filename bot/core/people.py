"""Finding competitors by what people type."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz import fuzz, process

from bot.core.errors import Mistake
from bot.core.model import Person
from bot.core.text import bold_name, counted, display_name, one_line, plain

_MENTION = re.compile(r"<@!?(\d+)>")


@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """A name in the form in which names are compared: without case or compatibility forms."""
    return unicodedata.normalize("NFKC", one_line(name)).casefold()


def nearest(typed: str, choices: Sequence[str], limit: int) -> list[int]:
    """Indexes of the choices that `typed` could be a typo of, likeliest first."""
    matches = process.extract(typed, choices, scorer=fuzz.ratio, limit=None, score_cutoff=60)
    # 559 scores the same against 539 and 595, but swapped characters are the likelier slip.
    matches.sort(key=lambda match: (-match[1], sorted(match[0]) != sorted(typed)))
    return [index for _, _, index in matches[:limit]]


def matching(typed: str, choices: Sequence[str], limit: int) -> list[int]:
    """Indexes of the choices that start with `typed`, then of those that contain it; failing both, typos."""
    if not typed:
        return list(range(min(limit, len(choices))))
    found = [index for index, choice in enumerate(choices) if typed in choice]
    found.sort(key=lambda index: (choices[index] != typed, not choices[index].startswith(typed)))
    return found[:limit] or nearest(typed, choices, limit)


class Directory:
    """The people with submissions to public problems, most active first."""

    def __init__(self, people: Sequence[Person] = (), submissions: Sequence[int] = ()) -> None:
        active = [index for index, count in enumerate(submissions) if count]
        active.sort(key=lambda index: -submissions[index])
        self._people = [people[index] for index in active]
        self._folded = [fold(display_name(person)) for person in self._people]
        self._everyone = people
        self._submissions = submissions
        self._index_of = {people[index].id: index for index in active}
        self.unidentified = [index for index in active if people[index].is_unidentified]
        self._by_key = {person.key: person for person in self._people}
        self._by_name: dict[str, list[Person]] = defaultdict(list)
        for person, name in zip(self._people, self._folded, strict=True):
            self._by_name[name].append(person)
        # While one problem's history is in and another's is not, a person is there twice.
        for name, named in self._by_name.items():
            self._by_name[name] = [person for person in named if not person.is_unidentified] or named

    def by_id(self, user_id: str) -> Person | None:
        """The person with this user id, if they have submitted."""
        index = self._index_of.get(user_id)
        return None if index is None else self._everyone[index]

    def me(self, discord_id: int, linked_to: str | None) -> Person | None:
        """Who a Discord user is on the boards: the person they linked, or else their own account."""
        return (self.by_id(linked_to) if linked_to else None) or self.by_id(str(discord_id))

    def by_key(self, key: str) -> Person | None:
        """The person with this `Person.key`, as a button carries it."""
        return self._by_key.get(key)

    def index_of(self, person: Person) -> int:
        """The number that stands for this person in the rows."""
        return self._index_of[person.id]

    def submissions_of(self, person: Person) -> int:
        """How many submissions this person has, to all public problems."""
        return self._submissions[self.index_of(person)]

    def has_namesake(self, person: Person) -> bool:
        """Whether someone else has the same name, once folded."""
        return len(self._by_name.get(fold(display_name(person)), ())) > 1

    def could_mean(self, typed: str) -> bool:
        """Whether this is a mention, or the id or name of at least one person."""
        name = fold(typed)
        is_name = name in self._by_name or name.removeprefix("@") in self._by_name
        return is_name or typed in self._index_of or bool(_MENTION.fullmatch(typed))

    def find(self, typed: str) -> Person:
        """The one person meant by a user id, a mention, a name or `@name`."""
        typed = typed.strip()
        mention = _MENTION.fullmatch(typed)
        # Discord sends a suggestion's label, not its value, when a command is pasted or edited.
        user_id = mention[1] if mention else typed.rpartition(" · id ")[2]
        person = self.by_id(user_id)
        if person:
            return person
        if mention:
            raise Mistake("That member has no submissions under their Discord account. Try their board name.")

        name = fold(typed)
        named = self._by_name.get(name) or self._by_name.get(name.removeprefix("@"), [])
        if len(named) == 1:
            return named[0]
        if named:
            raise Mistake(self._ask_which(named))
        near = [bold_name(person) for person in self.suggest(typed, 3)]
        advice = f"Did you mean {', '.join(near)}?" if near else "Start typing a name and pick from the list."
        raise Mistake(f'No competitor is called "{plain(typed)}". {advice}')

    def suggest(self, typed: str, limit: int) -> list[Person]:
        """The people that an id, a part of a name or a typo could mean, likeliest first."""
        person = self.by_id(typed.strip())
        if person:
            return [person]
        found = matching(fold(typed).removeprefix("@"), self._folded, limit)
        return [self._people[index] for index in found if self._people[index] in self._by_name[self._folded[index]]]

    def _ask_which(self, namesakes: Sequence[Person]) -> str:
        options = (
            f"- {plain(person.id, 80)} ({counted(self.submissions_of(person), 'submission')})"
            for person in namesakes[:8]
        )
        question = (
            f"{len(namesakes)} people are called {bold_name(namesakes[0])}. Which one? "
            "Give one of these ids instead of the name, or pick from the list as you type."
        )
        return "\n".join((question, *options))
