"""/problems, /problem and /stats"""

import re
from collections.abc import Sequence
from datetime import datetime

from bot.core.board import Board
from bot.core.catalog import grouped, listed
from bot.core.history import is_decided
from bot.core.model import Problem, short_key
from bot.core.requests import DESCRIPTION, REFERENCE, About, ProblemFile, Problems, Top
from bot.core.results import Results
from bot.core.shapes import Spec, parse_spec
from bot.core.speed_of_light import ranking_by
from bot.core.text import ELLIPSIS, bold_name, counted, length, plain
from bot.core.winners import first_at_deadline
from bot.render.blocks import language_of, prose, safe_stem, snippet, table
from bot.render.coverage import has_only_counting, no_failures_line
from bot.render.numbers import Unit, stamp, time_text
from bot.render.phrases import deadline_text, problem_name
from bot.render.reply import BUTTONS_PER_ROW, EMBED_LIMIT, ROOM, Button, File, Menu, Option, Page, Reply, small
from bot.render.speed_of_light import limit_phrase
from bot.render.winners import winner_names

PAGE_SIZE = 12
_MOST_SHAPES, _MOST_GPUS = 12, 8
_SHAPE_ROOM = 110
_REPEATS_KEY = "A list that repeats one value is given as that value"
_REPEATED = re.compile(r"[\[(]\s*([^,\s]+)(?:\s*,\s*\1)+\s*[\])]")
_SHORTEST_DESCRIPTION, _LONGEST_DESCRIPTION = 400, 2400
_SCORING = {
    "last": "the time of the last benchmark shape",
    "mean": "the mean time over the benchmark shapes",
    "geom": "the geometric mean time over the benchmark shapes",
}


def problem_list(request: Problems, problems: Sequence[Problem], now: datetime) -> Reply:
    problems = listed(problems)
    page = Page.of(request.page, len(problems), PAGE_SIZE)
    shown = grouped(problems, now)[page.start : page.stop]
    blocks, last_heading = [counted(len(problems), "public problem")], None
    for heading, problem in shown:
        if heading != last_heading:
            blocks.append(f"### {heading}")
            last_heading = heading
        deadline = "no deadline given"
        if problem.deadline:
            verb = "ends" if problem.takes_entries(now) else "deadline" if problem.is_running(now) else "ended"
            deadline = f"{verb} {stamp(problem.deadline, 'd')}"
        blocks.append(f"`{problem.id}` **{plain(problem.name, 60)}** · {_gpus(problem.gpus)} · {deadline}")
    options = [Option(f"{problem.id} · {problem.name}", About(problem.id)) for _, problem in shown]
    return Reply(blocks, [page.buttons(Problems), Menu("About a problem…", options, opens=True)], boxed=True)


def about(results: Results, now: datetime) -> Reply:
    problem = results.problem
    shapes, scoring, decided = _shapes(problem), _SCORING.get(ranking_by(problem) or ""), is_decided(results, now)
    above = [f"### {problem_name(problem)}", f"{deadline_text(problem, now)} · {_gpus(problem.gpus)}"]
    below = [
        f"\n**Scored by** {scoring}; lower is better."
        if scoring
        else "\n**Scored by** time; this data does not say how shapes are combined.",
        shapes,
        f"\n**{'Winners at the deadline' if decided else 'Leaders'}**" if results.boards else "",
        *((_winner if decided else _leader)(board) for board in results.boards[:_MOST_GPUS]),
        "" if problem.has_reference or problem.templates else "\nThis data has no reference code or templates.",
    ]
    room = EMBED_LIMIT - length("\n".join((*above, *below))) - 10
    description, is_whole = prose(problem.description, min(max(room, _SHORTEST_DESCRIPTION), _LONGEST_DESCRIPTION))
    is_whole = is_whole and ELLIPSIS not in shapes and _REPEATS_KEY not in shapes
    blocks = [*above, f"\n{description or '*This data has no description.*'}", *below]
    buttons = [Button("Ranking", Top(problem.id, board.key), opens=True) for board in results.boards[:1]]
    kinds = [
        *([("Full description", DESCRIPTION)] * (not is_whole)),
        *([("Reference code", REFERENCE)] * problem.has_reference),
        *((f"{language} template", short_key(language)) for language in problem.templates[:12]),
    ]
    buttons += [Button(text, ProblemFile(problem.id, kind), opens=True) for text, kind in kinds]
    rows = [buttons[start : start + BUTTONS_PER_ROW] for start in range(0, len(buttons), BUTTONS_PER_ROW)]
    return Reply(blocks, rows, boxed=True)


