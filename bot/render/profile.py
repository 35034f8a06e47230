"""/profile"""

from bot.core.model import Person
from bot.core.requests import Profile, Progress
from bot.core.snapshot import Snapshot
from bot.core.text import clip, counted, display_name, one_line, plain
from bot.render.blocks import table
from bot.render.numbers import stamp, time_text
from bot.render.phrases import board_caption
from bot.render.reply import Menu, Option, Page, Reply

PAGE_SIZE = 20
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def profile(request: Profile, snapshot: Snapshot, person: Person) -> Reply:
    index = snapshot.people.index_of(person)
    activity = list(filter(None, (results.activity(index) for results in snapshot.results.values())))
    entered = [(board, board.ranking().place_of(person)) for board in snapshot.boards() if board.has_entered(person)]
    entered.sort(key=lambda pair: (pair[1] is None, pair[1].rank if pair[1] else 0, -len(pair[0].ranking())))
    ranks = [place.rank for _, place in entered if place]
    medals = " ".join(f"{medal}×{ranks.count(rank)}" for rank, medal in _MEDALS.items() if rank in ranks)

    page = Page.of(request.page, len(entered), PAGE_SIZE)
    shown = entered[page.start : page.stop]
    rows = [
        (str(place.rank) if place else "–", str(len(board.ranking())), _board_cell(board.problem.name, board.gpu))
        for board, place in shown
    ]
    blocks = [
        f"### {plain(display_name(person))}",
        f"{counted(sum(rank <= 3 for rank in ranks), 'podium')} {medals}".rstrip()
        + f" · ranked on {counted(len(ranks), 'board')}",
        f"{counted(sum(each.submissions for each in activity), 'submission')} to {counted(len(activity), 'problem')}",
        f"First {stamp(min(each.first for each in activity), 'D')} · "
        f"last {stamp(max(each.last for each in activity), 'D')}",
        table(("#", "of", "Board"), rows) if rows else "No ranked attempts yet, only tests and benchmarks.",
    ]
    options = [
        Option(
            board_caption(board),
            Progress(board.problem.id, board.key, person.key),
            f"#{place.rank} with {time_text(place.attempt.score)}" if place else "Not ranked",
        )
        for board, place in shown
    ]
    pages = page.buttons(lambda number: Profile(person.key, number))
    return Reply(blocks, [pages, Menu("See the climb on a board…", options, opens=True)])


def _board_cell(problem: str, gpu: str) -> str:
    """The GPU tells one row of a problem from the next, so it is the name that gives way."""
    gpu = clip(one_line(gpu), 11)
    return f"{clip(one_line(problem), 29 - len(gpu))} {gpu}"
