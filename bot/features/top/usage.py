"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(
        Topic.STANDING, 1, "/top {problem}", "The ranking, and what your next place takes. Add `me` to find your page."
    ),
    Usage(
        Topic.MOVES, 1, "/top {running} since:1d ago", "Who rose, who fell and who passed you. `at:` goes back in time."
    ),
]
