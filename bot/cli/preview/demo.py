"""What the preview adds around the bot: a welcome, and on the demo, rivals who go on submitting."""

import asyncio
import logging
from collections.abc import Sequence

from bot.core.model import Origin
from bot.core.snapshot import Snapshot
from bot.db.local import SETTING
from bot.db.pool import connect
from bot.features.help.examples import first_examples
from bot.features.watch.store import subscriptions
from bot.runtime.logs import Outage
from bot.runtime.loop import Loop
from bot.services.container import Services
from bot.sources.demo.writer import add_submission

log = logging.getLogger(__name__)

# In polls of the mirror, which are 3 s apart by default.
_BETWEEN_SUBMISSIONS = 7
_SUBMISSIONS_AT_ONCE = 3  # since many change no followed place


def examples(services: Services) -> list[str]:
    """Commands that work on the data that is loaded."""
    return first_examples(services.feed.current or Snapshot(), services.feed.now(), services.feed.code_may_be_open)


def welcome(services: Services) -> str:
    """The channel's first message."""
    lines = [
        "### Welcome to kernelrank",
        "It follows GPU MODE's kernel competitions: who leads, how they got faster, and what their code does.",
        "Click an example, or type `/` for every command.",
        *(f"- `{example}`" for example in (*examples(services), "/help")),
    ]
    if _is_own_demo(services):
        lines.append("These results are generated. The running competition moves once you follow it: `/watch add all`")
    return "\n".join(lines)


async def compete(services: Services, owner_ids: Sequence[int]) -> None:
    """Adds generated submissions to the demo, but only while it is followed, so that it otherwise stays as written."""
    poll = services.settings.poll_seconds

    async def submit() -> None:
        store = services.state.store
        if not (store and _is_own_demo(services) and any([await subscriptions(store, id_) for id_ in owner_ids])):
            return
        async with connect(services.feed.source.url, SETTING) as connection:
            has_submitted = all([await add_submission(connection) for _ in range(_SUBMISSIONS_AT_ONCE)])
        if has_submitted:
            await asyncio.sleep(poll * _BETWEEN_SUBMISSIONS)

    await Loop(submit, Outage(log, "The demo stands still. %s"), pause=poll / 3).run()


def _is_own_demo(services: Services) -> bool:
    snapshot = services.feed.current
    return not services.settings.database_url and snapshot is not None and snapshot.origins == {Origin.DEMO}
