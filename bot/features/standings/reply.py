"""The reply of /standings."""

from dataclasses import replace

from bot.core.model import to_micros
from bot.core.requests import Standings, Top
from bot.core.text import ELLIPSIS, bold_name, counted, plain, some_of
from bot.features.standings.table import board_letter, decimals_for, standings_table
from bot.features.standings.value import (
    PAGE_SIZE,
    BestReturn,
    CompetitionBoard,
    Contender,
    MethodName,
    StandingsPage,
)
from bot.render.numbers import needed_speed_up, stamp, time_text
from bot.render.phrases import board_caption
from bot.render.reply import Button, Menu, Option, Page, Reply, small

_MOST_MISSING, _MOST_PODIUM = 3, 6  # how many are listed


def standings_reply(standings: StandingsPage) -> Reply:
    """The table, where the reader stands, and the method in small print."""
    blocks = [
        f"### {plain(standings.competition)} · unofficial standings",
        f"{_when(standings)} · {_size(standings)}",
    ]
    table, shown = standings_table(standings)
    if standings.rows:
        blocks += [table, small(*(_column_key(standings, index) for index in shown))]
    elif standings.ranked_in_group is None:
        blocks.append("Nobody is ranked here.")
    else:
        blocks.append("Nobody in this group is ranked here.")
    if standings.subject:
        blocks += _prospects(standings, standings.subject)
    if standings.caller:
        blocks.append(f"{_place(standings, standings.caller)}.")

    listed = standings.ranked if standings.ranked_in_group is None else standings.ranked_in_group
    page = Page.of(standings.page, listed, PAGE_SIZE)
    page_buttons = page.buttons(lambda number: replace(standings.request, page=number))
    labels = (_missing(standings), _method(standings), _caveats(standings))
    return Reply(
        blocks,
        [page_buttons, _jump_buttons(standings, shown), _boards_menu(standings)],
        labels=[label for label in labels if label],
    )


def _jump_buttons(standings: StandingsPage, shown: range) -> list[Button]:
    request, subject = standings.request, standings.subject
    buttons = []
    if subject and standings.subject_page and standings.subject_page != standings.page:
        label = "My place" if subject.is_me else "Their place"
        buttons.append(Button(label, replace(request, page=standings.subject_page)))
    if standings.rows and len(shown) < len(standings.boards):
        following = shown.stop % len(standings.boards)
        buttons.append(Button("Other boards ›", replace(request, page=standings.page, first_board=following)))
    return buttons


def _boards_menu(standings: StandingsPage) -> Menu:
    options = [
        Option(
            f"{board_letter(index)} · {board_caption(each.board)}",
            _top_as_counted(each, standings.request),
            f"{each.ranked:,} ranked",
        )
        for index, each in enumerate(standings.boards)
    ]
    return Menu("Open a board…", options, opens=True)


def _top_as_counted(counting: CompetitionBoard, request: Standings) -> Top:
    # 0 stands for now, so the first instant of 1970 is taken as the next.
    moment = max(to_micros(counting.taken_at), 1) if counting.taken_at else 0
    return Top(counting.board.problem.id, counting.board.key, at=moment, around=request.around)


def _when(standings: StandingsPage) -> str:
    if standings.as_of:
        return f"**As of {stamp(standings.as_of)}**"
    to_come = [each.closes_at for each in standings.boards if each.is_open and each.closes_at]
    if to_come and standings.is_frozen:
        return "As far as this data goes"
    if to_come:
        return f"As of now · next deadline {stamp(min(to_come), 'R')}"
    if standings.method.entries_close_at:
        return f"When entries closed, {stamp(standings.method.entries_close_at)}"
    if all(each.closes_at for each in standings.boards):
        return "At the deadlines"
    return "As far as this data goes"


def _size(standings: StandingsPage) -> str:
    everyone = f"{counted(standings.ranked, 'person', 'people')} ranked"
    if standings.ranked_in_group is None:
        return everyone
    return f"{everyone}, {standings.ranked_in_group} of them in this server's group"


def _board_name(standings: StandingsPage, counting: CompetitionBoard) -> str:
    """Names the GPU only where it could be another."""
    problem = counting.board.problem
    times_counted = sum(each.board.problem.id == problem.id for each in standings.boards)
    if len(problem.gpus) > 1 or times_counted > 1:
        return f"{plain(problem.name)} on {plain(counting.board.gpu, 14)}"
    return plain(problem.name)


def _column_key(standings: StandingsPage, index: int) -> str:
    counting = standings.boards[index]
    key = f"**{board_letter(index)}** {_board_name(standings, counting)}"
    weights = {each.weight for each in standings.boards} | {each.weight for each in standings.missing_boards}
    return key if weights == {1} else f"{key} ×{counting.weight:,g}"


