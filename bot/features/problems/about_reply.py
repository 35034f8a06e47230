"""The reply to /problem, and the files that its buttons open."""

import re
from datetime import datetime

from bot.core.competitions import write_ups
from bot.core.model import Problem, short_key
from bot.core.requests import DESCRIPTION, REFERENCE, ProblemFile, Top
from bot.core.shapes import Spec
from bot.core.shown import BoardInfo
from bot.core.speed_of_light import benchmarked_shapes
from bot.core.text import ELLIPSIS, bold_name, plain, some_of
from bot.features.problems.list_reply import gpu_names
from bot.features.problems.prose import prose
from bot.features.problems.value import BoardLead, FinalResult, ProblemDocument, ProblemOverview
from bot.render.blocks import language_of, snippet
from bot.render.coverage import unusual_lead_line
from bot.render.numbers import stamp, time_text
from bot.render.phrases import deadline_text, problem_name
from bot.render.reply import BUTTONS_PER_ROW, ROOM, Button, Reply
from bot.render.speed_of_light import limit_phrase
from bot.render.winners import winner_names

_MOST_SHAPES = 6
_MOST_TEMPLATES = 12
_SHAPE_ROOM = 110
_LONGEST_DESCRIPTION = 700
_EACH = " each"  # follows the one value of a list that repeats it
_REPEATED = re.compile(r"[\[(]\s*([^,\s]+)(?:\s*,\s*\1)+\s*[\])]")
_SCORING = {
    "last": "the time of the last benchmark shape",
    "mean": "the mean time over the benchmark shapes",
    "geom": "the geometric mean time over the benchmark shapes",
}


def about_reply(overview: ProblemOverview) -> Reply:
    """Who is ahead, the start of the task, and its shapes. The whole task is behind a button."""
    problem = overview.problem
    description, is_whole = prose(problem.description, _LONGEST_DESCRIPTION)
    shapes = _shapes(problem)
    blocks = [
        f"### {problem_name(problem)}",
        f"{deadline_text(problem, overview.now)} · {gpu_names(problem)}",
        _open_past_the_close(problem, overview.now),
        *_leads(overview),
        f"\n{description}" if description else "",
        _scoring(overview.ranking_by),
        shapes,
        _write_ups(problem, overview.now),
        _lacking(problem, has_shapes=bool(shapes)),
    ]
    is_cut = not is_whole or ELLIPSIS in shapes or _EACH in shapes
    buttons = _buttons(overview, is_cut=is_cut)
    rows = [buttons[start : start + BUTTONS_PER_ROW] for start in range(0, len(buttons), BUTTONS_PER_ROW)]
    return Reply(blocks, rows, boxed=True)


def document_reply(document: ProblemDocument) -> Reply:
    """The file, and for code its first lines."""
    file = document.file
    name = problem_name(document.problem)
    if not document.is_code:
        return Reply([f"### Description · {name}"], files=[file])
    title = f"{plain(document.language)} template" if document.language else "Reference code"
    first_lines = snippet(file.data, language_of(file.name), 20, ROOM - 150)
    return Reply([f"### {title} · {name}", first_lines], files=[file])


def _buttons(overview: ProblemOverview, *, is_cut: bool) -> list[Button]:
    problem = overview.problem
    buttons = []
    if overview.boards:
        buttons.append(Button("Ranking", Top(problem.id, overview.boards[0].board.key), opens=True))
    if is_cut:
        buttons.append(Button("Full description", ProblemFile(problem.id, DESCRIPTION), opens=True))
    if problem.has_reference:
        buttons.append(Button("Reference code", ProblemFile(problem.id, REFERENCE), opens=True))
    for language in problem.templates[:_MOST_TEMPLATES]:
        request = ProblemFile(problem.id, short_key(language))
        buttons.append(Button(f"{language} template", request, opens=True))
    return buttons


