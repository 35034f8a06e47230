"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(Topic.SPEED, 1, "/shapes {problem}", "Which shape you lose on, and how far the speed of light is."),
]
