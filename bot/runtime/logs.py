"""Logging that cannot leak a token or a password."""

import logging
import re
from collections.abc import Iterable

from bot.core.errors import EXPLAINED

_URL_PASSWORD = re.compile(r"(?<=://)([^\s:/@]*):[^\s@]+@")
_INTERACTION_TOKEN = re.compile(r"(/(?:webhooks|interactions)/\d+/)[\w.\-]+")
_UNKNOWN_INTERACTION = 10062  # Discord's code; a command that expires is logged in a line of its own
_NOISE = (
    "voice will NOT be supported",  # discord.py, at every start
    "Guilds intent seems to be disabled",  # discord.py, about a client that simcord makes only to look at
    "exception=ConnectionError('unexpected connection_lost() call')",  # asyncpg, after a cancelled connect
)


def is_noise(record: logging.LogRecord) -> bool:
    """Whether a library's message would only worry the host."""
    error = record.exc_info[1] if record.exc_info else None
    is_late_suggestion = getattr(error, "code", None) == _UNKNOWN_INTERACTION
    return is_late_suggestion or any(text in str(record.msg) for text in _NOISE)


def redact(text: str, secrets: Iterable[str]) -> str:
    """`text` with stars for these secrets, for passwords in URLs and for interaction tokens."""
    for secret in sorted(secrets, key=len, reverse=True):
        # A short password must not blank out every word that happens to contain it.
        pattern = re.escape(secret) if len(secret) >= 8 else rf"(?<!\w){re.escape(secret)}(?!\w)"
        text = re.sub(pattern, "***", text)
    return _INTERACTION_TOKEN.sub(r"\1***", _URL_PASSWORD.sub(r"\1:***@", text))


class RedactingFormatter(logging.Formatter):
    """Redacts each whole record, its traceback included."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = list(secrets)

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record), self._secrets)


class Outage:
    """A failure of a background loop: logged once however often it repeats, with a traceback only for a bug."""

    def __init__(self, log: logging.Logger, message: str, *, when_over: str = "") -> None:
        """`message` has one %s, for the error."""
        self._log = log
        self._message = message
        self._when_over = when_over
        self.error: Exception | None = None  # None while all is well

    @property
    def reason(self) -> str | None:
        return None if self.error is None else str(self.error)

    def report(self, error: Exception) -> None:
        """Notes a failure, and logs it unless it repeats the last."""
        if str(error) != self.reason:
            is_bug = not isinstance(error, EXPLAINED)
            self._log.warning(self._message, error, exc_info=error if is_bug else None)
        self.error = error

    def end(self) -> None:
        """Notes a success, and logs `when_over` if it follows a failure."""
        if self.error is not None and self._when_over:
            self._log.info(self._when_over)
        self.error = None


def configure(secrets: Iterable[str], level: int) -> None:
    """Sends logs to standard error, redacted. `level` is for the bot's and discord.py's."""
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(secrets))
    handler.addFilter(lambda record: not is_noise(record))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in ("bot", "cogs", "discord"):
        logging.getLogger(name).setLevel(level)
