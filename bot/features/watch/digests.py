"""The wording of a board's daily or weekly digest."""

from datetime import datetime
from functools import partial

from bot.core.results import Results
from bot.core.text import counted
from bot.features.watch.announcements import places_table, with_changes
from bot.features.watch.changes import NotedPlace, PlaceChanges
from bot.features.watch.news import BoardNews
from bot.features.watch.subscription import Subscription
from bot.render.numbers import stamp
from bot.render.phrases import board_name
from bot.render.reply import Reply


def digest(news: BoardNews, results: Results, subscription: Subscription, began: datetime) -> Reply:
    """What has changed on a board since `began`."""
    title = f"{str(subscription.digest).title()} digest"
    if subscription.of_group:
        title += " of the group"
    period = f"Since {stamp(began)}"
    if len(news.changes.records) > 1:
        period += f", the record was beaten {counted(len(news.changes.records), 'time')}"

    head = [f"### 📅 {title} · {board_name(news.board)}", f"{period}:"]
    table = places_table(news.board, news.after, subscription.top, partial(_move, news, began))
    return with_changes(head, _summarised(news.changes), results, table, of_group=subscription.of_group)


def _summarised(changes: PlaceChanges) -> PlaceChanges:
    """The last record against the one that stood before, and the removals. The table shows who climbed."""
    records = []
    if changes.records:
        latest, _ = changes.records[-1]
        _, stood_before = changes.records[0]
        records.append((latest, stood_before))
    return PlaceChanges(records, climbs=[], removals=changes.removals, promotions=[])


def _move(news: BoardNews, began: datetime, place: NotedPlace) -> str:
    was = _rank_before(news, began, place)
    if was is None:
        return "new"
    if was == place.rank:
        return ""
    arrow = "▲" if was > place.rank else "▼"
    return f"{arrow}{abs(was - place.rank)}"


def _rank_before(news: BoardNews, began: datetime, place: NotedPlace) -> int | None:
    noted = news.before.place_of(place.user_id)
    if noted:
        return noted.rank
    if news.before.is_whole:
        return None
    # A bookmark holds only the first places.
    then = news.board.ranking(began).place_of(place.person)
    return then.rank if then and then.rank > place.rank else None
