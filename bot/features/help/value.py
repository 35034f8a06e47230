"""What /help shows."""

from dataclasses import dataclass

from bot.core.usage import Topic


@dataclass(frozen=True)
class HelpLine:
    """A command that works as typed on the data that is loaded."""

    topic: Topic
    example: str
    description: str


@dataclass(frozen=True)
class HelpPage:
    lines: tuple[HelpLine, ...]  # of every topic
    privacy_url: str | None = None
    contact: str | None = None  # how to reach the bot's host
    page: str = ""  # as in the request
    typing_examples: tuple[str, ...] = ()  # lines that differ only in how they are typed
