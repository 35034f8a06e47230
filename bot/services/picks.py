"""Picking a submission by its id, or by a person or a place on a problem's board."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.core.board import Board
from bot.core.errors import Mistake
from bot.core.model import Attempt, Person, Submission
from bot.core.text import bold_name, counted, plain
from bot.core.words.terms import Term, Wants, Words
from bot.core.words.vocabulary import Kind, number_in
from bot.render.phrases import board_name, problem_name, submissions_hint
from bot.services.visit import Visit

ONE_SUBMISSION = Wants((Kind.ID, Kind.PLACE, Kind.PERSON, Kind.PROBLEM, Kind.GPU))
TWO_SUBMISSIONS = Wants((*ONE_SUBMISSION.kinds, Kind.VS), most=2)
_MOST_TIED = 8


class Pick(NamedTuple):
    """A submission that someone's words stand for."""

    submission: Submission
    gpu_key: str = ""  # empty where the words named no board


def pick_one(visit: Visit, line: str) -> Pick:
    """The submission that a command's text stands for."""
    return picks(visit, visit.read(line, ONE_SUBMISSION))[0]


def picks(visit: Visit, words: Words) -> list[Pick]:
    """A submission for each id, person and place in the words. A person stands for their best."""
    if not words.subjects:
        raise Mistake("Whose submission? Add a name, `me`, or a place such as `#1`.")
    by_id = {term: _by_id(visit, term.text) for term in words.all_of(Kind.ID)}
    has_only_ids = len(by_id) == len(words.subjects)
    if has_only_ids and not words.problem and not words.gpu:
        return [Pick(by_id[term]) for term in words.subjects]

    board = _board(visit, words, list(by_id.values()))
    if has_only_ids:
        for submission in by_id.values():
            _require_on(board, submission, names_gpu=bool(words.gpu))
    return [Pick(by_id.get(term) or _on_board(visit, board, term), board.key) for term in words.subjects]


def _by_id(visit: Visit, typed: str) -> Submission:
    number = number_in(typed)
    if visit.vocabulary.knows(Kind.PLACE, typed) and visit.snapshot.submission(number) is None:
        raise Mistake(f"No submission has the submission id {number}. If you meant place {number}, add a problem.")
    return visit.submission(number)


def _board(visit: Visit, words: Words, known: Sequence[Submission]) -> Board:
    """The board that is meant. Unless a GPU is named, it is the busiest with most of what was asked for."""
    if not words.problem and not known:
        typed = plain(words.subjects[0].text)
        raise Mistake(f'"{typed}" is not a submission id. Add a problem after it, or pick from the list as you type.')
    board = visit.find_board(words.problem or str(known[0].problem.id), words.gpu)
    if words.gpu:
        return board
    people = list(map(visit.find_person, words.people))
    gpus = [attempt.gpu for submission in known for attempt in submission.attempts]

    def presence(each: Board) -> int:
        ranked_there = [person for person in people if each.ranking().position_of(person) is not None]
        return gpus.count(each.gpu) + len(ranked_there)

    return max(visit.results(board.problem.id).boards, key=presence)


def _require_on(board: Board, submission: Submission, *, names_gpu: bool) -> None:
    """An id needs no problem or GPU, but one that is given must agree with it."""
    if submission.problem.id != board.problem.id:
        raise Mistake(
            f"Submission {submission.id} was sent to {problem_name(submission.problem)}, "
            f"not {problem_name(board.problem)}. Give its id alone."
        )
    if names_gpu and all(attempt.gpu != board.gpu for attempt in submission.attempts):
        raise Mistake(f"Submission {submission.id} did not run on {plain(board.gpu)}. Give its id alone.")


def _on_board(visit: Visit, board: Board, term: Term) -> Submission:
    if term.kind is Kind.PLACE:
        attempt = _at_place(board, number_in(term.text))
    else:
        attempt = _best_of(visit, board, visit.find_person(term.text))
    return visit.submission(attempt.submission_id)


def _best_of(visit: Visit, board: Board, person: Person) -> Attempt:
    place = board.ranking().place_of(person)
    if place:
        return place.attempt
    if board.problem.is_loading:
        advice = "It is still loading, so try again in a minute."
    else:
        advice = submissions_hint(visit.word_for(person))
    raise Mistake(f"{bold_name(person)} is not ranked on {board_name(board)}. {advice}")


def _at_place(board: Board, number: int) -> Attempt:
    ranking = board.ranking()
    if number > len(ranking):
        ranked = counted(len(ranking), "person", "people")
        raise Mistake(f"There is no place {number} on {board_name(board)}, which ranks {ranked}.")
    rank = ranking.places(number - 1, number)[0].rank
    tied = [place.attempt for place in ranking.places(rank - 1, rank - 1 + _MOST_TIED) if place.rank == rank]
    if len(tied) == 1:
        return tied[0]
    options = (f"- {each.submission_id} ({bold_name(each.person)})" for each in tied)
    raise Mistake("\n".join((f"Place {rank} is a tie. Which one? Give one of these submission ids.", *options)))
