"""From what was typed after /compare to its request."""

from bot.core.errors import Mistake
from bot.core.requests import Compare
from bot.core.words.terms import Term, Words
from bot.core.words.vocabulary import Kind
from bot.services.picks import ONE_SUBMISSION, TWO_SUBMISSIONS, Pick, picks
from bot.services.visit import Visit


def read_comparison(visit: Visit, first: str, second: str | None) -> Compare:
    """The two submissions that were meant. Both may be in `first`."""
    before, after = _from_two_options(visit, first, second) if second else _from_one_option(visit, first)
    return Compare(before.submission.id, after.submission.id, before.gpu_key or after.gpu_key)


def _from_one_option(visit: Visit, line: str) -> list[Pick]:
    words = visit.read(line, TWO_SUBMISSIONS)
    if len(words.subjects) < 2:
        raise Mistake("That takes two submissions: two ids, or two names or places and a problem.")
    return picks(visit, words)


def _from_two_options(visit: Visit, first: str, second: str) -> list[Pick]:
    """A side that names no problem takes the other's."""
    before = _first_subject(visit, first)
    after = visit.read(second, ONE_SUBMISSION)
    # Alone, a small number is read as an id. After a problem, it is a place there.
    if before.problem and visit.vocabulary.knows(Kind.PLACE, second.strip()):
        after = Words((Term(Kind.PLACE, second.strip()),))
    each_names_a_board = (before.problem and after.problem) or (before.gpu and after.gpu)
    if each_names_a_board or not before.subjects or not after.subjects:
        return [*picks(visit, before), *picks(visit, after)]
    return picks(visit, Words((*before.terms, *after.terms)))


def _first_subject(visit: Visit, line: str) -> Words:
    """If `first` names two submissions, the option `second` replaces the latter."""
    try:
        return visit.read(line, ONE_SUBMISSION)
    except Mistake:
        both = visit.read(line, TWO_SUBMISSIONS)
        return Words(tuple(term for term in both.terms if term not in both.subjects[1:]))
