"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(Topic.MOVES, 8, "/recap {competition}", "The whole story, as a page to keep or publish."),
]