def description_file(problem: Problem) -> Reply:
    shapes = ["\nBenchmark shapes:", *problem.shapes] if problem.shapes else []
    file = File(f"{problem.id}-description.txt", "\n".join((problem.description, *shapes)).encode())
    return Reply([f"### Description · {problem_name(problem)}"], files=[file])


def starter_file(problem: Problem, language: str | None, source: str) -> Reply:
    """A template, or with no language the reference."""
    title = f"{plain(language)} template" if language else "Reference code"
    is_cuda = language == "CUDA" and "def custom_kernel" not in source
    name = f"{problem.id}-{safe_stem(language or 'reference').lower()}{'.cu' if is_cuda else '.py'}"
    file = File(name, source.encode())
    blocks = [f"### {title} · {problem_name(problem)}", snippet(file.data, language_of(name), 20, ROOM - 150)]
    return Reply(blocks, files=[file])


def stats(results: Results) -> Reply:
    problem = results.problem
    modes = [(f"{each.runs:,}", f"{each.scored:,}", each.mode) for each in results.modes[:10]]
    noun, runs = "submission", table(("Runs", "Scored", "Mode"), modes) if modes else "No public runs yet."
    which = "Public runs only" if problem.coverage.is_official else "Imported runs, which may include secret ones"
    if has_only_counting(problem):
        noun, runs, which = "passing submission", "", "Tests, benchmarks and those who never passed are not counted"
    blocks = [
        f"### Stats · {problem_name(problem)}",
        f"{counted(len(results.submissions), noun)} by {counted(results.people_count, 'person', 'people')}"
        + " loaded so far" * problem.is_loading,
        runs,
        _extremes(results.boards[:_MOST_GPUS]),
        small(which, "fastest and slowest of the times that count"),
        small("" if results.records_failures else no_failures_line(problem)),
    ]
    return Reply(blocks)


def _gpus(gpus: Sequence[str]) -> str:
    return plain(", ".join(gpus), 80) or "no GPU given"


def _shapes(problem: Problem) -> str:
    if not problem.shapes:
        return "This data does not list the benchmark shapes."
    specs = [parse_spec(shape) for shape in problem.shapes[:_MOST_SHAPES]]
    lines = [f"- {_shape(spec)}" for spec in specs]
    if more := len(problem.shapes) - len(lines):
        lines.append(f"- {ELLIPSIS}and {more} more")
    if any(_REPEATED.fullmatch(value) for spec in specs for _, value in spec):
        lines.append(small(_REPEATS_KEY))
    return "\n".join(("\n**Benchmark shapes**", *lines))


def _shape(spec: Spec) -> str:
    """Cut only between values, since part of a number reads as another number."""
    whole = ", ".join(f"{key}={same[1] if (same := _REPEATED.fullmatch(value)) else value}" for key, value in spec)
    text = plain(whole, _SHAPE_ROOM)
    if not text.endswith(ELLIPSIS):
        return text
    kept, comma, _ = text.rpartition(",")
    return f"{kept}{comma}{ELLIPSIS}"


def _leader(board: Board) -> str:
    leader = board.ranking().leader
    if leader is None:
        return _board_line(board, "nobody yet", None)
    first = f"{bold_name(leader.person)}, {time_text(leader.score)} ({len(board.ranking()):,} ranked)"
    return _board_line(board, first, leader.score)


def _winner(board: Board) -> str:
    final, leader = board.ranking_at_deadline, board.ranking().leader
    winner, line = final.leader, _board_line(board, "nobody", None)
    if winner:
        first = f"🏆 {winner_names(first_at_deadline(board))}, {time_text(winner.score)} ({len(final):,} ranked)"
        line = _board_line(board, first, winner.score)
    if leader is None or leader == winner:
        return line
    return f"{line}\n  - With late entries: {bold_name(leader.person)}, {time_text(leader.score)}"


def _board_line(board: Board, first: str, score: float | None) -> str:
    limit = limit_phrase(board.problem, board.gpu, score)
    return f"- {plain(board.gpu, 24)}: {first}{limit and f' · {limit}'}"


def _extremes(boards: Sequence[Board]) -> str:
    ends = [
        (fastest.score, slowest.score, board.gpu)
        for board in boards
        if (fastest := board.ranking().leader) and (slowest := board.all_submissions().slowest)
    ]
    if not ends:
        return "No time counts yet."
    unit = Unit.fitting(min(ends)[0])
    rows = [(unit.number(fastest), unit.number(slowest), gpu) for fastest, slowest, gpu in ends]
    return table((f"Fastest {unit.name}", f"Slowest {unit.name}", "GPU"), rows)
