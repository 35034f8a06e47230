"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(Topic.STANDING, 2, "/standings {competition}", "A whole competition, over all its problems."),
]
