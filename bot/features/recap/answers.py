"""Gathers a recap, one board and one job of the worker at a time."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from bot.core.board import Board
from bot.core.competitions import write_ups
from bot.core.errors import Mistake
from bot.core.requests import Recap, Standings
from bot.core.text import counted, plain, some_of
from bot.features.recap.boards import Group, board_recap, most_improved, ranking_in_time, totals_of
from bot.features.recap.from_code import CodeReader
from bot.features.recap.pictures import Omissions, Pictures
from bot.features.recap.reply import recap_reply
from bot.features.recap.value import BoardRecap, WholeRecap
from bot.features.standings.answers import look_up as look_up_standings
from bot.features.standings.value import StandingsPage
from bot.render.phrases import board_caption
from bot.render.unmarked import without_markup
from bot.services.answers import answers
from bot.services.groups import group_members
from bot.services.visit import Visit

MOST_BOARDS = 12


@answers(Recap, recap_reply)
async def look_up(request: Recap, visit: Visit) -> WholeRecap:
    """The recap of a competition's boards, or of a problem's."""
    standings, name, boards = await subject_of(request, visit)
    group = await group_members(visit) if request.group else None
    entered = [board for board in boards if len(ranking_in_time(board, group))]
    if not entered:
        whose = " from this server's group" if request.group else ""
        raise Mistake(f"**{plain(name)}** has no entry{whose} to recap, late ones aside. `/problems` lists the rest.")
    visit.services.recaps.spend(visit.user_id)
    visit.code.read_for_publishing()

    problems = list(dict.fromkeys(board.problem for board in boards))
    is_running = any(problem.takes_entries(visit.now) for problem in problems)
    told, omissions = await _tell_boards(entered[:MOST_BOARDS], group, visit, is_running=is_running)
    if len(entered) > MOST_BOARDS:
        omissions.append(f"Only the first {MOST_BOARDS} of {counted(len(entered), 'board')} have a section.")
    return WholeRecap(
        request=request,
        name=name,
        made_at=visit.now,
        is_running=is_running,
        totals=totals_of(boards, [visit.results(problem.id) for problem in problems], group),
        standings=standings,
        boards=told,
        improvers=most_improved(entered, group) if group else (),
        write_ups=tuple(dict.fromkeys(each for problem in problems for each in write_ups(problem))),
        omissions=tuple(omissions),
        origins=tuple(sorted({origin for problem in problems for origin in problem.origins})),
        data_notes=tuple(map(without_markup, visit.services.feed.labels({problem.id for problem in problems}))),
    )


async def subject_of(request: Recap, visit: Visit) -> tuple[StandingsPage | None, str, list[Board]]:
    """The overall standings if it is a competition, its name, and its boards."""
    if not request.competition:
        results = visit.results(request.problem_id)
        return None, results.problem.name, [visit.board(request.problem_id, board.key) for board in results.boards]
    standings = await look_up_standings(Standings(request.competition, group=request.group), visit)
    boards = [visit.board(each.board.problem.id, each.board.key) for each in standings.boards]
    return replace(standings, subject=None, subject_page=None, caller=None), standings.competition, boards


async def _tell_boards(
    boards: Sequence[Board], group: Group, visit: Visit, *, is_running: bool
) -> tuple[tuple[BoardRecap, ...], list[str]]:
    """Each board's recap, and a sentence for each kind of thing that is left out."""
    omissions: Omissions = {}
    pictures = Pictures(visit, omissions)
    code = CodeReader(visit, pictures, omissions, is_running=is_running)
    told = []
    for board in boards:
        await asyncio.sleep(0)  # other commands get a turn between boards, even where every chart is cached
        recap, chart = board_recap(board, visit.results(board.problem.id), group, visit.now)
        if recap.records is None or chart is None:
            omissions.setdefault("The history is left out, as it was still loading.", []).append(board)
            told.append(recap)
            continue
        if recap.records.count > 1:
            recap = replace(recap, records=replace(recap.records, picture=await pictures.draw(chart, board)))
        told.append(await code.added_to(recap, board))

    sentences = []
    for sentence, about in omissions.items():
        names = [board_caption(board) for board in dict.fromkeys(about)]
        if len(names) < len(boards):
            sentence = f"{sentence.removesuffix('.')} ({some_of(names, MOST_BOARDS)})."
        sentences.append(sentence)
    return tuple(told), sentences
