"""What subcommands share: the settings, the log, signals, extras and exit statuses."""

import asyncio
import logging
import os
import signal
from collections.abc import Callable, Coroutine
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeAlias

from bot.cli.terminal import as_terminal_text, complain
from bot.config import Settings, load_settings
from bot.core.errors import EXPLAINED, Mistake, SetupError
from bot.runtime import logs

SUCCEEDED, FAILED, INTERRUPTED = 0, 1, 130
UNDERSTOOD = (*EXPLAINED, Mistake)  # errors whose message says enough, with no traceback
_EXTRAS = {
    "preview": ("simcord",),
    "dataset": ("pyarrow", "huggingface_hub", "tqdm"),
}

Work: TypeAlias = Coroutine[Any, Any, bool | None]  # returns False for failure


def run_with_settings(
    work: Callable[[Settings], Work],
    *,
    extra: str | None = None,
    is_server: bool = False,
    log_level: int = logging.WARNING,
) -> int:
    """Loads the settings, runs `work` with them, and returns the exit status.

    A server is meant to be ended by a signal, so for one that is a success.
    """
    settings = load_settings(os.environ, Path(".env"))
    logs.configure(settings.secrets, log_level)
    if extra:
        _require(extra)
    status_if_signalled = SUCCEEDED if is_server else INTERRUPTED
    try:
        return asyncio.run(_until_signalled(work(settings), status_if_signalled))
    except UNDERSTOOD as error:
        complain_of(error, settings)
        return FAILED


def complain_of(error: Exception, settings: Settings | None) -> None:
    """Prints an error's message, without the secrets in `settings`."""
    complain(explanation_of(error, settings), settings)


def explanation_of(error: Exception, settings: Settings | None) -> str:
    """An error's message as plain text, without the secrets in `settings`."""
    # A Mistake is worded for Discord.
    text = str(error) if isinstance(error, EXPLAINED) else as_terminal_text(str(error))
    return logs.redact(text, settings.secrets if settings else ())


async def _until_signalled(work: Work, status_if_signalled: int) -> int:
    """SIGTERM or Ctrl-C cancels the work once, and waits for it to clean up."""
    task = asyncio.create_task(work)
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, lambda: task.cancelling() or task.cancel())
    await asyncio.wait([task])
    if task.cancelled():
        return status_if_signalled
    return FAILED if task.result() is False else SUCCEEDED


def _require(extra: str) -> None:
    if not all(map(find_spec, _EXTRAS[extra])):
        raise SetupError(f"This needs the `{extra}` extra. In a clone of kernelrank, run: pip install '.[{extra}]'")
