"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(Topic.SPEED, 5, "/next {running}", "What to try next, for your best or a file that you attach. Private."),
]
