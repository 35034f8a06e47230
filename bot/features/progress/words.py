"""From what was typed after /progress to its request."""

from bot.core.board import Board
from bot.core.catalog import listed
from bot.core.errors import Mistake
from bot.core.model import Person
from bot.core.moments import parse_since
from bot.core.requests import Progress
from bot.core.text import bold_name
from bot.core.words.terms import Wants, Words
from bot.core.words.vocabulary import Kind
from bot.features.progress.page import MOST_RIVALS
from bot.render.phrases import submissions_hint
from bot.services.typed import user_and_problem
from bot.services.visit import Visit

PROGRESS_WORDS = Wants((Kind.PERSON, Kind.PROBLEM, Kind.GPU, Kind.VS), most=1 + MOST_RIVALS)


def progress_request(
    visit: Visit, line: str | None, *, problem: str | None, gpu: str | None, vs: str | None, since: str | None
) -> Progress:
    """Whose climb, and on which board. By default the caller's, on the problem that they last worked on."""
    words = visit.read(line, PROGRESS_WORDS)
    gpu = gpu or words.gpu
    user, problem = user_and_problem(visit, words, problem)
    # The problem first: asking about one that is still loading hurries it, and the name may come with it.
    board = visit.find_board(problem, gpu) if problem else None
    person = visit.find_person(user)
    if board is None:
        board = visit.find_board(str(_last_worked_on(visit, person)), gpu)
    if not gpu:
        board = max(visit.results(board.problem.id).boards, key=lambda each: _presence(each, person))

    rivals = ",".join(rival.key for rival in _find_rivals(visit, words, vs) if rival != person)
    start = int(parse_since(since, board.problem, visit.now).timestamp()) if since else 0
    return Progress(board.problem.id, board.key, person.key, rivals, since=start)


def _last_worked_on(visit: Visit, person: Person) -> int:
    """The id of the problem that this person last sent anything to, among those where they have a ranked attempt."""
    snapshot = visit.snapshot
    index = snapshot.people.index_of(person)
    last_sent = {}
    for problem in listed(snapshot.problems):
        results = snapshot.results[problem.id]
        activity = results.activity(index)
        if activity and any(board.has_entered(person) for board in results.boards):
            last_sent[problem.id] = activity.last
    if not last_sent:
        advice = submissions_hint(visit.word_for(person))
        raise Mistake(f"{bold_name(person)} has no ranked attempts yet. {advice}")
    return max(last_sent, key=lambda problem_id: last_sent[problem_id])


def _presence(board: Board, person: Person) -> tuple[bool, bool]:
    """Orders boards: being ranked on one counts for more than having entered it."""
    is_ranked = board.ranking().position_of(person) is not None
    return is_ranked, board.has_entered(person)


def _find_rivals(visit: Visit, words: Words, vs: str | None) -> list[Person]:
    names = [name for name in vs.split(",") if name.strip()] if vs else words.rivals
    if words.all_of(Kind.VS) and not names:
        raise Mistake("`vs` needs a rival's name after it.")
    if len(names) > MOST_RIVALS:
        raise Mistake(f"`vs` takes at most {MOST_RIVALS} people, and you gave {len(names)}.")
    return list(dict.fromkeys(map(visit.find_person, names)))
