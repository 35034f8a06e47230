"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(Topic.LEARNING, 1, "/techniques {problem}", "What sets the fastest kernels apart."),
]
