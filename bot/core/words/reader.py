"""Reads the bare text of a command, such as `595 gau.nernst vs s.am._`, whatever the order of its words.

It only sorts the words. Each kind's own finder then resolves them, and asks which is meant where a name is shared.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.core.errors import Mistake
from bot.core.words.misreadings import ask_which, blame
from bot.core.words.terms import KEYWORDS, WHERE, WHO, Term, Wants, Words
from bot.core.words.vocabulary import DOT, Kind, Vocabulary, is_number, number_in

MOST_WORDS = 40

_WORD = re.compile(r'["“][^"“”]+["”](?![^\s,])|,|[^\s,]+')
_QUOTED = re.compile(r'["“]([^"“”]+)["”]')
_LONGEST_NAME = 8  # in words


def read(line: str, wants: Wants, vocabulary: Vocabulary) -> Words:
    """Sorts a line's words into what the command wants.

    Every word is in the result, or else a Mistake names the one at fault.
    """
    words, *others = readings(line, wants, vocabulary)
    left_over = words.all_of(None)
    if left_over:
        raise blame(left_over[0].text, words, wants, vocabulary)
    if others:
        raise Mistake(ask_which(words, others[0], vocabulary))
    return words


def readings(line: str, wants: Wants, vocabulary: Vocabulary) -> list[Words]:
    """The best reading, and a second if it is as good. Words that found no use are terms of no kind."""
    whole = line.strip()
    if not whole:
        return [Words()]
    own_kind = wants.kinds[0]
    says_all = Kind.ALL in wants.kinds and vocabulary.knows(Kind.ALL, whole)
    if not says_all and vocabulary.knows(own_kind, whole):
        return [Words((Term(own_kind, whole, line.index(whole)),))]
    spans = [match.span() for match in _WORD.finditer(line)]
    if len(spans) > MOST_WORDS:
        raise Mistake(f"That is too many words: the limit is {MOST_WORDS}.")

    # For each number of words read, the cheapest ways to have read them, by the room that they took.
    paths: list[dict[_Taken, list[_Path]]] = [{_Taken(): [_Path(_Cost(), ())]}, *({} for _ in spans)]
    for first in range(len(spans)):
        for stop, term, cost in _steps(line, spans, first, wants, vocabulary):
            for taken, known in paths[first].items():
                after = taken.plus(term, wants)
                if after is None:
                    continue
                longer = [path.plus(term, cost) for path in known]
                paths[stop][after] = _cheapest([*paths[stop].get(after, ()), *longer])
    ended = [
        _Path(path.cost._replace(gaps=taken.gaps(wants)), path.terms)
        for taken, known in paths[-1].items()
        for path in known
    ]
    best = [Words(_with_runs_joined(path.terms, line)) for path in _cheapest(ended)]
    return best if best[0].terms else [Words((Term(None, whole),))]


class _Cost(NamedTuple):
    """What speaks against a reading, the gravest first."""

    words_left: int = 0
    numbers_left: int = 0  # less grave, since a mistyped number is often some other id
    absent_ids: int = 0
    gaps: int = 0
    terms: int = 0  # so "Jo March" is one person even where there are a Jo and a March
    second_choices: int = 0
    left_early: int = 0  # of two problems, the second is the one too many

    def plus(self, other: "_Cost") -> "_Cost":
        return _Cost(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


class _Path(NamedTuple):
    """One way to read the words so far."""

    cost: _Cost
    terms: tuple[Term, ...]

    def plus(self, term: Term | None, cost: _Cost) -> "_Path":
        terms = (*self.terms, term) if term else self.terms
        return _Path(self.cost.plus(cost), terms)


class _Taken(NamedTuple):
    """How many terms of each sort a reading has so far."""

    where: int = 0
    gpus: int = 0
    who: int = 0
    ids: int = 0  # among `who`

    def plus(self, term: Term | None, wants: Wants) -> "_Taken | None":
        """The counts with one more term, or None if there is no room for it."""
        kind = term.kind if term else None
        after = _Taken(
            self.where + (kind in WHERE),
            self.gpus + (kind is Kind.GPU),
            self.who + (kind in WHO),
            self.ids + (kind is Kind.ID),
        )
        return after if after.where <= 1 and after.gpus <= 1 and after.who <= wants.most else None

    def gaps(self, wants: Wants) -> int:
        """How far it is from a whole request. A person or a place needs a problem, and an id needs none."""
        if wants.kinds[0] in WHERE:
            return int(not self.where)
        if wants.kinds[0] is Kind.ID:
            return self.ids if self.where else int(not self.ids)
        return 0


def _cheapest(paths: Sequence[_Path]) -> list[_Path]:
    least = min(path.cost for path in paths)
    return [path for path in paths if path.cost == least][:2]


def _steps(
    line: str, spans: Sequence[tuple[int, int]], first: int, wants: Wants, vocabulary: Vocabulary
) -> Iterator[tuple[int, Term | None, _Cost]]:
    """Each way to go on from word `first`: the word that it stops before, what it reads, and what that costs."""
    start = spans[first][0]
    word = line[slice(*spans[first])]
    if word == ",":
        yield first + 1, None, _Cost()
        return
    left = _Cost(numbers_left=1) if is_number(word) else _Cost(words_left=1)
    yield first + 1, Term(None, word, start), left._replace(left_early=len(spans) - first)
    for stop in range(first + 1, len(spans) + 1):
        text = line[start : spans[stop - 1][1]]
        if stop - first > _LONGEST_NAME and DOT not in text:
            continue
        kinds = [kind for kind in wants.kinds if vocabulary.knows(kind, text)]
        quoted = None if kinds else _QUOTED.fullmatch(text)
        if quoted:
            text = quoted[1].strip()
            kinds = [kind for kind in wants.kinds if vocabulary.knows(kind, text)]
        keywords = [kind for kind in kinds if kind in KEYWORDS]
        for kind in keywords or kinds:
            yield stop, Term(kind, text, start), _cost_of(kind, text, kinds, vocabulary)


def _cost_of(kind: Kind, text: str, kinds: Sequence[Kind], vocabulary: Vocabulary) -> _Cost:
    if kind is Kind.ID:
        is_absent = vocabulary.snapshot.submission(number_in(text)) is None
        is_unlikely = Kind.PROBLEM in kinds or text.startswith("0")
        return _Cost(absent_ids=is_absent, terms=1, second_choices=is_unlikely)
    # "trimul" is a problem and a competition, and the command lists first the one that it would rather have.
    has_better = kind in WHERE and any(other in WHERE for other in kinds[: kinds.index(kind)])
    return _Cost(terms=1, second_choices=has_better or kind is Kind.PLACE)


def _with_runs_joined(terms: Sequence[Term], line: str) -> tuple[Term, ...]:
    """Words in a row that found no use may be one mistyped name."""
    joined: list[Term] = []
    for term in terms:
        if joined and term.kind is None and joined[-1].kind is None:
            previous = joined[-1]
            end = term.start + len(term.text)
            joined[-1] = replace(previous, text=line[previous.start : end])
        else:
            joined.append(term)
    return tuple(joined)
