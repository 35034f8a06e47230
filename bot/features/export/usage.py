"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(Topic.PROBLEMS, 4, "/export {problem}", "The results as CSV."),
]
