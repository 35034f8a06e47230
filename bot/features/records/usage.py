"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(Topic.MOVES, 3, "/records {problem}", "Every record, and who held first place longest."),
]
