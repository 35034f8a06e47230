"""The reply to /search."""

from dataclasses import replace

from bot.core.requests import ShowLine
from bot.core.text import clip, counted, display_name, length, plain
from bot.features.search.value import MatchingEntry, SearchPage
from bot.kernels import Kernel
from bot.render.numbers import stamp, time_text
from bot.render.phrases import board_caption, entry_caption
from bot.render.reply import Button, Menu, Option, Page, Reply, room_after, small
from bot.render.tags import DETECTED, code_span, languages
from bot.services.findings import HITS_PER_PAGE, TAGS, CodeQuery, HitOrder

_WIDEST_EVIDENCE, _NARROWEST_EVIDENCE = 64, 20  # columns
_AROUND_EVIDENCE = 14  # its arrow, line number and backticks
_ROOM_FOR_MEANING = 150
_EARLIER_BEST_KEY = "(#n): an earlier best, and where it would rank"


def search_reply(page: SearchPage) -> Reply:
    """A row for each match, and under it the line that shows why, as far as there is room."""
    query = page.query
    # The controls find a long query again in the heading, so it stands there whole.
    subject = plain(page.request.query, 1000) if page.request.query else "all open code"
    title = f"### Search: {subject}"
    labels = [page.completeness.remark] if page.completeness.missing else []
    if not page.match_count and page.completeness.missing:
        return Reply([title, f"Nothing matches in the code read so far ({_filters(page)})."]).labelled(*labels)
    if not page.match_count:
        return Reply([title, f"No open code matches ({_filters(page)}). {_advice(page)}"]).labelled(*labels)

    count = counted(page.match_count, "entry", "entries")
    blocks = [title, f"{count} · {_filters(page)} · {page.request.sort} first"]
    rows = [_row(match, page) for match in page.matches]
    remarks = small(
        "" if all(match.is_final_best for match in page.matches) else _EARLIER_BEST_KEY,
        DETECTED if query.tag else "",
    )
    room = room_after([*blocks, *rows, remarks, page.completeness.remark])
    if query.tag and room > len(rows) * _WIDEST_EVIDENCE + _ROOM_FOR_MEANING:
        meaning = small(TAGS[query.tag].meaning)
        blocks.insert(1, meaning)
        room -= length(meaning)
    columns = min(room // max(len(rows), 1) - _AROUND_EVIDENCE, _WIDEST_EVIDENCE)
    for match, row in zip(page.matches, rows, strict=True):
        blocks.append(row)
        if columns >= _NARROWEST_EVIDENCE:
            blocks.append(f"↳ {_evidence(match, query, columns)}")
    return Reply([*blocks, remarks], [_code_menu(page), *_buttons(page)]).labelled(*labels)


def _filters(page: SearchPage) -> str:
    parts = (
        plain(page.problem.name, 30) if page.problem else "every problem",
        plain(page.gpu or "", 16),
        f"within {page.request.within:g}× of the best" if page.request.within else "",
    )
    return " · ".join(filter(None, parts))


def _advice(page: SearchPage) -> str:
    """What to try when nothing matched."""
    if page.request.within:
        return "Try a larger `within`, or none."
    if page.query.tag:
        return f'To look for the word itself, put it in quotes: `"{page.query.tag}"`.'
    if page.query.text:
        return "Try shorter text from one line, or a tag from the list."
    return "See `/problems`."


def _rank(match: MatchingEntry) -> str:
    return f"#{match.rank}" if match.is_final_best else f"(#{match.rank})"


def _row(match: MatchingEntry, page: SearchPage) -> str:
    entry = match.entry
    time = time_text(entry.seconds)
    parts = [
        f"{_rank(match)} **{plain(display_name(entry.person), 20)}**",
        f"{time} (late)" if entry.is_late else time,
        counted(match.analysis.line_count, "line"),
    ]
    if page.request.sort == HitOrder.EARLIEST:
        parts.append(stamp(entry.sent_at, "d"))
    # What the heading does not say of a board, each row does.
    if page.problem is None:
        parts.append(plain(match.board.problem.name, 22))
    if not page.gpu:
        parts.append(plain(match.board.gpu, 10))
    return " · ".join(filter(None, parts))


def _kernel(match: MatchingEntry, query: CodeQuery) -> Kernel | None:
    """The kernel to show where no line matched: in the toolchain that was asked for, if any is."""
    main = match.analysis.main_kernel
    if main and main.toolchain == query.tag:
        return main
    reached = (kernel for kernel in match.analysis.kernels if kernel.is_reached)
    return next((kernel for kernel in reached if kernel.toolchain == query.tag), main)


def _evidence(match: MatchingEntry, query: CodeQuery, columns: int) -> str:
    """Why the file matched: a line, or else a kernel, a library or its languages."""
    analysis = match.analysis
    if match.line_number:
        return f"{match.line_number}: {code_span(match.line_text, columns)}"
    kernel = _kernel(match, query)
    if kernel:
        return f"{kernel.first_line}: {kernel.language} {code_span(kernel.name, columns - 9)}"
    if analysis.libraries:
        return f"calls {code_span(analysis.libraries[0], columns)}"
    return clip(languages(analysis.toolchains) or analysis.reading, columns)


def _code_menu(page: SearchPage) -> Menu:
    """Opens each file at its match. One that matches on several GPUs is offered once."""
    options: dict[int, Option] = {}
    for match in page.matches:
        options.setdefault(match.code_id, _option(match, page.query))
    return Menu("Open the code", list(options.values()), opens=True)


def _option(match: MatchingEntry, query: CodeQuery) -> Option:
    kernel = _kernel(match, query)
    line = match.line_number or (kernel.first_line if kernel else 0)
    where = f"{board_caption(match.board)} · submission {match.entry.submission_id}"
    return Option(f"{_rank(match)} · {entry_caption(match.entry)}", ShowLine(match.code_id, line), where)


def _buttons(page: SearchPage) -> list[list[Button]]:
    """A row to turn the page, and one to change the order."""
    request = page.request
    span = Page.of(request.page, page.match_count, HITS_PER_PAGE)
    orders = [
        Button(order.capitalize(), replace(request, sort=order, page=1), disabled=order == request.sort)
        for order in HitOrder
    ]
    return [span.buttons(lambda number: replace(request, page=number)), orders]
