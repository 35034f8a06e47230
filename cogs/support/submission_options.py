"""Options that take a submission, and their suggestions."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Annotated

from bot.core.catalog import listed, problems_called
from bot.core.errors import Mistake
from bot.core.model import Submission
from bot.core.people import fold
from bot.core.results import Results
from bot.core.text import display_name
from bot.core.words.reader import readings
from bot.core.words.vocabulary import Kind
from bot.services.picks import ONE_SUBMISSION, TWO_SUBMISSIONS, pick_one
from bot.services.typed import names_person
from cogs.support.lines import Line
from cogs.support.options import Suggestion, suggested_people
from cogs.support.respond import LONGEST_INPUT
from cogs.support.suggestions import Offer, leaders, offers, on_board, submission_offer
from cogs.support.visit import DiscordVisit

SUBMISSION = "A submission id, or a name or place with a problem, such as #1 gemv"


class _SubmissionLine(Line):
    """Offers submissions while the text is about one, and otherwise finishes its last word."""

    def suggest(self, visit: DiscordVisit, typed: str) -> Iterable[Suggestion]:
        try:
            words = readings(typed, self.wants, visit.vocabulary)[0]
        except Mistake:
            return []
        left_over = words.all_of(None)
        is_about_one = len(words.subjects) + len(left_over) <= 1 and not words.all_of(Kind.GPU, Kind.VS)
        if not is_about_one or not all(_starts_a_name(visit, term.text) for term in left_over):
            return super().suggest(visit, typed)
        if not (words.subjects and words.problem):
            return self._submissions(visit, typed)
        meant = (typed, typed)
        with suppress(Mistake):
            id_, caption = submission_offer(pick_one(visit, typed).submission)
            meant = f"{id_} · {caption}", str(id_)
        return [meant, *(each for each in self._submissions(visit, typed) if each[1] != meant[1])]

    def _submissions(self, visit: DiscordVisit, typed: str) -> Iterator[Suggestion]:
        first = _first_submission(visit, typed)
        seen = {first.id} if first else set()
        for id_, caption in self._offers(visit, typed, first):
            if id_ not in seen:
                seen.add(id_)
                yield f"{id_} · {caption}", str(id_)

    def _offers(self, visit: DiscordVisit, typed: str, first: Submission | None) -> Iterator[Offer]:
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


def _starts_a_name(visit: DiscordVisit, typed: str) -> bool:
    return any(fold(display_name(person)).startswith(fold(typed)) for person in suggested_people(visit, typed)[:1])


def _first_submission(visit: DiscordVisit, typed: str) -> Submission | None:
    """/compare's first, while its second is being typed."""
    first = str(visit.interaction.namespace.first or "")[:LONGEST_INPUT].strip()
    with suppress(Mistake):
        return pick_one(visit, first).submission if first and first != typed else None
    return None


def _name_and_problem(visit: DiscordVisit, typed: str) -> tuple[str, Results | None]:
    """A problem may stand alone, before a name or after it."""
    words, snapshot = typed.split(), visit.snapshot
    for problem, name in ((words[:1], words[1:]), (words[-1:], words[:-1])) if words else ():
        if len(found := problems_called(problem[0], snapshot.problems)) == 1 and not names_person(visit, typed):
            return " ".join(name), snapshot.results[found[0].id]
    return typed, None


SubmissionOption = Annotated[str, _SubmissionLine(ONE_SUBMISSION)]
SubmissionsOption = Annotated[str, _SubmissionLine(TWO_SUBMISSIONS)]
