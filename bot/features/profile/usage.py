"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(Topic.STANDING, 3, "/profile {user}", "Someone's place on every board. `/profile me` is yours."),
]
