"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(
        Topic.LEARNING,
        3,
        "/search all {problem} within:2 sort:shortest",
        "Find code. For `all`, try a technique or any text.",
    ),
]
