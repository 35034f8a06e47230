"""The view of /techniques that shows how one tag spread."""

from bot.core.requests import Search, Spread, Techniques
from bot.core.text import bold_name, counted, distinct_names
from bot.features.techniques.chart import spread_chart
from bot.features.techniques.value import TagSpread
from bot.render.blocks import table
from bot.render.numbers import Unit, day_cells, stamp
from bot.render.phrases import board_name
from bot.render.reply import Button, Menu, Option, Reply, small
from bot.render.tags import DETECTED
from bot.services.findings import TAGS

_MOST_ROWS = 8


def spread_reply(spread: TagSpread) -> Reply:
    """Who had it first, who followed, and a chart of their count."""
    board = spread.board
    first = spread.first_uses[0]
    people = counted(len(spread.first_uses), "person", "people")
    late = ", after entries closed" if first.is_late else ""
    lead = (
        f"{bold_name(first.person)} used it first, on {stamp(first.sent_at, 'D')}{late}. "
        f"{people} used it, and {spread.kept_count:,} kept it in their best."
    )
    shown = f"The first {_MOST_ROWS} are listed" if len(spread.first_uses) > _MOST_ROWS else ""
    others = [Option(tag, Spread(board.problem.id, board.key, tag), selected=tag == spread.tag) for tag in spread.tags]
    buttons = [
        Button("All techniques", Techniques(board.problem.id, board.key)),
        Button("Who uses it", Search(spread.tag, board.problem.id, board.key), opens=True),
    ]
    return Reply(
        [
            f"### How `{spread.tag}` spread · {board_name(board)}",
            lead,
            f"> {TAGS[spread.tag].meaning}",
            _table(spread),
            small(shown, "Only personal bests with open code are read", DETECTED),
        ],
        [Menu("How it spread…", others), buttons],
        chart=spread_chart(spread),
        labels=[spread.completeness.remark] if spread.completeness.missing else [],
    )


def _table(spread: TagSpread) -> str:
    uses = spread.first_uses[:_MOST_ROWS]
    unit = Unit.fitting(min(use.seconds for use in uses))
    names = distinct_names([use.person for use in uses])
    days = day_cells([use.sent_at for use in uses])
    rows = [
        (day, unit.number(use.seconds), "late" if use.is_late else "", names[use.person])
        for day, use in zip(days, uses, strict=True)
    ]
    return table(("Since", unit.name, "", "Name"), rows)
