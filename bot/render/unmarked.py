"""Discord's markdown as plain text, for terminals and documents."""

import re
from datetime import UTC, datetime

from bot.core.text import ZERO_WIDTH_SPACE
from bot.render.numbers import long_duration

_MARKUP = re.compile(
    r"\\(?P<escaped>.)|(?P<span>`[^`]+`)"
    r"|<t:(?P<time>-?\d+):(?P<style>\w)>|\(<(?P<url>https?://[^>]+)>\)|\*+|[\[\]]|^(?:###|-#) |^__|__$"
)
_STAMP_FORMS = {"f": "%Y-%m-%d %H:%M UTC", "t": "%H:%M UTC"}


def without_markup(markdown: str) -> str:
    """Removes the markup and writes out the timestamps. Code blocks keep their text."""
    lines = []
    in_block = False
    for line in markdown.split("\n"):
        if line.startswith("```"):
            in_block = not in_block
            lines.append("")
        else:
            lines.append(line if in_block else _MARKUP.sub(_plain, line))
    return re.sub(r"\n{4,}", "\n\n", "\n".join(lines)).replace(ZERO_WIDTH_SPACE, "").strip("\n")


def _plain(markup: re.Match[str]) -> str:
    if markup["url"]:
        return f" ({markup['url']})"
    if not markup["time"]:
        return markup["escaped"] or markup["span"] or ""
    moment = datetime.fromtimestamp(int(markup["time"]), UTC)
    if markup["style"] == "R":
        ahead = moment - datetime.now(UTC)
        return f"in {long_duration(ahead)}" if ahead.days >= 0 else f"{long_duration(-ahead)} ago"
    return moment.strftime(_STAMP_FORMS.get(markup["style"], "%Y-%m-%d"))
