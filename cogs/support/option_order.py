"""A person and a problem, from bare text and named options together."""

from bot.core.words.terms import Words
from bot.core.words.vocabulary import Kind
from cogs.support.visit import Visit


def user_and_problem(visit: Visit, words: Words, problem: str | None) -> tuple[str, str | None]:
    """The named option wins, unless the two options were filled the other way round, as most commands have them."""
    is_swapped = words.problem and not words.person and problem and not visit.vocabulary.knows(Kind.PROBLEM, problem)
    if problem and is_swapped:
        return problem, words.problem
    return words.person or "me", problem or words.problem
