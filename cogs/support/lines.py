"""A command's first option, into which Discord's client puts all bare text, and its suggestions."""

import re
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from typing import Annotated, Any

from discord import app_commands

from bot.core.catalog import listed, problems_called, suggest_gpus
from bot.core.errors import Mistake
from bot.core.people import fold
from bot.core.text import display_name
from bot.core.words.reader import readings
from bot.core.words.terms import Wants, Words
from bot.core.words.vocabulary import DOT, Kind
from bot.render.reply import LABEL_LIMIT, MOST_OPTIONS
from bot.services.typed import ONE_BOARD, ONE_PERSON, ONE_PROBLEM
from cogs.support.options import Suggestion, TextOption, person_label, problem_suggestions, suggested_people
from cogs.support.visit import DiscordVisit


class LineCommand(app_commands.Command[Any, ..., None]):
    """Its first option is required of the client, which would otherwise drop bare text, but not of an interaction."""

    # discord.py has no documented way to register an option as required and still accept its absence.
    def to_dict(self, tree: app_commands.CommandTree[Any]) -> dict[str, Any]:
        payload = super().to_dict(tree)
        payload["options"][0]["required"] = True
        return payload


def line_command(
    *, description: str, name: str | None = None
) -> Callable[[Callable[..., Coroutine[Any, Any, None]]], LineCommand]:
    """Declares a command whose first option has a default, in place of `app_commands.command`."""
    return lambda callback: LineCommand(name=name or callback.__name__, description=description, callback=callback)


class Line(TextOption):
    """A first option that takes several words in any order, and suggests how to go on.

    Annotate it as `Annotated[str, Line(wants)]`, and read it with `visit.read(text, wants)`.

    Enter takes the first suggestion in place of the whole text, so that one never drops or corrects
    a word.
    """

    def __init__(self, wants: Wants, default: Suggestion | None = None) -> None:
        """`default` is offered first while the field is empty."""
        self.wants = wants
        self._default = default

    def suggest(self, visit: DiscordVisit, typed: str) -> Iterable[Suggestion]:
        """Whole lines that complete the last word, or add one after a comma or `vs`."""
        if not typed:
            own = self.offers(visit, self.wants.kinds[0], "", Words())
            return _distinct([self._default, *own] if self._default else own)
        if not _fits(typed):
            return []
        try:
            words = readings(typed, self.wants, visit.vocabulary)[0]
        except Mistake:
            return []
        *before, last = words.terms
        if not before and last.kind is self.wants.kinds[0]:
            return self._for_one(visit, typed, last.kind)
        if typed.endswith(",") or last.kind is Kind.VS:
            offered = self._completions(visit, f"{typed} ", "", words)
            return [(typed, typed), *offered]
        offered = self._completions(visit, typed[: last.start], last.text, Words(tuple(before)))
        if last.kind is None and not offered:
            return []
        # "all" is a whole word even where the command has no use for it, and not the start of "allen".
        kinds = (kind for kind in Kind if kind is not Kind.ID)
        is_whole = last.kind or any(visit.vocabulary.knows(kind, last.text) for kind in kinds)
        finished = []
        if not is_whole:
            finished = [each for each in offered if _finishes(each[0][last.start :], last.text)]
        first = finished or [(typed, typed)]
        return _distinct([*first, *offered])

    def offers(self, visit: DiscordVisit, kind: Kind, typed: str, rest: Words) -> Iterable[Suggestion]:
        """Things of one kind, given the rest of the line."""
        snapshot = visit.snapshot
        if kind is Kind.PROBLEM:
            return problem_suggestions(visit, typed)
        if kind is Kind.PERSON:
            people = suggested_people(visit, typed)
            return ((person_label(visit, person), person.id) for person in people)
        if kind is Kind.GPU:
            problems = problems_called(rest.problem, snapshot.problems) if rest.problem else listed(snapshot.problems)
            boards = (board for problem in problems for board in snapshot.results[problem.id].boards)
            return ((gpu, gpu) for gpu in suggest_gpus(typed, boards, MOST_OPTIONS))
        return ()

    def _for_one(self, visit: DiscordVisit, typed: str, kind: Kind) -> list[Suggestion]:
        """For text that is just one thing of the option's own kind, which keeps its usual label."""
        offered = list(self.offers(visit, kind, typed, Words()))
        value = typed
        with suppress(Mistake):
            value = self.value_of(visit, typed)
        first = next((each for each in offered if each[1] == value), (typed, typed))
        return _distinct([first, *offered])

    def value_of(self, visit: DiscordVisit, typed: str) -> str:
        """The value that `offers` would give for the one thing that `typed` names."""
        if self.wants.kinds[0] is Kind.PERSON:
            return visit.find_person(typed).id
        return str(visit.find_results(typed).problem.id)

    def _completions(self, visit: DiscordVisit, head: str, typed: str, rest: Words) -> list[Suggestion]:
        """`head`, followed by each thing that `typed` could become. Kinds that the line lacks lead."""
        kinds = rest.room(self.wants)
        if not rest.all_of(Kind.VS):
            kinds.sort(key=lambda kind: bool(rest.all_of(kind)))
        found = []
        for kind in kinds:
            for label, value in self.offers(visit, kind, typed, rest):
                if label in rest.people:
                    continue
                if head and kind is Kind.PERSON:
                    value = _name_or_id(visit, value)
                found.append((head + label, head + value))
        # Guesses at a typo go last.
        found.sort(key=lambda each: fold(typed) not in fold(each[0][len(head) :]))
        return [(label if _fits(label) else value, value) for label, value in found if _fits(value)]


ME = ("me", "me")
ProblemLine = Annotated[str, Line(ONE_PROBLEM)]
BoardLine = Annotated[str, Line(ONE_BOARD)]
PersonLine = Annotated[str, Line(ONE_PERSON)]


def _name_or_id(visit: DiscordVisit, user_id: str) -> str:
    """The name, which others will see in the command, unless it could be read as something else.

    Unlike `word_for`, it may be several words of any script: nobody has to type it, and a
    suggestion is not markdown.
    """
    person = visit.snapshot.people.by_id(user_id)
    if person is None or visit.snapshot.people.has_namesake(person):
        return user_id
    name = display_name(person)
    if name.lower() == "me" or DOT in name:
        return user_id
    meanings = sum(visit.vocabulary.knows(kind, name) for kind in Kind)
    return user_id if meanings > 1 else name


def _finishes(label: str, word: str) -> bool:
    """Whether the label's id or name, or a part such as "gemv", starts with the word. Taking it then loses nothing."""
    id_and_name = fold(DOT.join(label.split(DOT)[:2]))
    return bool(re.search(rf"(^|[-_ ]){re.escape(fold(word))}", id_and_name))


def _fits(text: str) -> bool:
    return len(text.encode()) <= LABEL_LIMIT


def _distinct(suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    first_labels: dict[str, str] = {}
    for label, value in suggestions:
        first_labels.setdefault(value, label)
    return [(label, value) for value, label in first_labels.items()]
