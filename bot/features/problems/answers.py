"""Looks up what /problems, /problem and /stats show."""

from collections.abc import Sequence
from datetime import datetime

from bot.core.board import Board
from bot.core.catalog import grouped, listed
from bot.core.errors import Mistake
from bot.core.history import is_decided
from bot.core.model import Problem, short_key
from bot.core.outliers import unusual_lead
from bot.core.requests import DESCRIPTION, REFERENCE, About, ProblemFile, Problems
from bot.core.results import Results
from bot.core.shown import BoardInfo, Entry
from bot.core.speed_of_light import benchmarked_shapes, ranking_by
from bot.core.winners import first_at_deadline, late_leaders
from bot.features.problems.about_reply import about_reply, document_reply
from bot.features.problems.list_reply import list_reply
from bot.features.problems.value import (
    BoardLead,
    FinalResult,
    ListedProblem,
    ProblemDocument,
    ProblemList,
    ProblemOverview,
    ProblemStats,
    TimeRange,
)
from bot.render.blocks import safe_stem
from bot.render.reply import File, Page
from bot.services.answers import answers
from bot.services.visit import GONE, Visit

PAGE_SIZE = 12
_MOST_GPUS = 8


@answers(Problems, list_reply)
async def look_up_problems(request: Problems, visit: Visit) -> ProblemList:
    """A page of the public problems."""
    return list_of(request, visit.snapshot.problems, visit.now)


@answers(About, about_reply)
async def look_up_problem(request: About, visit: Visit) -> ProblemOverview:
    """One problem's task and leaders."""
    return overview_of(visit.results(request.problem_id), visit.now)


@answers(ProblemFile, document_reply)
async def look_up_document(request: ProblemFile, visit: Visit) -> ProblemDocument:
    """A problem's whole description, its reference code or one of its templates."""
    problem = visit.results(request.problem_id).problem
    if request.kind == DESCRIPTION:
        return description_of(problem)
    sources = await visit.source.problem_files(problem.id)
    for language, source in sources.items():
        kind = REFERENCE if language is None else short_key(language)
        if source is not None and kind == request.kind:
            return starter_of(problem, language, source)
    raise Mistake(GONE)


def list_of(request: Problems, problems: Sequence[Problem], now: datetime) -> ProblemList:
    """The page that was asked for, with running problems first and no test boards."""
    in_order = grouped(listed(problems), now)
    page = Page.of(request.page, len(in_order), PAGE_SIZE)
    rows = tuple(ListedProblem(group, problem) for group, problem in in_order[page.start : page.stop])
    running = sum(problem.takes_entries(now) for _, problem in in_order)
    return ProblemList(rows, len(in_order), running, page, now)


def overview_of(results: Results, now: datetime) -> ProblemOverview:
    """A problem with the leader of each of its busiest boards, and the winners once it is decided."""
    has_winners = is_decided(results, now)
    boards = tuple(_lead(board, has_winners=has_winners) for board in results.boards[:_MOST_GPUS])
    return ProblemOverview(results.problem, ranking_by(results.problem), boards, now)


def description_of(problem: Problem) -> ProblemDocument:
    """The description and every benchmark shape, uncut."""
    lines = [problem.description]
    published = ["; ".join(map(": ".join, spec)) for spec in benchmarked_shapes(problem)]
    if problem.shapes or published:
        lines += ["\nBenchmark shapes:", *(problem.shapes or published)]
    file = File(f"{problem.id}-description.txt", "\n".join(lines).encode())
    return ProblemDocument(problem, file, is_code=False)


def starter_of(problem: Problem, language: str | None, source: str) -> ProblemDocument:
    """A template, or with no language the reference."""
    is_cuda = language == "CUDA" and "def custom_kernel" not in source
    stem = safe_stem(language or "reference").lower()
    suffix = ".cu" if is_cuda else ".py"
    file = File(f"{problem.id}-{stem}{suffix}", source.encode())
    return ProblemDocument(problem, file, is_code=True, language=language)


def stats_of(results: Results) -> ProblemStats:
    """Counts of a problem's submissions, people and runs, and the range of its times."""
    times = []
    for board in results.boards[:_MOST_GPUS]:
        fastest = board.ranking().leader
        entries = board.all_submissions()
        slowest = entries.slowest
        if fastest and slowest:
            times.append(TimeRange(board.gpu, fastest.score, slowest.score, len(entries), len(board.ranking())))
    return ProblemStats(
        results.problem,
        submissions=len(results.submissions),
        people=results.people_count,
        modes=results.modes,
        entries=sum(len(board.all_submissions()) for board in results.boards),
        times=tuple(times),
        records_failures=results.records_failures,
    )


def _lead(board: Board, *, has_winners: bool) -> BoardLead:
    first = board.ranking().leader
    leader = Entry.of(first, board.problem) if first else None
    if not has_winners:
        return BoardLead(BoardInfo.of(board), leader, final=None)
    leads_late = leader is not None and leader.person in late_leaders(board)
    final = FinalResult(
        first_at_deadline(board),
        ranked=len(board.ranking_at_deadline),
        late_leader=leader if leads_late else None,
        unusual_lead=unusual_lead(board.problem, board.ranking_at_deadline),
    )
    return BoardLead(BoardInfo.of(board), leader, final)