def _missing(standings: StandingsPage) -> str:
    """The warning that some boards add nothing to the totals."""
    names = []
    for missing in standings.missing_boards:
        problem = plain(missing.problem, 30)
        names.append(f"{problem} on {plain(missing.gpu, 14)}" if missing.gpu else problem)
    names += [_board_name(standings, each) for each in standings.boards if not each.ranked]
    if not names or not standings.ranked:
        return ""
    total = len(standings.boards) + len(standings.missing_boards)
    lack = "there were no results by then" if standings.as_of else "this data has no results"
    listed = some_of(names, _MOST_MISSING, before_last=", ")
    return f"⚠ From {total - len(names)} of its {total} boards: {lack} for {listed}."


def _method(standings: StandingsPage) -> str:
    method = standings.method
    places = method.scoring_places
    match method.name:
        case MethodName.PLACE_POINTS:
            text = (
                f"places 1 to {places} earn the board's weight × (1 − (place − 1)/{places}), summed, "
                "and the earlier of equal times is ahead"
            )
        case MethodName.PODIUM_POINTS:
            points = ", ".join(f"{each:g}" for each in method.podium[:_MOST_PODIUM])
            if places > _MOST_PODIUM:
                points += ELLIPSIS
            text = f"{points} points for the first {counted(places, 'place')} on each board, summed"
        case MethodName.MEAN_RANK:
            text = (
                f"mean place, where a board not entered counts as {method.points_if_absent:,.0f}, "
                "one below the last on the largest board"
            )
        case MethodName.SPEED_OF_LIGHT:
            text = _speed_of_light_method(standings)
    return f"Method: {text}. Late entries do not count."


def _speed_of_light_method(standings: StandingsPage) -> str:
    text = "weighted mean of speed of light ÷ time, at most 100% and 0 if not entered"
    lacking = [
        board_letter(index)
        for index, each in enumerate(standings.boards)
        if each.ranked and not each.has_published_limit
    ]
    if not lacking:
        return text
    verb = "uses" if len(lacking) == 1 else "use"
    return f"{text}. With no published limit, {', '.join(lacking)} {verb} the best time"


def _caveats(standings: StandingsPage) -> str:
    note = plain(standings.method.note, 240)
    if any(row.person.is_unidentified for row in standings.rows):
        return f"{note} People are matched across boards by name.".strip()
    return note


def _total(standings: StandingsPage, total: float) -> str:
    method = standings.method.name
    number = f"{total:,.{decimals_for(method, [total])}f}"
    if method is MethodName.MEAN_RANK:
        return f"a mean rank of {number}"
    if method is MethodName.SPEED_OF_LIGHT:
        return f"{number}%"
    return f"{number} point" if total == 1 else f"{number} points"


def _place(standings: StandingsPage, contender: Contender) -> str:
    """Someone's rank and total, as a sentence without its full stop."""
    if contender.is_me:
        who = "You are" if standings.is_current else "You were"
    else:
        who = f"{bold_name(contender.person)} {'is' if standings.is_current else 'was'}"
    if contender.row is None:
        return f"{who} not ranked in this competition"
    rank = f"**#{contender.row.rank}**"
    if standings.ranked_in_group is not None:
        rank += " overall"
    return f"{who} {rank} with {_total(standings, contender.row.total)}"


def _prospects(standings: StandingsPage, contender: Contender) -> list[str]:
    """Someone's place, on each board too, and what would improve it."""
    row = contender.row
    if row is None:
        return [f"{_place(standings, contender)}."]
    places = (f"{board_letter(index)} #{place}" for index, place in enumerate(row.places) if place)
    sentences = [f"{_place(standings, contender)} ({', '.join(places)})."]
    if contender.best_return:
        sentences.append(_best_return(standings, contender.best_return, row.rank))
    unentered = [each for each, place in zip(standings.boards, row.places, strict=True) if each.is_open and not place]
    if standings.is_current and unentered:
        sentences.append(f"{_board_name(standings, unentered[0])} is open and not yet entered.")
    return sentences


def _best_return(standings: StandingsPage, best: BestReturn, rank_now: int) -> str:
    board = _board_name(standings, standings.boards[best.board_index])
    # Matching a time is not passing it.
    speed_up = needed_speed_up(best.seconds * (1 + 2e-7), best.target_seconds)
    rank = f"**#{best.rank}**" if best.rank < rank_now else f"still #{best.rank}"
    is_, gives = ("is", "gives") if standings.is_current else ("was", "would have given")
    return (
        f"The best return {is_} on {board}: a **{speed_up}** speed-up, to under {time_text(best.target_seconds)}, "
        f"{gives} {_total(standings, best.total)}, {rank} overall."
    )
