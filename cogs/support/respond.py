"""The one way to answer an interaction: in time, to the right audience, whatever goes wrong."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from time import perf_counter
from typing import NamedTuple, TypeAlias

import discord

from bot.core.errors import Busy, Mistake, SetupError, Unavailable
from bot.core.snapshot import Snapshot
from bot.render.contact import with_contact
from bot.render.reply import Reply, notice
from cogs.support.delivery import DROPPED, Delivery, read_control
from cogs.support.visit import DiscordVisit, Interaction

log = logging.getLogger(__name__)

# A Reply that needs no data goes out even while there is none.
Work: TypeAlias = Callable[[DiscordVisit], Awaitable[Reply]] | Reply

LONGEST_INPUT = 200
# A reply that is ready by then goes out in one request, and a mistake stays private without further ado.
_GRACE_SECONDS = 0.1
_DISCORD_FAILURES = (discord.HTTPException, *DROPPED)
_EXPIRED = (10015, 10062, 50027)
_NO_DATABASE = "The database is not answering, and this needs it. Try again in a minute."
_BUSY = "Too many requests like this are waiting. Try again in a moment."
_SWAMPED = "The bot has too many commands just now. Try again in a moment."


class Answered(NamedTuple):
    """How an interaction was answered."""

    reply: Reply
    is_ok: bool
    private: bool
    asked: set[int]  # the problems that it is about


def answered(interaction: discord.Interaction) -> Answered:
    """For whoever sent the interaction from this process, once it has its reply."""
    sent: Answered = interaction.extras["answered"]
    return sent


async def respond(
    interaction: Interaction,
    work: Work,
    *,
    private: bool,
    in_place: bool = False,
    needs_results: bool = True,
    shows_results: bool = True,
) -> None:
    """Answers an interaction with what `work` returns, or with a message on why it cannot.

    `private` must be the truth about who will see the reply: `work` decides what to show by it.

    Unless it `needs_results`, `work` does not wait for the first load, and until then sees an empty
    snapshot. The data is credited only where the reply both needs and `shows_results`, which a
    refusal or a change of settings does not.
    """
    started = perf_counter()
    admission = interaction.client.services.admission
    delivery = Delivery(interaction, private=private, in_place=in_place)
    is_swamped = admission.is_swamped
    admission.arrived(interaction.id)
    try:
        with interaction.client.replying():
            if is_swamped:
                outcome = await _deliver(delivery, notice(_SWAMPED), "swamped")
            else:
                outcome = await _Response(delivery, work, private, needs_results).run(shows_results=shows_results)
    except _DISCORD_FAILURES as error:
        code = getattr(error, "code", None)
        outcome = "expired" if code in _EXPIRED else f"undelivered ({type(error).__name__}, code {code})"
    finally:
        admission.settled(interaction.id)
    interaction.extras["outcome"] = outcome
    elapsed = (perf_counter() - started) * 1000
    log.info("%s user=%d %.1f ms %s", _name(interaction), interaction.user.id, elapsed, outcome)


class _Response:
    """Builds one reply, and defers the interaction if that takes more than a moment."""

    def __init__(self, delivery: Delivery, work: Work, private: bool, needs_results: bool) -> None:
        self._delivery = delivery
        self._work = work
        self._private = private
        self._needs_results = needs_results
        self._interaction = delivery.interaction
        self._services = delivery.interaction.client.services
        self._asked: set[int] = set()
        self._time_to_acknowledge = asyncio.Event()

    async def run(self, *, shows_results: bool) -> str:
        """Builds and sends the reply, and returns one word for the log.

        If the interaction has expired, the work is abandoned.
        """
        grace = asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._time_to_acknowledge.set)
        task = asyncio.create_task(self._prepare())
        try:
            await self._time_to_acknowledge.wait()
            if not task.done():
                await self._delivery.defer()
            reply, outcome = await task
            is_credited = shows_results and self._needs_results and outcome == "ok"
            labels = self._services.feed.labels(self._asked, shows_results=is_credited)
            reply = reply.labelled(*labels)
            self._interaction.extras["answered"] = Answered(reply, outcome == "ok", self._private, self._asked)
            return await _deliver(self._delivery, reply, outcome)
        finally:
            grace.cancel()
            task.cancel()

    async def _prepare(self) -> tuple[Reply, str]:
        """The reply, and how it went. This is where a user's mistake is told from a bug."""
        try:
            if self._interaction.client.is_draining:
                return notice("The bot is restarting. Try again in a minute."), "restarting"
            return await self._build(), "ok"
        except Mistake as mistake:
            return notice(str(mistake)), "refused"
        except Busy:
            return notice(_BUSY), "busy"
        except (Unavailable, SetupError) as error:
            log.warning("%s", error)
            return with_contact(notice(_NO_DATABASE), self._services.settings), "unavailable"
        except Exception as error:
            return _apology(self._interaction, error), "error"
        finally:
            self._time_to_acknowledge.set()

    async def _build(self) -> Reply:
        interaction = self._interaction
        feed = self._services.feed
        if isinstance(self._work, Reply):
            return self._delivery.permitted(self._work)
        for name, value in interaction.namespace:
            if isinstance(value, str) and len(value) > LONGEST_INPUT:
                raise Mistake(f"`{name}` is too long: the limit is {LONGEST_INPUT} characters.")
        if self._needs_results:
            await feed.snapshot()
        async with self._services.admission.building(_kind(interaction)):
            # The snapshot is taken after any wait, so that no reply is older than it need be.
            visit = DiscordVisit(interaction, feed.current or Snapshot(), self._private, self._asked)
            reply = self._delivery.permitted(await self._work(visit))
        if any(len(file.data) > interaction.filesize_limit for file in reply.files):
            raise Mistake(f"The file is over Discord's limit of {interaction.filesize_limit:,} bytes here.")
        if reply.chart:
            self._time_to_acknowledge.set()  # so that deferring overlaps the drawing
        reply = await self._services.charts.attach(reply, interaction.user.id)
        await visit.code.require_still_open()
        return reply


async def _deliver(delivery: Delivery, reply: Reply, outcome: str) -> str:
    try:
        if outcome == "ok":
            await delivery.send(reply)
        else:
            await delivery.send_privately(reply)
    except Exception as error:
        is_turned_down = isinstance(error, discord.HTTPException) and error.status in (400, 403, 413)
        if isinstance(error, _DISCORD_FAILURES) and not is_turned_down:
            raise
        # It is this message that is at fault (AutoMod, say), so another may get through.
        await delivery.send_privately(_apology(delivery.interaction, error))
        return "error"
    return outcome


def _apology(interaction: Interaction, error: Exception) -> Reply:
    reference = secrets.token_hex(4)
    log.error("Reference %s: %s failed.", reference, _name(interaction), exc_info=error)
    text = f"Sorry, something went wrong. If it keeps happening, give the bot's host the reference `{reference}`."
    return with_contact(notice(text), interaction.client.services.settings)


def _name(interaction: Interaction) -> str:
    if interaction.type is discord.InteractionType.component:
        return "control"
    return f"/{interaction.command.qualified_name}" if interaction.command else "unknown command"


def _kind(interaction: Interaction) -> str:
    """The command, or the type of request that a control carries: things that cost about the same."""
    if interaction.type is not discord.InteractionType.component:
        if interaction.namespace.group:  # which waits for a database
            return f"{_name(interaction)} group"
        return _name(interaction)
    _, encoded = read_control(interaction)
    return encoded.partition(":")[0]
