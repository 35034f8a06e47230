"""The daily or weekly digest of a board."""

from datetime import datetime

from bot.core.changes import Changes, Seat
from bot.core.following import BoardNews, Subscription
from bot.core.results import Results
from bot.core.text import counted
from bot.features.watch.announcements import change_lines, fitted, seat_table
from bot.render.numbers import stamp
from bot.render.phrases import board_name
from bot.render.reply import Reply


def digest(news: BoardNews, results: Results, subscription: Subscription, began: datetime) -> Reply:
    board, changes, of_group = news.board, news.changes, subscription.of_group
    heading = f"### 📅 {str(subscription.digest).title()} digest{' of the group' * of_group} · {board_name(board)}"
    # The table shows who climbed. Of several records, what matters is the last against the one that stood before.
    overall = [(changes.records[-1][0], changes.records[0][1])] if changes.records else []
    lines = change_lines(Changes(overall, [], changes.removals, []), results, of_group=of_group)
    records = f", the record fell {counted(len(changes.records), 'time')}" if changes.records[1:] else ""

    def move(seat: Seat) -> str:
        was = _rank_before(seat, news, began)
        if was is None:
            return "new"
        return "" if was == seat.rank else f"{'▲' if was > seat.rank else '▼'}{abs(was - seat.rank)}"

    table = seat_table(board, news.after, subscription.top, move)
    return fitted([heading, f"Since {stamp(began)}{records}:"], lines, table)


def _rank_before(seat: Seat, news: BoardNews, began: datetime) -> int | None:
    if was := news.before.seat_of(seat.user_id):
        return was.rank
    # A bookmark holds only the first places.
    place = None if news.before.is_whole else news.board.ranking(began).place_of(seat.person)
    return place.rank if place and place.rank > seat.rank else None
