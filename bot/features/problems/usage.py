"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(Topic.PROBLEMS, 1, "/problems", "Every problem, running ones first."),
    Usage(Topic.PROBLEMS, 2, "/problem {problem}", "The task, its shapes, its winners and starter code."),
    Usage(Topic.PROBLEMS, 3, "/stats {problem}", "How many submissions, people and runs."),
]
