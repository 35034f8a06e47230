"""Its lines in /help."""

from bot.core.usage import Topic, Usage

USAGE = [
    Usage(
        Topic.SPEED,
        3,
        "/submission {submission}",
        "One submission's times, shape by shape. Give an id, or a name and a problem.",
    ),
    Usage(Topic.LEARNING, 2, "/explain {submission}", "How a submission works, and its rarest ideas."),
    Usage(Topic.LEARNING, 4, "/code {code}", "A kernel's source, by code id or submission id."),
]
