"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(
        Topic.SERVER,
        1,
        "/group join",
        "Then `group:True` narrows `/top`, `/standings` and `/watch`. `/group leave` undoes it.",
    ),
    Usage(Topic.SERVER, 2, "/group list", "Who is in it. Managers have `/group add` and `/group remove`."),
]
