"""What the words after /search mean. They are text, unless they are clearly something else."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.board import Board
from bot.core.catalog import find_board, gpus_called, problems_called
from bot.core.errors import Mistake
from bot.core.model import Problem
from bot.core.people import fold
from bot.core.requests import EVERY_PROBLEM, Search
from bot.core.snapshot import Snapshot
from bot.core.text import plain
from bot.features.search.query import SHORTEST_TEXT, is_quoted, tags_named
from bot.features.search.suggestions import ALL, unlabelled
from bot.services.visit import Visit

_FIRST, _LAST = 0, -1
_MOST_GPUS_NAMED = 15


@dataclass(frozen=True)
class SearchWords:
    """The bare text of a search, sorted."""

    query: str  # empty for all code
    problem: Problem | None = None
    gpu: str = ""
    remarks: Sequence[str] = ()  # on a word that was taken for something other than text, or could have been


@dataclass(frozen=True)
class TypedSearch:
    """A request, and what to tell the caller of how their words were taken."""

    request: Search
    remarks: Sequence[str]


def read_options(
    visit: Visit, query: str | None, problem: str | None, gpu: str | None, within: float | None, sort: str
) -> TypedSearch:
    """The search that these options ask for. A named option wins, and then a word like it is text."""
    problems = [] if problem else visit.snapshot.problems
    gpus = [] if gpu else [board.gpu for board in searched_boards(visit.snapshot)]
    words = read_search(unlabelled(query or ALL), problems, gpus)
    if words.problem:
        problem = str(words.problem.id)
    gpu = gpu or words.gpu

    results = visit.find_results(problem) if problem else None
    gpu_key = ""
    if gpu:
        board = find_board(results, gpu) if results else _any_board_on(visit.snapshot, gpu)
        gpu_key = board.key
    problem_id = results.problem.id if results else EVERY_PROBLEM
    return TypedSearch(Search(words.query, problem_id, gpu_key, within or 0, sort), words.remarks)


def searched_boards(snapshot: Snapshot) -> list[Board]:
    """Where to look when no problem is named: everywhere but on test boards."""
    return [board for board in snapshot.boards() if not board.problem.is_test_board]


def read_search(typed: str, problems: Sequence[Problem], gpus: Sequence[str]) -> SearchWords:
    """Takes a first or last word for one of `problems` or `gpus`, if something is left to search for."""
    words = typed.split()
    problem = None
    gpu = ""
    taken = []
    for end in (_LAST, _FIRST, _LAST, _FIRST):
        rest = words[:-1] if end == _LAST else words[1:]
        if len(" ".join(rest)) < SHORTEST_TEXT or _is_one_query(" ".join(words)):
            continue
        word = words[end]
        named_problems = [] if problem else problems_called(word, problems)
        named_gpus = [] if gpu else gpus_called(word, gpus)
        if len(named_problems) == 1:
            problem = named_problems[0]
            taken.append(f'"{plain(word)}" for the problem {plain(problem.name)}')
            words = rest
        elif named_gpus:
            gpu = named_gpus[0]
            taken.append(f'"{plain(word)}" for a GPU')
            words = rest

    query = " ".join(words)
    if taken:
        remarks = [f"Took {' and '.join(taken)}. To search for all the words, put them in quotes."]
    else:
        remarks = _could_be_a_problem(query, problems)
    return SearchWords("" if query.lower() == ALL else query, problem, gpu, remarks)


def _is_one_query(text: str) -> bool:
    return bool(tags_named(text)) or is_quoted(text)


def _could_be_a_problem(query: str, problems: Sequence[Problem]) -> list[str]:
    """A remark on the first word that was left as text although it names a problem."""
    if _is_one_query(query):
        return []
    for word in query.split():
        named = problems_called(word, problems)
        if named:
            advice = f"For the code of {plain(named[0].name)}: `/search all {named[0].id}`"
            return [f'Took "{plain(word)}" for text. {advice}']
    return []


def _any_board_on(snapshot: Snapshot, gpu: str) -> Board:
    by_gpu = {board.gpu: board for board in searched_boards(snapshot)}
    if gpu in by_gpu:
        return by_gpu[gpu]
    for board in by_gpu.values():
        if fold(board.gpu) == fold(gpu):
            return board
    known = ", ".join(plain(name) for name in sorted(by_gpu)[:_MOST_GPUS_NAMED])
    raise Mistake(f'No problem runs on "{plain(gpu)}". The GPUs are {known}.')
