"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(Topic.DATA, 1, "/privacy", "What the bot stores about you, and a button to delete it. Always private."),
]
