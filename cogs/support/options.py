"""Text options and their suggestions, which come from memory. `Visit` resolves what was finally typed."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any, TypeAlias

from discord import AppCommandOptionType, app_commands

from bot.core.board import Board
from bot.core.catalog import grouped, suggest_gpus, suggest_problems
from bot.core.errors import Busy, Mistake
from bot.core.model import Person
from bot.core.text import clip, counted, display_name
from bot.render.reply import LABEL_LIMIT, MOST_OPTIONS, label
from cogs.support.client import KernelRank
from cogs.support.respond import LONGEST_INPUT
from cogs.support.visit import DiscordVisit, Interaction

Suggestion: TypeAlias = tuple[str, str]  # label and value

PRIVATE = "Only you see the reply"
PROBLEM = "An id, a name or a short name: 595, nvfp4_gemv or gemv"
GPU = "By default, the one with most people"
PROBLEM_AND_GPU = "An id, a name or a short name, and a GPU if you like: 595, gemv or trimul H100"
GROUP = "Only the people of this server's group (see /group)"
USER = "A name, a mention, a user id, or me"
_LONGEST_WAIT = 1  # seconds: suggestions cannot be deferred


class TextOption(app_commands.Transformer[KernelRank]):
    """A text option with suggestions.

    Subclass it, give `suggest`, and annotate the option as `Annotated[str, Subclass()]`.
    """

    @property
    def type(self) -> AppCommandOptionType:
        return AppCommandOptionType.string

    @property
    def max_value(self) -> int:
        return LONGEST_INPUT

    async def transform(self, interaction: Interaction, value: Any, /) -> str:
        return str(value)

    async def autocomplete(self, interaction: Interaction, value: Any, /) -> list[app_commands.Choice[Any]]:
        services = interaction.client.services
        services.charts.are_expected.set()
        with suppress(Busy):
            async with services.admission.building(type(self).__name__, _LONGEST_WAIT):
                snapshot = services.feed.current
                if snapshot is not None:
                    visit = DiscordVisit(interaction, snapshot, private=True)
                    return self._choices(visit, str(value))
        return []

    def _choices(self, visit: DiscordVisit, typed: str) -> list[app_commands.Choice[Any]]:
        found = self.suggest(visit, typed[:LONGEST_INPUT].strip())
        usable = (pair for pair in found if 0 < len(pair[1].encode()) <= LABEL_LIMIT)
        return [app_commands.Choice(name=label(name), value=value) for name, value in islice(usable, MOST_OPTIONS)]

    def suggest(self, visit: DiscordVisit, typed: str) -> Iterable[Suggestion]:
        """What to offer for the text so far, the best first. Discord's limits are applied later."""
        raise NotImplementedError


class _Problem(TextOption):
    def suggest(self, visit: DiscordVisit, typed: str) -> Iterator[Suggestion]:
        return problem_suggestions(visit, typed)


class _Gpu(TextOption):
    def suggest(self, visit: DiscordVisit, typed: str) -> Iterable[Suggestion]:
        boards = _chosen_boards(visit) or [
            board for board in visit.snapshot.boards() if not board.problem.is_test_board
        ]
        return ((gpu, gpu) for gpu in suggest_gpus(typed, boards, MOST_OPTIONS))


class _User(TextOption):
    def suggest(self, visit: DiscordVisit, typed: str) -> Iterable[Suggestion]:
        return ((person_label(visit, person), person.id) for person in suggested_people(visit, typed))


class _Users(TextOption):
    """Completes the last of several names."""

    def suggest(self, visit: DiscordVisit, typed: str) -> Iterator[Suggestion]:
        *done, last = (part.strip() for part in typed.split(","))
        for person in suggested_people(visit, last):
            name = display_name(person)
            is_unclear = "," in name or name.isdecimal() or name.lower() == "me"
            value = person.id if is_unclear or visit.snapshot.people.has_namesake(person) else name
            yield ", ".join((*done, person_label(visit, person))), ", ".join((*done, value))


class _Moment(TextOption):
    def __init__(self, *examples: str) -> None:
        self._examples = examples

    def suggest(self, visit: DiscordVisit, typed: str) -> Iterable[Suggestion]:
        examples = (*self._examples, f"{visit.now:%Y-%m-%d} 00:00")
        offered = [example for example in examples if example.startswith(typed.lower())]
        return ((text, text) for text in offered or [typed])


def problem_suggestions(visit: DiscordVisit, typed: str) -> Iterator[Suggestion]:
    """The problems that `typed` could mean, with running ones first among equals."""
    now = visit.now
    problems = [problem for _, problem in grouped(visit.snapshot.problems, now)]
    for problem in suggest_problems(typed, problems, MOST_OPTIONS):
        running = " · running" if problem.takes_entries(now) else ""
        yield f"{problem.id} · {clip(problem.name, 70)}{running}", str(problem.id)


def _chosen_boards(visit: DiscordVisit) -> tuple[Board, ...]:
    """Those of the problem typed so far, if it is one."""
    with suppress(Mistake):
        typed = str(visit.interaction.namespace.problem or "")[:LONGEST_INPUT]
        return visit.find_results(typed).boards
    return ()


def person_label(visit: DiscordVisit, person: Person) -> str:
    """A person's name in a suggestion, with what tells them from any namesake."""
    name, directory = clip(display_name(person), 40), visit.snapshot.people
    if not directory.has_namesake(person):
        return name
    return f"{name} · {counted(directory.submissions_of(person), 'submission')} · id {person.id}"


def suggested_people(visit: DiscordVisit, typed: str) -> list[Person]:
    """The people that `typed` could mean. For no text: the asker, then the chosen board's leaders."""
    me = [visit.me] if visit.me and typed.lower() in ("", "me") else []
    others = [] if typed else _leaders(visit)
    if not others:
        others = visit.snapshot.people.suggest(typed, MOST_OPTIONS)
    return list(dict.fromkeys(me + others))


def _leaders(visit: DiscordVisit) -> list[Person]:
    boards = _chosen_boards(visit)
    if not boards:
        return []
    return [place.attempt.person for place in boards[0].ranking().places(0, MOST_OPTIONS)]


ProblemOption = Annotated[str, _Problem()]
GpuOption = Annotated[str, _Gpu()]
UserOption = Annotated[str, _User()]
UsersOption = Annotated[str, _Users()]
MomentOption = Annotated[str, _Moment("deadline", "1d ago", "3d ago", "1w ago")]
SinceOption = Annotated[str, _Moment("1d ago", "6h ago", "3d ago", "1w ago")]
