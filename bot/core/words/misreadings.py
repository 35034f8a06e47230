"""What to say of a typed line that cannot be read, or can be read in two ways."""

from collections.abc import Sequence

from bot.core.catalog import find_board, find_problem, problems_called
from bot.core.errors import Mistake
from bot.core.text import plain
from bot.core.words.terms import WHERE, WHO, Term, Wants, Words
from bot.core.words.vocabulary import Kind, Vocabulary, is_number

_LONGEST_GUESS = 4  # in words


class NotUnderstood(Mistake):
    """A word that found no use, with the kind that it was likely meant as and the other terms."""

    def __init__(self, message: str, text: str, meant: Kind | None, rest: Words) -> None:
        super().__init__(message)
        self.text = text
        self.meant = meant
        self.rest = rest


def blame(text: str, words: Words, wants: Wants, vocabulary: Vocabulary) -> NotUnderstood:
    """The mistake to raise for `text`, which was left over when the line was read."""
    rest = Words(tuple(term for term in words.terms if term.kind))
    free = rest.room(wants)
    text, meant = _likeliest(text, free, rest, wants, vocabulary)
    known = next((kind for kind in wants.kinds if vocabulary.knows(kind, text)), None)
    if known and not (meant and is_number(text) and known is Kind.ID):
        group = next((group for group in (WHO, WHERE) if known in group), (known,))
        others = " and ".join(f'"{plain(term.text)}"' for term in rest.all_of(*group))
        message = f'"{plain(text)}" is one too many: the command already has {others}. Leave one out.'
        return NotUnderstood(message, text, None, rest)
    try:
        _look_up(text, meant, rest, vocabulary)
    except Mistake as mistake:
        return NotUnderstood(str(mistake), text, meant, rest)
    if meant is Kind.ID:
        message = f'"{plain(text)}" is not a submission id. Give a number, or a name or a place with a problem.'
    elif free:
        message = f'"{plain(text)}" is no {" or ".join(kind.value for kind in free)} that I know.'
        message += " Pick from the list as you type, and give any other option by its name."
    else:
        message = f'This command has no use for "{plain(text)}". Leave it out, or give it in an option by name.'
    return NotUnderstood(message, text, meant, rest)


def _likeliest(
    text: str, free: Sequence[Kind], rest: Words, wants: Wants, vocabulary: Vocabulary
) -> tuple[str, Kind | None]:
    """The part of `text` to blame, and the kind that it was meant to be."""
    own = wants.kinds[0]
    if own in WHERE and own in free:  # which the command cannot do without
        free = [kind for kind in free if kind in WHERE]
    if is_number(text) and Kind.PROBLEM in free and vocabulary.likeness(Kind.PROBLEM, text):
        return text, Kind.PROBLEM
    guessable = [kind for kind in free if kind is not Kind.GPU or rest.problem]
    parts = dict.fromkeys((text, *text.split()[:_LONGEST_GUESS]))
    guesses = [(vocabulary.likeness(kind, part), part, kind) for part in parts for kind in guessable]
    likeness, part, kind = max(guesses, key=lambda guess: guess[0], default=(0, text, None))
    if likeness:
        return part, kind
    if len(free) == 1:
        return text, free[0]
    if Kind.PROBLEM in free and rest.terms and is_number(text):
        return text, Kind.PROBLEM
    if own is Kind.ID and rest.terms:
        return text, None
    if own in free and not rest.all_of(own):
        return text, own
    return text, None


def _look_up(text: str, kind: Kind | None, rest: Words, vocabulary: Vocabulary) -> None:
    """Raises what the finder of that kind has to say."""
    snapshot = vocabulary.snapshot
    if kind is Kind.PERSON:
        snapshot.people.find(text)
    elif kind is Kind.PROBLEM:
        find_problem(text, snapshot.problems)
    elif kind is Kind.COMPETITION:
        near = " or ".join(f"**{plain(each)}**" for each in list(vocabulary.near(kind, text))[:3])
        advice = f"Did you mean {near}?" if near else "Pick one from the list of `/standings`."
        raise Mistake(f'No competition is called "{plain(text)}". {advice}')
    elif kind is Kind.GPU and rest.problem:
        find_board(snapshot.results[find_problem(rest.problem, snapshot.problems).id], text)


def ask_which(one: Words, other: Words, vocabulary: Vocabulary) -> str:
    """A question about the first term on which two readings of a line differ."""
    pairs = zip(one.terms, other.terms, strict=False)
    first, second = next(pair for pair in pairs if pair[0] != pair[1])
    if first.text != second.text:
        return f'That could start with "{plain(first.text)}" or "{plain(second.text)}". Put each name in quotes.'
    options = (f"- {_spelled_out(term, vocabulary)}" for term in (first, second))
    return "\n".join((f'"{plain(first.text)}" could be two things. Which one?', *options))


def _spelled_out(term: Term, vocabulary: Vocabulary) -> str:
    """How to write it so that it can be nothing else."""
    match term.kind:
        case Kind.PERSON if not vocabulary.snapshot.people.by_id(term.text):
            return f"The competitor: write **{plain('@' + term.text)}**"
        case Kind.PERSON:
            return "The competitor with that user id: write their name"
        case Kind.PROBLEM:
            problem = problems_called(term.text, vocabulary.snapshot.problems)[0]
            return f"The problem: write **{plain(problem.name) if is_number(term.text) else problem.id}**"
        case Kind.GPU:
            return "The GPU: give it in the `gpu` option"
        case Kind.ID | Kind.PLACE:
            return f"The {term.kind.value}: pick the submission from the list as you type"
    return "The competition: pick it from the list of `/standings`, and give the person in `around`"
