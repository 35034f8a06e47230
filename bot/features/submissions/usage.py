"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(Topic.SPEED, 2, "/submissions {user}", "The latest submissions, and at which stage one failed."),
]
