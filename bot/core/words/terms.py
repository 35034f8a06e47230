"""What a command can use of a typed line, and the line's words once they are sorted."""

from dataclasses import dataclass
from itertools import takewhile

from bot.core.errors import Mistake
from bot.core.words.vocabulary import Kind

WHO = (Kind.PERSON, Kind.ID, Kind.PLACE)
WHERE = (Kind.PROBLEM, Kind.COMPETITION, Kind.ALL)
KEYWORDS = (Kind.ALL, Kind.VS)


@dataclass(frozen=True)
class Wants:
    """What a command can use: one problem, competition or `all`; one GPU; and `most` people, ids and places."""

    kinds: tuple[Kind, ...]  # the first is the option's own: text that is wholly of that kind is read as nothing else
    most: int = 1


@dataclass(frozen=True)
class Term:
    """One or more typed words that stand for one thing."""

    kind: Kind | None  # None where it was not understood, or there was no room for it
    text: str
    start: int = 0  # in the line


@dataclass(frozen=True)
class Words:
    """A line's terms, in the order in which they were typed."""

    terms: tuple[Term, ...] = ()

    def all_of(self, *kinds: Kind | None) -> list[Term]:
        """The terms of any of these kinds."""
        return [term for term in self.terms if term.kind in kinds]

    def one(self, *kinds: Kind) -> str | None:
        """The text of the first term of any of these kinds."""
        return next((term.text for term in self.all_of(*kinds)), None)

    @property
    def problem(self) -> str | None:
        return self.one(Kind.PROBLEM)

    @property
    def competition(self) -> str | None:
        return self.one(Kind.COMPETITION)

    @property
    def gpu(self) -> str | None:
        return self.one(Kind.GPU)

    @property
    def says_all(self) -> bool:
        return bool(self.all_of(Kind.ALL))

    @property
    def subjects(self) -> list[Term]:
        """People, ids and places, as they were ordered."""
        return self.all_of(*WHO)

    @property
    def people(self) -> list[str]:
        return [term.text for term in self.all_of(Kind.PERSON)]

    @property
    def person(self) -> str | None:
        """Who the command is about: the first person, unless they come after `vs`."""
        before_vs = takewhile(lambda term: term.kind is not Kind.VS, self.terms)
        return Words(tuple(before_vs)).one(Kind.PERSON)

    @property
    def rivals(self) -> list[str]:
        """The people other than `person`."""
        return self.people[1:] if self.person else self.people

    def room(self, wants: Wants) -> list[Kind]:
        """What one more term could be."""
        groups = ((WHO, wants.most), (WHERE, 1), ((Kind.GPU,), 1))
        full = {kind for group, most in groups if len(self.all_of(*group)) >= most for kind in group}
        return [kind for kind in wants.kinds if kind not in full and kind not in KEYWORDS]

    def needed_problem(self) -> str:
        """The problem, for a command that cannot do without one."""
        if self.problem is None:
            raise Mistake("Which problem? Add its id or name. `/problems` lists them all.")
        return self.problem
