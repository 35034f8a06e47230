"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(Topic.FOLLOWING, 1, "/watch me", "A DM when you are overtaken, on or off."),
    Usage(Topic.FOLLOWING, 2, "/watch add {running}", "Announce records and changes of place in this channel."),
    Usage(Topic.FOLLOWING, 3, "/watch add all digest:daily hour:9 zone:Europe/Berlin", "One summary a day instead."),
    Usage(Topic.FOLLOWING, 4, "/watch list", "What this server follows. `/watch remove {running}` removes one."),
]