def _scoring(ranking_by: str | None) -> str:
    if ranking_by in _SCORING:
        return f"\n**Scored by** {_SCORING[ranking_by]}; lower is better."
    return "\n**Scored by** time; this data does not say how shapes are combined."


def _open_past_the_close(problem: Problem, now: datetime) -> str:
    if problem.closes is None or problem.deadline is None:
        return ""
    if problem.never_ends:
        return "The board stays open for late entries."
    takes = "takes" if problem.is_running(now) else "took"
    return f"The board {takes} late entries until {stamp(problem.deadline, 'd')}."


def _write_ups(problem: Problem, now: datetime) -> str:
    links = [f"[{plain(each.author)}]({each.url})" for each in write_ups(problem)]
    return f"\n**Write-ups** by {', '.join(links)}" if links and not problem.is_contested(now) else ""


def _lacking(problem: Problem, *, has_shapes: bool) -> str:
    has = {
        "description": bool(problem.description.strip()),
        "benchmark shapes": has_shapes,
        "reference code": problem.has_reference or bool(problem.templates),
    }
    lacking = [name for name, is_there in has.items() if not is_there]
    return f"\n*This data has no {some_of(lacking, len(has), before_last=' or ')}.*" if lacking else ""


def _shapes(problem: Problem) -> str:
    specs = benchmarked_shapes(problem)
    if not specs:
        return ""
    lines = ["**Benchmark shapes**", *(f"- {_shape(spec)}" for spec in specs[:_MOST_SHAPES])]
    if len(specs) > _MOST_SHAPES:
        lines.append(f"- {ELLIPSIS}and {len(specs) - _MOST_SHAPES} more")
    return "\n".join(lines)


def _shape(spec: Spec) -> str:
    """One shape in a line. It is cut only between values, since part of a number reads as another."""
    whole = ", ".join(f"{key}={_without_repeats(value)}" for key, value in spec)
    text = plain(whole, _SHAPE_ROOM)
    if not text.endswith(ELLIPSIS):
        return text
    kept, comma, _ = text.rpartition(",")
    return f"{kept}{comma}{ELLIPSIS}"


def _without_repeats(value: str) -> str:
    repeated = _REPEATED.fullmatch(value)
    return repeated[1] + _EACH if repeated else value


def _leads(overview: ProblemOverview) -> list[str]:
    if not overview.boards:
        return []
    is_decided = overview.boards[0].final is not None
    lines = ["**Winners**" if is_decided else "**Leaders**"]
    for lead in overview.boards:
        lines.append(_winner(lead.board, lead.final) if lead.final else _leader(lead))
    for lead in overview.boards:
        unusual = lead.final.unusual_lead if lead.final else lead.board.unusual_lead
        if unusual:
            return [*lines, f"*On {plain(lead.board.gpu, 24)}, {unusual_lead_line(unusual)}*"]
    return lines


def _leader(lead: BoardLead) -> str:
    leader = lead.leader
    if leader is None:
        return _board_line(lead.board, "nobody yet", None)
    first = f"{bold_name(leader.person)}, {time_text(leader.seconds)} ({lead.board.ranked:,} ranked)"
    return _board_line(lead.board, first, leader.seconds)


def _winner(board: BoardInfo, final: FinalResult) -> str:
    winners = final.winners
    if winners is None or winners.seconds is None:
        line = _board_line(board, "nobody", None)
    else:
        first = f"🏆 {winner_names(winners)}, {time_text(winners.seconds)} ({final.ranked:,} ranked)"
        line = _board_line(board, first, winners.seconds)
    late = final.late_leader
    if late is None:
        return line
    return f"{line}\n  - With late entries: {bold_name(late.person)}, {time_text(late.seconds)}"


def _board_line(board: BoardInfo, first: str, seconds: float | None) -> str:
    line = f"- {plain(board.gpu, 24)}: {first}"
    limit = limit_phrase(board.problem, board.gpu, seconds)
    return f"{line} · {limit}" if limit else line
