import gc
import weakref

from bot.core.requests import Top
from bot.features.top.reply import top
from tests.builders import Sent, person, results_of
from tests.world import day

ADA, BOB = person("ada"), person("bob")


def test_a_kept_listing_serves_each_caller_their_own_and_goes_with_its_board():
    (board,) = results_of([Sent(ADA, 1, day(1)), Sent(BOB, 2, day(1))]).boards
    request = Top(595, board.key)
    texts = [top(request, board, [board], day(2), me, None).text for me in (ADA, BOB, None)]
    assert [[line[-3:] for line in text.split("\n") if line[0] == "›"] for text in texts] == [["ada"], ["bob"], []]
    assert "🏆" in top(request, board, [board], day(90), None, None, is_decided=True).text

    alive = weakref.ref(board)
    del board
    gc.collect()
    assert alive() is None
