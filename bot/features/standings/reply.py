"""The reply of /standings."""

from dataclasses import replace

from bot.core.model import to_micros
from bot.core.requests import Top
from bot.core.text import bold_name, counted, plain, some_of
from bot.features.standings.chart import places_chart
from bot.features.standings.method import board_name, left_out, method_in_full, method_in_short
from bot.features.standings.table import standings_table, total_cells
from bot.features.standings.value import (
    PAGE_SIZE,
    BestReturn,
    CompetitionBoard,
    Contender,
    MethodName,
    StandingsPage,
    StandingsView,
)
from bot.render.numbers import needed_speed_up, stamp, time_text
from bot.render.phrases import board_caption
from bot.render.reply import Button, Menu, Option, Page, Reply, small

_VIEW_LABELS = {
    StandingsView.TOTALS: "Totals",
    StandingsView.BOARDS: "Places by board",
    StandingsView.METHOD: "How it is scored",
}


def standings_reply(standings: StandingsPage) -> Reply:
    """Who is first, where the reader stands, and one of the three views."""
    blocks = [f"### {plain(standings.competition)} · unofficial standings"]
    labels = left_out(standings)
    menu = _boards_menu(standings)
    if standings.view is StandingsView.METHOD:
        blocks += [*method_in_full(standings), plain(standings.method.note, 240)]
        return Reply(blocks, [_view_buttons(standings), menu], labels=labels)

    subject = standings.subject
    is_first_alone = subject and [subject.person] == [row.person for row in standings.firsts]
    if not standings.firsts or not (is_first_alone or (subject and standings.request.around)):
        blocks.append(_first(standings))
    if subject:
        blocks.append(f"{_place(standings, subject)}.")
    if standings.caller:
        blocks.append(f"{_place(standings, standings.caller)}.")
    blocks.append(small(_when(standings), _size(standings)))
    chart = None
    if standings.rows and standings.view is StandingsView.BOARDS:
        chart = places_chart(standings)
    elif standings.rows:
        blocks.append(standings_table(standings))
        if subject:
            blocks += _prospects(standings, subject)
    blocks.append(_unusual_lead(standings))

    listed = standings.ranked if standings.ranked_in_group is None else standings.ranked_in_group
    page = Page.of(standings.page, listed, PAGE_SIZE)
    page_buttons = page.buttons(lambda number: replace(standings.request, page=number))
    controls: list[Menu | list[Button]] = [page_buttons, _view_buttons(standings), menu]
    return Reply(blocks, controls, chart=chart, labels=[*labels, method_in_short(standings)])


def _view_buttons(standings: StandingsPage) -> list[Button]:
    request = replace(standings.request, page=standings.page, first_board=0, view=standings.view.value)
    buttons = [
        Button(label, replace(request, view=view.value))
        for view, label in _VIEW_LABELS.items()
        if view is not standings.view and (standings.rows or view is not StandingsView.BOARDS)
    ]
    subject, own_page = standings.subject, standings.subject_page
    if subject and own_page and own_page != standings.page and standings.view is not StandingsView.METHOD:
        buttons.append(Button("My place" if subject.is_me else "Their place", replace(request, page=own_page)))
    return buttons


def _boards_menu(standings: StandingsPage) -> Menu:
    def top_as_counted(counting: CompetitionBoard) -> Top:
        # 0 stands for now, so the first instant of 1970 is taken as the next.
        moment = max(to_micros(counting.taken_at), 1) if counting.taken_at else 0
        board, request = counting.board, standings.request
        return Top(board.problem.id, board.key, at=moment, around=request.around, group=request.group)

    options = [
        Option(board_caption(each.board), top_as_counted(each), f"{counted(each.ranked, 'person', 'people')} ranked")
        for each in standings.boards
    ]
    return Menu("Open a board…", options, opens=True)


def _first(standings: StandingsPage) -> str:
    """Who is first. Nobody is said to have won, since these standings are not the organisers'."""
    in_group = "" if standings.ranked_in_group is None else " in this group"
    firsts = standings.firsts
    if not firsts:
        return f"Nobody{in_group} is ranked here."
    names = some_of([bold_name(row.person) for row in firsts], 2)
    if len(firsts) > 1:
        verb = "share first place" if standings.is_current else "shared first place"
    else:
        verb = "is first" if standings.is_current else "was first"
    return f"{names} {verb}{in_group} with {_total(standings, firsts[0].total)}."


