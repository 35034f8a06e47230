"""The reply to /search."""

from dataclasses import replace

from bot.core.requests import ShowLine
from bot.core.shown import BoardInfo
from bot.core.text import clip, counted, distinct_names, one_line, plain, some_of
from bot.features.search.value import MatchingEntry, SearchPage
from bot.kernels import Evidence, Kernel
from bot.render.excerpt import around
from bot.render.numbers import time_text
from bot.render.phrases import board_caption, entry_caption
from bot.render.reply import Button, Menu, Option, Page, Reply, room_after, small
from bot.render.tags import DETECTED, code_span, evidence_span, languages, tag_title
from bot.services.findings import HITS_PER_PAGE, CodeQuery, HitOrder

# What fits one line of a phone, beside the rest of that line.
_NAME_COLUMNS = 16
_EVIDENCE_COLUMNS = 28
_MATCH_CARRIED = 20  # characters of a text query, which the control that opens a file takes along
_LONGEST_CARRIED = 30  # bytes of a query that every control has room for
_MOST_TAGS_NAMED = 4


def search_reply(page: SearchPage) -> Reply:
    """Two lines for each match: who and how fast, then what shows why. Matches on one board stand together."""
    labels = [page.completeness.remark] if page.completeness.missing else []
    subject = _subject(page)
    if not page.match_count:
        sought = " ".join(filter(None, ("matches", subject, f"({_filters(page)})")))
        if labels:
            return Reply([f"Nothing in the code read so far {sought}."], labels=labels)
        return Reply([f"No open code {sought}. {_advice(page)}"])

    count = counted(page.match_count, "entry", "entries")
    title = f"### {count} with {subject or 'open code'}"
    scope = small(_filters(page), f"{page.request.sort} first")
    # The controls find a long query again in the message, so it stands there whole. Text does so in the title.
    is_long = page.query.tags and len(page.request.query.encode()) > _LONGEST_CARRIED
    remarks = small(DETECTED if page.query.tags else "", plain(page.request.query, 1000) if is_long else "")
    rows = _rows(page, has_evidence=True)
    if room_after([title, scope, *rows, remarks, *labels]) < 0:
        rows = _rows(page, has_evidence=False)
    return Reply([title, scope, *rows, remarks], [_code_menu(page), *_buttons(page)], labels=labels)


def _subject(page: SearchPage) -> str:
    if page.query.tags:
        return some_of(list(map(tag_title, page.query.tags)), _MOST_TAGS_NAMED)
    if page.query.text:
        return f"the text {plain(page.request.query, 1000)}"
    return ""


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
    if len(page.query.tags) > 1:
        return "A file must have them all, so try fewer."
    if page.query.tags:
        return f'To look for the word itself, put it in quotes: `"{page.query.tag}"`.'
    if page.query.text:
        return "Try shorter text from one line, or a tag from the list."
    return "See `/problems`."


def _by_board(page: SearchPage) -> dict[BoardInfo, list[MatchingEntry]]:
    boards: dict[BoardInfo, list[MatchingEntry]] = {}
    for match in page.matches:
        boards.setdefault(match.board, []).append(match)
    return boards


def _rows(page: SearchPage, *, has_evidence: bool) -> list[str]:
    names = distinct_names([match.entry.person for match in page.matches])
    lines = []
    for board, matches in _by_board(page).items():
        if not (page.problem and page.gpu):
            lines.append(f"\n__{plain(board.problem.name, 24)} · {plain(board.gpu, 10)}__")
        for match in matches:
            lines.append(_who(match, names[match.entry.person]))
            if has_evidence:
                lines.append(small(_measure(match, page), _evidence(match, page.query)))
    return lines


def _who(match: MatchingEntry, name: str) -> str:
    time = time_text(match.entry.seconds)
    if not match.is_final_best:
        return f"**{plain(name, _NAME_COLUMNS - 2)}** · {time} · earlier best"
    line = f"#{match.rank} **{plain(name, _NAME_COLUMNS)}** · {time}"
    return f"{line} (late)" if match.entry.is_late else line


def _measure(match: MatchingEntry, page: SearchPage) -> str:
    """What the order goes by, where that is not the time."""
    if page.request.sort == HitOrder.EARLIEST:
        return f"{match.entry.sent_at:%b %d, %Y}"
    return counted(match.analysis.line_count, "line")


def _kernel(match: MatchingEntry, query: CodeQuery) -> Kernel | None:
    """The kernel to show where no line matched: in a toolchain that was asked for, if any is."""
    main = match.analysis.main_kernel
    if main and main.toolchain in query.tags:
        return main
    reached = (kernel for kernel in match.analysis.kernels if kernel.is_reached)
    return next((kernel for kernel in reached if kernel.toolchain in query.tags), main)


def _idea(match: MatchingEntry, query: CodeQuery) -> Evidence | None:
    """The first of the ideas that were asked for that one line shows."""
    by_tag = {each.technique: each for each in match.analysis.evidence if each.line}
    return next((by_tag[tag] for tag in query.tags if tag in by_tag), None)


def _evidence(match: MatchingEntry, query: CodeQuery) -> str:
    """Why the file matched: a line, or else a kernel, a library call or its languages."""
    analysis = match.analysis
    idea = _idea(match, query)
    if idea:
        return evidence_span(idea, _EVIDENCE_COLUMNS)
    if match.line_number:
        return code_span(around(one_line(match.line_text), query.text, _EVIDENCE_COLUMNS), _EVIDENCE_COLUMNS)
    kernel = _kernel(match, query)
    if kernel:
        return f"{kernel.language} {code_span(kernel.label, _EVIDENCE_COLUMNS - len(kernel.language))}"
    if analysis.main_call:
        return f"calls {code_span(analysis.main_call.name, _EVIDENCE_COLUMNS - 5)}"
    return clip(languages(analysis.toolchains) or analysis.reading, _EVIDENCE_COLUMNS)


def _code_menu(page: SearchPage) -> Menu:
    """Opens each file at its match."""
    options = [_option(match, page.query) for matches in _by_board(page).values() for match in matches]
    return Menu("Open the code", options, opens=True)


def _option(match: MatchingEntry, query: CodeQuery) -> Option:
    idea = _idea(match, query)
    kernel = _kernel(match, query)
    line = idea.line if idea else match.line_number or (kernel.first_line if kernel else 0)
    submission_id = match.entry.submission_id
    request = ShowLine(match.code_id, line, submission_id, match.board.key, query.text[:_MATCH_CARRIED])
    place = f"#{match.rank}" if match.is_final_best else f"Would be #{match.rank}"
    where = f"{board_caption(match.board)} · submission {submission_id}"
    return Option(f"{place} · {entry_caption(match.entry)}", request, where)


def _buttons(page: SearchPage) -> list[list[Button]]:
    """A row to turn the page, and one to change the order."""
    request = page.request
    span = Page.of(request.page, page.match_count, HITS_PER_PAGE)
    orders = [
        Button(order.capitalize(), replace(request, sort=order, page=1), disabled=order == request.sort)
        for order in HitOrder
    ]
    return [span.buttons(lambda number: replace(request, page=number)), orders]
