"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(Topic.SPEED, 4, "/compare {earlier} {submission}", "What changed between two, in speed and in code."),
]
