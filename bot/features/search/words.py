"""What the words after /search mean. Unlike another command's, they are text unless they are clearly something else."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.catalog import gpus_called, problems_called
from bot.core.model import Problem
from bot.core.text import plain
from bot.services.findings import SHORTEST_TEXT, CodeQuery

ALL = "all"


@dataclass(frozen=True)
class SearchWords:
    query: str  # empty for all code
    problem: Problem | None = None
    gpu: str = ""
    remarks: Sequence[str] = ()  # on a word that was taken for something other than text, or could have been


def read_search(typed: str, problems: Sequence[Problem], gpus: Sequence[str]) -> SearchWords:
    """A first or last word may name one of `problems` or `gpus`, as long as something is left to search for."""
    words, problem, gpu, taken = typed.split(), None, "", []
    for end in (-1, 0, -1, 0):
        rest = words[:-1] if end else words[1:]
        if len(" ".join(rest)) < SHORTEST_TEXT or _is_one_query(" ".join(words)):
            continue
        word = words[end]
        if not problem and len(found := problems_called(word, problems)) == 1:
            words, problem = rest, found[0]
            taken.append(f'"{plain(word)}" for the problem {plain(problem.name)}')
        elif not gpu and gpus_called(word, gpus):
            words, gpu = rest, gpus_called(word, gpus)[0]
            taken.append(f'"{plain(word)}" for a GPU')

    query = " ".join(words)
    if taken:
        remarks = [f"Took {' and '.join(taken)}. To search for all the words, put them in quotes."]
    else:
        remarks = _could_be_a_problem(query, problems)
    return SearchWords("" if query.lower() == ALL else query, problem, gpu, remarks)


def _is_one_query(text: str) -> bool:
    return CodeQuery.names_a_tag(text) or CodeQuery.is_quoted(text)


def _could_be_a_problem(query: str, problems: Sequence[Problem]) -> list[str]:
    for word in () if _is_one_query(query) else query.split():
        for problem in problems_called(word, problems)[:1]:
            return [f'Took "{plain(word)}" for text. For the code of {plain(problem.name)}: `/search all {problem.id}`']
    return []
