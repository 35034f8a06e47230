"""Text options and their suggestions, which come from memory. `Visit` resolves what was finally typed."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any, TypeAlias

from discord import AppCommandOptionType, app_commands

from bot.app import KernelRank
from bot.core.board import Board
from bot.core.catalog import grouped, listed, problems_called, suggest_gpus, suggest_problems
from bot.core.errors import Busy, Mistake
from bot.core.model import Person, Submission
from bot.core.results import Results
from bot.core.text import clip, counted, display_name
from bot.render.reply import LABEL_LIMIT, MOST_OPTIONS, label
from bot.render.suggestions import Offer, leaders, offers, on_board, submission_offer
from cogs.respond import LONGEST_INPUT
from cogs.visit import Interaction, Visit

Suggestion: TypeAlias = tuple[str, str]  # label and value

PRIVATE = "Only you see the reply"
PROBLEM = "An id, a name or a short name: 595, nvfp4_gemv or gemv"
GPU = "By default, the one with most people"
USER = "A name, a mention, a user id, or me"
_LONGEST_WAIT = 1  # seconds: suggestions cannot be deferred


class TextOption(app_commands.Transformer[KernelRank]):
    """Subclass it, give `suggest`, and annotate the option as `Annotated[str, Subclass()]`."""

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
        with suppress(Busy):
            async with services.admission.building(type(self).__name__, _LONGEST_WAIT):
                if (snapshot := services.feed.current) is not None:
                    return self._choices(Visit(interaction, snapshot, private=True), str(value))
        return []

    def _choices(self, visit: Visit, typed: str) -> list[app_commands.Choice[Any]]:
        found = self.suggest(visit, typed[:LONGEST_INPUT].strip())
        usable = (pair for pair in found if 0 < len(pair[1].encode()) <= LABEL_LIMIT)
        return [app_commands.Choice(name=label(name), value=value) for name, value in islice(usable, MOST_OPTIONS)]

    def suggest(self, visit: Visit, typed: str) -> Iterable[Suggestion]:
        raise NotImplementedError


class _Problem(TextOption):
    def suggest(self, visit: Visit, typed: str) -> Iterator[Suggestion]:
        return problem_suggestions(visit, typed)


class _Gpu(TextOption):
    def suggest(self, visit: Visit, typed: str) -> Iterable[Suggestion]:
        boards = _chosen_boards(visit) or [
            board for board in visit.snapshot.boards() if not board.problem.is_test_board
        ]
        return ((gpu, gpu) for gpu in suggest_gpus(typed, boards, MOST_OPTIONS))


class _User(TextOption):
    def suggest(self, visit: Visit, typed: str) -> Iterable[Suggestion]:
        return ((person_label(visit, person), person.id) for person in suggested_people(visit, typed))


class _Users(TextOption):
    """Completes the last of several names."""

    def suggest(self, visit: Visit, typed: str) -> Iterator[Suggestion]:
        *done, last = (part.strip() for part in typed.split(","))
        for person in suggested_people(visit, last):
            name = display_name(person)
            is_unclear = "," in name or name.isdecimal() or name.lower() == "me"
            value = person.id if is_unclear or visit.snapshot.people.has_namesake(person) else name
            yield ", ".join((*done, person_label(visit, person))), ", ".join((*done, value))


class _SubmissionId(TextOption):
    """Takes an id, a name, a problem, or a name and a problem."""

    def suggest(self, visit: Visit, typed: str) -> Iterator[Suggestion]:
        first = _first_submission(visit, typed)
        seen = {first.id} if first else set()
        for id_, caption in self._offers(visit, typed, first):
            if id_ not in seen:
                seen.add(id_)
                yield f"{id_} · {caption}", str(id_)

    def _offers(self, visit: Visit, typed: str, first: Submission | None) -> Iterator[Offer]:
        snapshot, number = visit.snapshot, typed.removeprefix("#")
        is_number = number.isascii() and number.isdecimal()
        if is_number and (found := snapshot.submission(int(number))):
            yield submission_offer(found)
        name, named = _name_and_problem(visit, typed)
        if is_number and named is None and not names_person(visit, typed):
            yield from (offer for offer in self._offers(visit, "", first) if str(offer[0]).startswith(number))
            return

        people = suggested_people(visit, name)[:5] if name else [visit.me] if visit.me else []
        boards = named.boards[:1] if named else ()
        if first and named is None:
            gpus = {attempt.gpu for attempt in first.attempts}
            boards = tuple(board for board in snapshot.results[first.problem.id].boards if board.gpu in gpus)[:1]
            for board in boards:
                yield from on_board(board, people if name else [first.person, *people])
                yield from () if name else leaders(board)
        problems = [named] if named else [snapshot.results[problem.id] for problem in listed(snapshot.problems)]
        yield from offers(snapshot, people, problems)
        if not name:
            busiest = sorted((b for each in problems for b in each.boards), key=lambda board: -len(board.ranking()))
            yield from (offer for board in boards or busiest[:1] for offer in leaders(board))


class _Moment(TextOption):
    def __init__(self, *examples: str) -> None:
        self._examples = examples

    def suggest(self, visit: Visit, typed: str) -> Iterable[Suggestion]:
        examples = (*self._examples, f"{visit.now:%Y-%m-%d} 00:00")
        offered = [example for example in examples if example.startswith(typed.lower())]
        return ((text, text) for text in offered or [typed])


def problem_suggestions(visit: Visit, typed: str) -> Iterator[Suggestion]:
    now = visit.now
    problems = [problem for _, problem in grouped(visit.snapshot.problems, now)]
    for problem in suggest_problems(typed, problems, MOST_OPTIONS):
        running = " · running" if problem.takes_entries(now) else ""
        yield f"{problem.id} · {clip(problem.name, 70)}{running}", str(problem.id)


def _first_submission(visit: Visit, typed: str) -> Submission | None:
    """/compare's first, while its second is being typed."""
    first = str(visit.interaction.namespace.first or "")[:LONGEST_INPUT].strip()
    with suppress(Mistake):
        return visit.find_submission(first) if first != typed else None
    return None


