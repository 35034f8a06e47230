"""Options that take a submission, and their suggestions."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Annotated

from bot.core.board import Board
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
_MOST_PEOPLE = 5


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
            return _submissions(visit, typed)
        # Enter takes the first suggestion, so that must mean what was typed.
        meant = (typed, typed)
        with suppress(Mistake):
            meant = submission_offer(pick_one(visit, typed).submission, visit.snapshot).suggestion
        others = [(label, value) for label, value in _submissions(visit, typed) if value != meant[1]]
        return [meant, *others]


def _submissions(visit: DiscordVisit, typed: str) -> Iterator[Suggestion]:
    """Each offer once, and never the submission that it is to be compared with."""
    first = _first_submission(visit, typed)
    seen = {first.id} if first else set()
    for offer in _offers(visit, typed, first):
        if offer.submission_id not in seen:
            seen.add(offer.submission_id)
            yield offer.suggestion


def _offers(visit: DiscordVisit, typed: str, first: Submission | None) -> Iterator[Offer]:
    """For text that may be an id, the start of one, or a name and a problem."""
    number = typed.removeprefix("#")
    is_number = number.isascii() and number.isdecimal()
    found = visit.snapshot.submission(int(number)) if is_number else None
    if found:
        yield submission_offer(found, visit.snapshot)

    name, problem = _name_and_problem(visit, typed)
    if is_number and problem is None and not names_person(visit, typed):
        usual = _offers_by_name(visit, "", None, first)
        yield from (offer for offer in usual if str(offer.submission_id).startswith(number))
    else:
        yield from _offers_by_name(visit, name, problem, first)


def _offers_by_name(
    visit: DiscordVisit, name: str, problem: Results | None, first: Submission | None
) -> Iterator[Offer]:
    """The submissions of those with this name. Without one, the caller's own and a board's leaders."""
    snapshot = visit.snapshot
    caller = [visit.me] if visit.me else []
    people = suggested_people(visit, name)[:_MOST_PEOPLE] if name else caller

    board = None
    if problem:
        board = next(iter(problem.boards), None)
    elif first:
        # What it is compared with is most likely on the same board.
        board = _board_of(first, snapshot.results[first.problem.id])
        if board and name:
            yield from on_board(board, people)
        elif board:
            yield from on_board(board, [first.person, *people])
            yield from leaders(board)

    problems = [problem] if problem else [snapshot.results[each.id] for each in listed(snapshot.problems)]
    yield from offers(snapshot, people, problems)
    if not name:
        board = board or _busiest_board(problems)
        if board:
            yield from leaders(board)


def _board_of(submission: Submission, results: Results) -> Board | None:
    gpus = {attempt.gpu for attempt in submission.attempts}
    return next((board for board in results.boards if board.gpu in gpus), None)


def _busiest_board(problems: Iterable[Results]) -> Board | None:
    boards = (board for results in problems for board in results.boards)
    return max(boards, key=lambda board: len(board.ranking()), default=None)


def _starts_a_name(visit: DiscordVisit, typed: str) -> bool:
    return any(fold(display_name(person)).startswith(fold(typed)) for person in suggested_people(visit, typed)[:1])


def _first_submission(visit: DiscordVisit, typed: str) -> Submission | None:
    """/compare's first, while its second is being typed."""
    first = str(visit.interaction.namespace.first or "")[:LONGEST_INPUT].strip()
    if first and first != typed:
        with suppress(Mistake):
            return pick_one(visit, first).submission
    return None


def _name_and_problem(visit: DiscordVisit, typed: str) -> tuple[str, Results | None]:
    """Splits text into a name and a problem, which may stand alone, before the name or after it."""
    words = typed.split()
    if not words:
        return typed, None
    for problem, name in ((words[0], words[1:]), (words[-1], words[:-1])):
        found = problems_called(problem, visit.snapshot.problems)
        if len(found) == 1 and not names_person(visit, typed):
            return " ".join(name), visit.snapshot.results[found[0].id]
    return typed, None


SubmissionOption = Annotated[str, _SubmissionLine(ONE_SUBMISSION)]
SubmissionsOption = Annotated[str, _SubmissionLine(TWO_SUBMISSIONS)]
