"""/search"""

from dataclasses import replace

from bot.core.model import Problem
from bot.core.requests import Search, ShowLine
from bot.core.text import clip, counted, display_name, length, plain
from bot.kernels import Kernel
from bot.render.numbers import stamp, time_text
from bot.render.phrases import attempt_caption, board_caption
from bot.render.reply import Button, Menu, Option, Page, Reply, room_after, small
from bot.render.tags import DETECTED, code_span, languages
from bot.services.findings import HITS_PER_PAGE, TAGS, CodeQuery, Hit, HitOrder, SearchHits

_MATCH_COLUMNS = 64


def search_results(request: Search, query: CodeQuery, found: SearchHits, problem: Problem | None, gpu: str) -> Reply:
    sort, page = HitOrder(request.sort), Page.of(request.page, found.count, HITS_PER_PAGE)
    # The controls find a long query again in the heading, so it stands there whole.
    title = f"### Search: {plain(request.query, 1000)}" if request.query else "### Search: all open code"
    filters = (
        plain(problem.name, 30) if problem else "every problem",
        plain(gpu, 16),
        f"within {request.within:g}× of the best" if request.within else "",
    )
    where = " · ".join(filter(None, filters))
    if not found.count:
        return Reply([title, f"No open code matches ({where}). {_advice(request, query)}"]).labelled(*_labels(found))

    blocks = [title, f"{counted(found.count, 'entry', 'entries')} · {where} · {sort} first"]
    # What the heading does not say of a board, each row does.
    rows = [_row(hit, sort, with_problem=problem is None, with_gpu=not gpu) for hit in found.hits]
    remarks = small(
        "(#n): an earlier best, and where it would rank" if any(row.startswith("(") for row in rows) else "",
        DETECTED if query.tag else "",
    )
    room = room_after([*blocks, *rows, remarks, found.completeness.remark])
    if query.tag and room > len(rows) * _MATCH_COLUMNS + 150:
        blocks.insert(1, small(TAGS[query.tag].meaning))
        room -= length(blocks[1])
    columns = min(room // max(len(rows), 1) - 14, _MATCH_COLUMNS)
    for hit, row in zip(found.hits, rows, strict=True):
        blocks += [row, f"↳ {_evidence(hit, query, columns)}" if columns >= 20 else ""]

    # The same file can be a hit on several GPUs.
    options = {hit.code_id: _option(hit, query) for hit in reversed(found.hits)}
    in_order = [options[code_id] for code_id in dict.fromkeys(hit.code_id for hit in found.hits)]
    sorts = [Button(each.capitalize(), replace(request, sort=each, page=1), disabled=each is sort) for each in HitOrder]
    controls = [page.buttons(lambda number: replace(request, page=number)), sorts]
    return Reply([*blocks, remarks], [Menu("Open the code", in_order, opens=True), *controls]).labelled(*_labels(found))


def _labels(found: SearchHits) -> list[str]:
    return [found.completeness.remark] if found.completeness.missing else []


def _advice(request: Search, query: CodeQuery) -> str:
    if request.within:
        return "Try a larger `within`, or none."
    if query.tag:
        return f'To look for the word itself, put it in quotes: `"{query.tag}"`.'
    return "Try shorter text from one line, or a tag from the list." if query.text else "See `/problems`."


def _rank(hit: Hit) -> str:
    ranking = hit.board.ranking()
    place = ranking.place_of(hit.attempt.person)
    return f"#{place.rank}" if place and place.attempt == hit.attempt else f"(#{ranking.rank_for(hit.attempt)})"


def _row(hit: Hit, sort: HitOrder, *, with_problem: bool, with_gpu: bool) -> str:
    parts = (
        f"{_rank(hit)} **{plain(display_name(hit.attempt.person), 20)}**",
        time_text(hit.attempt.score) + " (late)" * hit.board.problem.is_late(hit.attempt.time),
        counted(hit.analysis.line_count, "line"),
        stamp(hit.attempt.time, "d") if sort is HitOrder.EARLIEST else "",
        plain(hit.board.problem.name, 22) if with_problem else "",
        plain(hit.board.gpu, 10) if with_gpu else "",
    )
    return " · ".join(filter(None, parts))


def _kernel(hit: Hit, query: CodeQuery) -> Kernel | None:
    """The one to show where no line matched: in the toolchain that was asked for, if any is."""
    main = hit.analysis.main_kernel
    kernels = [*([main] if main else ()), *(kernel for kernel in hit.analysis.kernels if kernel.is_reached)]
    return next((kernel for kernel in kernels if kernel.toolchain == query.tag), main)


def _evidence(hit: Hit, query: CodeQuery, columns: int) -> str:
    if hit.line:
        return f"{hit.line}: {code_span(hit.text, columns)}"
    if kernel := _kernel(hit, query):
        return f"{kernel.first_line}: {kernel.language} {code_span(kernel.name, columns - 9)}"
    if hit.analysis.libraries:
        return f"calls {code_span(hit.analysis.libraries[0], columns)}"
    return clip(languages(hit.analysis.toolchains) or hit.analysis.reading, columns)


def _option(hit: Hit, query: CodeQuery) -> Option:
    kernel = _kernel(hit, query)
    request = ShowLine(hit.code_id, hit.line or (kernel.first_line if kernel else 0))
    where = f"{board_caption(hit.board)} · submission {hit.attempt.submission_id}"
    return Option(f"{_rank(hit)} · {attempt_caption(hit.attempt)}", request, where)
