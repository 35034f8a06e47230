from bot.core.requests import Top
from bot.render.numbers import date_column
from bot.render.phrases import attempt_caption, late_mark
from bot.render.reply import gpu_menu
from tests.builders import Sent, person, results_of
from tests.world import day


def test_wording_takes_attempts_and_boards():
    board = results_of([Sent(person("ada"), 1e-5, day(90))]).boards[0]
    leader = board.ranking().leader
    assert (attempt_caption(leader), late_mark(board.problem, leader)) == ("10.000 µs · ada", "*")
    assert date_column([day(1)]) == ("2025", ["Nov 01"])
    menu = gpu_menu([board, board], board, lambda each: Top(595, each.key))
    assert [(option.label, option.request) for option in menu.options] == [(board.gpu, Top(595, board.key))] * 2