def _when(standings: StandingsPage) -> str:
    if standings.as_of:
        return f"**As of {stamp(standings.as_of)}**"
    still_open = [each for each in standings.boards if each.is_open]
    if still_open and standings.is_frozen:
        return "As far as this data goes"
    to_come = [each.closes_at for each in still_open if each.closes_at and not _never_closes(each)]
    if to_come:
        return f"As of now · next deadline {stamp(min(to_come), 'R')}"
    if still_open:
        return "As of now · no deadline"
    closed = {each.closes_at for each in standings.boards}
    if None in closed:
        return "As far as this data goes"
    if closed == {standings.method.entries_close_at} and standings.method.entries_close_at:
        return f"When entries closed, {stamp(standings.method.entries_close_at)}"
    return "At the deadlines"


def _never_closes(counting: CompetitionBoard) -> bool:
    problem = counting.board.problem
    return problem.never_ends and counting.closes_at == problem.deadline


def _size(standings: StandingsPage) -> str:
    everyone = f"{counted(standings.ranked, 'person', 'people')} ranked"
    if standings.ranked_in_group is None:
        return everyone
    return f"{everyone}, {standings.ranked_in_group} of them in this server's group"


def _unusual_lead(standings: StandingsPage) -> str:
    boards = [board_name(standings, index) for index, each in enumerate(standings.boards) if each.unusual_lead]
    if not boards:
        return ""
    return small(f"#1 is far ahead on {some_of(boards, 2)}. This dataset cannot show later disqualifications.")


def _total(standings: StandingsPage, total: float) -> str:
    method = standings.method.name
    (number,) = total_cells(method, [total])
    if method is MethodName.MEAN_RANK:
        return f"a mean place of {number}"
    if method is MethodName.SPEED_OF_LIGHT:
        return f"a score of {number}"
    return f"{number} point" if total == 1 else f"{number} points"


def _rank(rank: int, *, is_tied: bool) -> str:
    return f"joint **#{rank}**" if is_tied else f"**#{rank}**"


def _place(standings: StandingsPage, contender: Contender) -> str:
    """Someone's rank and total, as a sentence without its full stop."""
    if contender.is_me:
        who = "You are" if standings.is_current else "You were"
    else:
        who = f"{bold_name(contender.person)} {'is' if standings.is_current else 'was'}"
    if contender.row is None:
        return f"{who} not ranked in this competition"
    rank = _rank(contender.row.rank, is_tied=contender.row.is_tied)
    if standings.ranked_in_group is not None:
        rank += " overall"
    return f"{who} {rank} with {_total(standings, contender.row.total)}"


def _prospects(standings: StandingsPage, contender: Contender) -> list[str]:
    """What would improve someone's place. Whoever finished first alone needs no advice."""
    row, best = contender.row, contender.best_return
    if row is None or (row.rank == 1 and not row.is_tied and not standings.is_current):
        return []
    sentences = [_best_return(standings, best, row.rank)] if best else []
    unentered = [index for index, each in enumerate(standings.boards) if each.is_open and not row.places[index]]
    if standings.is_current and unentered and not (best and best.seconds is None):
        sentences.append(f"{board_name(standings, unentered[0])} is open and not yet entered.")
    return sentences


def _best_return(standings: StandingsPage, best: BestReturn, rank_now: int) -> str:
    board = board_name(standings, best.board_index)
    if best.seconds is not None:
        # Matching a time is not passing it.
        speed_up = needed_speed_up(best.seconds * (1 + 2e-7), best.target_seconds)
        step = f"A **{speed_up}** speed-up on {board}, to under {time_text(best.target_seconds)},"
    elif standings.method.name is MethodName.SPEED_OF_LIGHT:
        step = f"Entering {board}, even at its slowest time of {time_text(best.target_seconds)},"
    else:
        step = f"Entering {board}, even in last place,"
    rank = _rank(best.rank, is_tied=best.is_tied)
    if best.rank >= rank_now:
        rank = f"still {rank}"
    gives = "gives" if standings.is_current else "would have given"
    return f"{step} {gives} {_total(standings, best.total)}, {rank} overall."
