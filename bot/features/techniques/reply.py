"""The reply to /techniques."""

from bot.core.requests import Search, Spread, Techniques
from bot.core.text import counted, display_name
from bot.features.techniques.chart import technique_grid
from bot.features.techniques.value import BoardTechniques
from bot.render.blocks import table
from bot.render.numbers import time_text
from bot.render.phrases import board_name
from bot.render.reply import Menu, Option, Reply, board_menu, small
from bot.render.tags import DETECTED, tag_list, unread_remark
from bot.services.findings import TAGS
from bot.services.ideas import FEWEST_TO_TELL, Separation, TagContrast

_MOST_LEADS, _MOST_ROWS = 3, 10
_ROOM_FOR_REST = 160  # for the tags that get no row


def techniques_reply(techniques: BoardTechniques) -> Reply:
    """What sets the top apart, a table of the tags, and a chart of who uses which."""
    board = techniques.board
    title = f"### Techniques · {board_name(board)}"
    gpus = board_menu(techniques.boards, board, lambda other: Techniques(other.problem.id, other.key))
    labels = [techniques.completeness.remark] if techniques.completeness.missing else []
    if not techniques.usage and techniques.completeness.missing_finals:
        return Reply([title, "This board's code is still to be read."], [gpus], labels=labels)
    if not techniques.usage:
        return Reply([title, "No entry on this board has open code that could be read."], [gpus], labels=labels)

    other_tags = [usage.tag for usage in techniques.usage[_MOST_ROWS:]]
    rest = f"Also used: {tag_list(other_tags, _ROOM_FOR_REST)}" if other_tags else ""
    searches = [
        Option(usage.tag, Search(usage.tag, board.problem.id, board.key), TAGS[usage.tag].meaning)
        for usage in techniques.usage
    ]
    spreads = [
        Option(
            usage.tag,
            Spread(board.problem.id, board.key, usage.tag),
            f"First on {usage.first_use.sent_at:%b %d}, by {display_name(usage.first_use.person)}",
        )
        for usage in techniques.usage
    ]
    return Reply(
        [title, _lead(techniques.separation), _table(techniques), rest, _small_print(techniques)],
        [Menu("Who uses…", searches, opens=True), Menu("How it spread…", spreads), gpus],
        chart=technique_grid(techniques),
        labels=labels,
    )


def _lead(apart: Separation) -> str:
    if apart.is_too_small:
        read = counted(apart.count, "entry", "entries")
        return (
            f"**Too small to tell** what sets fast entries apart: {read} could be read, and it takes {FEWEST_TO_TELL}."
        )
    if not apart.faster:
        return f"**No tag clearly sets the top {apart.top_count} apart** from the other {apart.other_count:,}."
    lines = [_finding(each, apart) for each in apart.faster[:_MOST_LEADS]]
    return "\n".join(("**What sets the top apart**", *lines))


def _finding(contrast: TagContrast, apart: Separation) -> str:
    text = (
        f"- `{contrast.tag}`: {contrast.top_users} of the top {apart.top_count}, "
        f"and {contrast.other_users:,} of the other {apart.other_count:,}."
    )
    if contrast.median_without is None:
        return text
    return f"{text} Median {time_text(contrast.median_with)} with it, {time_text(contrast.median_without)} without."


def _table(techniques: BoardTechniques) -> str:
    apart = techniques.separation
    shown = apart.contrasts[:_MOST_ROWS]
    if apart.is_too_small:
        rows = [
            (each.tag, f"{each.users} of {apart.count}", f"#{usage.best_rank}")
            for each, usage in zip(shown, techniques.usage, strict=False)
        ]
        return table(("", "Used by", "Best"), rows, after=2)
    rows = [
        (each.tag, _share(each.top_users, apart.top_count), _share(each.other_users, apart.other_count))
        for each in shown
    ]
    return table(("Used by", f"Top {apart.top_count}", "Rest"), rows, after=2)


def _small_print(techniques: BoardTechniques) -> str:
    remarks = []
    if techniques.separation.faster:
        remarks.append("A tag that goes with fast times may not cause them")
    unread = techniques.board.ranked - techniques.separation.count
    if unread:
        remarks.append(unread_remark(unread))
    return small(*remarks, DETECTED)


def _share(users: int, among: int) -> str:
    """A whole percentage. It is never 0 for some, nor 100 for not all."""
    percent = 100 * users / among
    if 0 < percent < 1:
        return "<1%"
    if users < among:
        percent = min(percent, 99)
    return f"{percent:.0f}%"
