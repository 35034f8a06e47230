"""The reply to /techniques."""

from bot.core.requests import Search, Techniques
from bot.core.text import clip, counted, display_name
from bot.features.techniques.chart import MOST_COLUMNS, technique_grid
from bot.features.techniques.value import BoardTechniques, TagUsage
from bot.render.blocks import COLUMNS, table
from bot.render.phrases import board_name
from bot.render.reply import Menu, Option, Reply, board_menu, room_after, small
from bot.render.tags import DETECTED, tag_list
from bot.services.findings import TAGS

_HEADINGS = ("Tag", "Top", "All", "Best", "First")
_TAG_COLUMNS = 13
_ROOM_FOR_REST, _AROUND_REST = 120, 20  # for the tags that get no row


def techniques_reply(techniques: BoardTechniques) -> Reply:
    """A table of as many tags as fit, and a chart of who uses which."""
    board = techniques.board
    title = f"### Techniques · {board_name(board)}"
    gpus = board_menu(techniques.boards, board, lambda other: Techniques(other.problem.id, other.key))
    labels = [techniques.completeness.remark] if techniques.completeness.missing else []
    if not techniques.usage and techniques.completeness.missing_finals:
        return Reply([title, "This board's code is still to be read."], [gpus], labels=labels)
    if not techniques.usage:
        return Reply([title, "No entry on this board has open code that could be read."], [gpus], labels=labels)

    key = _key(techniques)
    room = room_after([title, key, *labels]) - _ROOM_FOR_REST - _AROUND_REST
    row_count = room // (COLUMNS + 1) - 1
    rows = [_row(usage, techniques) for usage in techniques.usage[:row_count]]
    other_tags = [usage.tag for usage in techniques.usage[row_count:]]
    rest = f"Also used: {tag_list(other_tags, _ROOM_FOR_REST)}" if other_tags else ""

    searches = [
        Option(usage.tag, Search(usage.tag, board.problem.id, board.key), TAGS[usage.tag].meaning)
        for usage in techniques.usage
    ]
    return Reply(
        [title, table(_HEADINGS, rows), rest, key],
        [Menu("Who uses…", searches, opens=True), gpus],
        chart=technique_grid(techniques),
        labels=labels,
    )


def _key(techniques: BoardTechniques) -> str:
    """What the columns mean, and what was left out."""
    top = f"Top: % of the top {len(techniques.top)}"
    if techniques.top_read_count < len(techniques.top):
        top += f" ({techniques.top_read_count} read)"
    parts = [
        top,
        f"All: % of {counted(techniques.read_count, 'final best')}",
        "Best: the best rank with it",
        "First: who used it first",
    ]
    if any(usage.top_users for usage in techniques.usage[MOST_COLUMNS:]):
        parts.append(f"the chart has the {MOST_COLUMNS} most used")
    unread = techniques.board.ranked - techniques.read_count
    if unread:
        parts.append(f"{counted(unread, 'entry', 'entries')} left out: no code that could be read")
    return small(*parts, DETECTED)


def _row(usage: TagUsage, techniques: BoardTechniques) -> tuple[str, ...]:
    return (
        clip(usage.tag, _TAG_COLUMNS),
        _share(usage.top_users, techniques.top_read_count),
        _share(usage.users, techniques.read_count),
        f"#{usage.best_rank}",
        display_name(usage.first_use.person),
    )


def _share(users: int, among: int) -> str:
    """A whole percentage. It is never 0 for some, nor 100 for not all."""
    if not among:
        return "–"
    percent = 100 * users / among
    if 0 < percent < 1:
        return "<1"
    if users < among:
        percent = min(percent, 99)
    return f"{percent:.0f}"
