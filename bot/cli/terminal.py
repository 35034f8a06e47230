"""Text for the command line."""

import sys

from bot.config import Settings
from bot.render.unmarked import without_markup
from bot.runtime.logs import redact


def as_terminal_text(markdown: str) -> str:
    """A reply's text as a terminal shows it."""
    return without_markup(markdown)


def complain(message: str, settings: Settings | None) -> None:
    """Prints to standard error, without the secrets in `settings`."""
    print(f"kernelrank: {redact(message, settings.secrets if settings else ())}", file=sys.stderr)
