"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(
        Topic.MOVES, 2, "/progress {user} {problem}", "A climb, as a chart. Add `vs` and rivals, `since:` to zoom in."
    ),
]
