"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(Topic.FOLLOWING, 1, "/watch me", "A DM when you are overtaken, on or off."),
    Usage(
        Topic.FOLLOWING,
        2,
        "/watch add {running}",
        "Announce changes here, each or as a `digest:`. Also `/watch list` and `/watch remove {running}`.",
    ),
]
