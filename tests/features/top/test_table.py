import gc
import weakref

from bot.core.model import to_micros
from bot.core.requests import Top
from bot.features.top.page import top_page
from bot.features.top.reply import top_reply
from tests.builders import Sent, person, results_of
from tests.world import day

ADA, BOB = person("ada"), person("bob")


def test_a_kept_listing_serves_each_caller_their_own_and_goes_with_its_board():
    (board,) = results_of([Sent(ADA, 1, day(1)), Sent(BOB, 2, day(1))]).boards
    request = Top(595, board.key)
    texts = [top_reply(top_page(request, board, [board], day(2), me, None)).text for me in (ADA, BOB, None)]
    assert [[line[-3:] for line in text.split("\n") if line[0] == "›"] for text in texts] == [["ada"], ["bob"], []]
    assert "🏆" in top_reply(top_page(request, board, [board], day(90), None, None, is_decided=True)).text

    alive = weakref.ref(board)
    del board
    gc.collect()
    assert alive() is None


def test_the_value_has_each_row_with_its_ranks_in_the_group_overall_and_earlier():
    sent = [Sent(person("cy"), 1, day(1)), Sent(BOB, 3, day(1)), Sent(ADA, 2, day(3))]
    (board,) = results_of(sent).boards
    request = Top(595, board.key, since=to_micros(day(2)), group=True)
    page = top_page(request, board, [board], day(4), BOB, None, group={ADA, BOB})
    assert [(row.person, row.seconds, row.rank, row.official_rank, row.earlier_rank) for row in page.rows] == [
        (ADA, 2, 1, 2, None),
        (BOB, 3, 2, 3, 1),
    ]
    assert (page.followed[0].next_up.person, page.passed.passers) == (ADA, (ADA,))


def test_callers_share_the_rows_and_the_controls():
    (board,) = results_of([Sent(ADA, 1, day(1)), Sent(BOB, 2, day(1))]).boards
    mine, theirs = (top_page(Top(595, board.key), board, [board], day(2), me, None) for me in (ADA, BOB))
    assert mine.rows is theirs.rows
    assert top_reply(mine).controls is top_reply(theirs).controls
