"""How a feature describes its commands to /help."""

from dataclasses import dataclass
from enum import StrEnum


class Topic(StrEnum):
    """What someone wants to do, in the order that /help lists them. Sent menus keep the members' names."""

    STANDING = "See where you stand"
    MOVES = "See what moved"
    SPEED = "Get faster"
    LEARNING = "Learn from finished competitions"
    PROBLEMS = "Pick a problem"
    FOLLOWING = "Follow along"
    SERVER = "Compete within this server"
    DATA = "Your data"


@dataclass(frozen=True)
class Usage:
    """One line of /help. Both texts may name a field of `bot.features.help.examples.Examples`, as in `{problem}`."""

    topic: Topic
    position: int  # within its topic, whose first example also stands on the first page
    example: str
    description: str
