"""What a run of typed words could stand for, and what it may have been meant as."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from rapidfuzz import fuzz

from bot.core.catalog import gpus_called, problems_called, suggest_gpus, suggest_problems
from bot.core.competitions import Competition, as_alias, find_competition
from bot.core.errors import Mistake
from bot.core.model import Person, Problem
from bot.core.people import fold
from bot.core.snapshot import Snapshot
from bot.core.text import clip, display_name

# Discord sends a suggestion's label, not its value, when a command is pasted or edited. This joins a label's parts.
DOT = " · "

_NUMBER = re.compile(r"#?[0-9]+")
_PLACE = re.compile(r"#[1-9][0-9]{0,4}")
# One word that needs no quoting or escaping, and cannot be taken for an id.
_PLAIN_NAME = re.compile(r"(?!me$)[a-z_][\w.-]{0,23}", re.ASCII | re.IGNORECASE)
_MOST_LABEL_PARTS = 5


class Kind(Enum):
    """What a term can be. The value is what messages call it."""

    PERSON = "competitor"
    PROBLEM = "problem"
    COMPETITION = "competition"
    GPU = "GPU"
    ID = "submission id"
    PLACE = "place"
    ALL = "all"
    VS = "vs"


def is_number(text: str) -> bool:
    """Whether `text` is digits, with or without a `#` before them."""
    return bool(_NUMBER.fullmatch(text))


def number_in(text: str) -> int:
    """The number in an id, in an id's label, or in a place."""
    return int(text.partition(DOT)[0].removeprefix("#"))


@dataclass(frozen=True)
class Vocabulary:
    """The people, problems, GPUs and competitions that typed words are looked up in."""

    snapshot: Snapshot
    competitions: Sequence[Competition] = ()

    def knows(self, kind: Kind, text: str) -> bool:
        """Whether all of `text` is one of that kind. It may still be a name that two people or problems share."""
        match kind:
            case Kind.PERSON:
                return self._is_person(text)
            case Kind.PROBLEM:
                return self._is_problem(text)
            case Kind.COMPETITION:
                return bool(find_competition(text.removesuffix(f"{DOT}running"), self.competitions))
            case Kind.GPU:
                return bool(gpus_called(text, self._gpus))
            case Kind.ID:
                return self._is_id(text)
            case Kind.PLACE:
                return bool(_PLACE.fullmatch(text))
        return text.lower().removesuffix(".") == str(kind.value)

    def word_for(self, person: Person) -> str:
        """One word that means this person and nothing else, or nothing if there is none.

        It may be a number, so it is not for a command that takes a submission id.
        """
        words = [person.name, f"@{person.name}"] if _PLAIN_NAME.fullmatch(person.name) else []
        if person.id.isascii() and person.id.isalnum():
            words.append(person.id)
        return next((word for word in words if self._means_only(word, person)), "")

    def likeness(self, kind: Kind, text: str) -> float:
        """From 0 to 100: how near `text` comes to something of that kind."""
        return max((fuzz.ratio(fold(text), fold(each)) for each in self.near(kind, text)), default=0)

    def near(self, kind: Kind, text: str) -> Iterator[str]:
        """Spellings of things of that kind that `text` may be a typo of."""
        match kind:
            case Kind.PERSON:
                yield from map(display_name, self.snapshot.people.suggest(text, 3))
            case Kind.PROBLEM:
                for problem in suggest_problems(text, self._problems, 3):
                    yield from (str(problem.id), problem.name, *re.split("[-_]", problem.name))
            case Kind.GPU:
                yield from suggest_gpus(text, self.snapshot.boards(), 3)
            case Kind.COMPETITION:
                spellings = (spelling for each in self.competitions for spelling in each.spellings)
                yield from (each for each in spellings if fuzz.ratio(as_alias(text), each) >= 60)

    @cached_property
    def _problems(self) -> list[Problem]:
        return self.snapshot.problems

    @cached_property
    def _gpus(self) -> set[str]:
        return {board.gpu for board in self.snapshot.boards()}

    def _means_only(self, word: str, person: Person) -> bool:
        if any(self.knows(kind, word) for kind in Kind if kind not in (Kind.PERSON, Kind.ID)):
            return False
        try:
            return self.snapshot.people.find(word) == person
        except Mistake:
            return False

    def _is_person(self, text: str) -> bool:
        people = self.snapshot.people
        _, is_label, user_id = text.rpartition(f"{DOT}id ")
        person = people.by_id(user_id) if is_label else None
        if person:
            return fold(text.rsplit(DOT, 2)[0]) == fold(clip(display_name(person), 40))
        return text.lower() == "me" or people.could_mean(text)

    def _is_problem(self, text: str) -> bool:
        found = problems_called(text, self._problems)
        _, dot, name = text.removesuffix(f"{DOT}running").partition(DOT)
        if dot and " " in name:  # a label, unless more words follow it
            return any(fold(name) == fold(clip(problem.name, 70)) or problem.name == text for problem in found)
        return bool(found)

    def _is_id(self, text: str) -> bool:
        number, *caption = text.split(DOT)
        if not is_number(number) or len(caption) >= _MOST_LABEL_PARTS:
            return False
        if not caption:
            return True
        # A label ends with a problem or a GPU, unless more words follow it.
        last = caption[-1]
        return " " not in last or last in self._gpus or self._is_problem(last)
