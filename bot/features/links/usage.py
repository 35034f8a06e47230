"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(
        Topic.FOLLOWING,
        5,
        "/link {user}",
        "Say who `me` is, if you compete under a GitHub or Google login. `/unlink` undoes it.",
    ),
]