def _name_and_problem(visit: Visit, typed: str) -> tuple[str, Results | None]:
    """A problem may stand alone, before a name or after it."""
    words, snapshot = typed.split(), visit.snapshot
    for problem, name in ((words[:1], words[1:]), (words[-1:], words[:-1])) if words else ():
        if len(found := problems_called(problem[0], snapshot.problems)) == 1 and not names_person(visit, typed):
            return " ".join(name), snapshot.results[found[0].id]
    return typed, None


def names_person(visit: Visit, typed: str) -> bool:
    with suppress(Mistake):
        return bool(visit.find_person(typed))
    return False


def _chosen_boards(visit: Visit) -> tuple[Board, ...]:
    """Those of the problem typed so far, if it is one."""
    with suppress(Mistake):
        typed = str(visit.interaction.namespace.problem or "")[:LONGEST_INPUT]
        return visit.find_results(typed).boards
    return ()


def person_label(visit: Visit, person: Person) -> str:
    name, directory = clip(display_name(person), 40), visit.snapshot.people
    if not directory.has_namesake(person):
        return name
    return f"{name} · {counted(directory.submissions_of(person), 'submission')} · id {person.id}"


def suggested_people(visit: Visit, typed: str) -> list[Person]:
    me = [visit.me] if visit.me and typed.lower() in ("", "me") else []
    ranked = (
        []
        if typed
        else [p.attempt.person for b in _chosen_boards(visit)[:1] for p in b.ranking().places(0, MOST_OPTIONS)]
    )
    return list(dict.fromkeys(me + (ranked or visit.snapshot.people.suggest(typed, MOST_OPTIONS))))


ProblemOption = Annotated[str, _Problem()]
GpuOption = Annotated[str, _Gpu()]
UserOption = Annotated[str, _User()]
UsersOption = Annotated[str, _Users()]
SubmissionOption = Annotated[str, _SubmissionId()]
MomentOption = Annotated[str, _Moment("deadline", "1d ago", "3d ago", "1w ago")]
SinceOption = Annotated[str, _Moment("1d ago", "6h ago", "3d ago", "1w ago")]
