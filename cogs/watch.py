"""/watch, /link and /unlink: the commands that write, and only to the bot's own database."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Literal

from discord import app_commands
from discord.ext import commands

from bot.core.changes import MOST_FOLLOWED
from bot.core.errors import Mistake, Unavailable
from bot.core.following import Digest, Situation, Subscription
from bot.core.model import Problem
from bot.core.words.terms import Wants
from bot.core.words.vocabulary import Kind
from bot.features.watch import reply as watching
from bot.render.reply import Reply
from bot.services.groups import group_of, storable
from bot.services.typed import read_person
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import Line, PersonLine, line_command
from cogs.support.options import GROUP, PRIVATE
from cogs.support.respond import respond
from cogs.support.servers import check_can_post, check_manages
from cogs.support.visit import Interaction

_PRIVATE_BY_DEFAULT = f"{PRIVATE} (the default here)"
_TOP, _TOP_OF_DIGEST_OR_GROUP = 3, 10
_PROBLEM_OR_ALL = Wants((Kind.PROBLEM, Kind.ALL))
_ToAdd = Annotated[str, Line(_PROBLEM_OR_ALL, ("all", "all"))]
_ToRemove = Annotated[str, Line(_PROBLEM_OR_ALL)]  # `all` is not offered, or a stray Enter would remove everything


class Watch(commands.Cog):
    watch = app_commands.Group(name="watch", description="Follow a competition")

    @line_command(description="Announce records and changes of place in this channel")
    @app_commands.describe(
        problem="A problem, or all: every running problem, future ones too",
        top=f"How many places to follow; by default {_TOP}, or {_TOP_OF_DIGEST_OR_GROUP} for a digest or the group",
        digest="One summary a day or a week, instead of each event",
        group=GROUP,
        private=PRIVATE,
    )
    async def add(
        self,
        interaction: Interaction,
        problem: _ToAdd | None = None,
        top: app_commands.Range[int, 1, MOST_FOLLOWED] | None = None,
        private: bool = False,
        digest: Literal["daily", "weekly"] | None = None,
        group: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            owner_id, store = _managed_owner(interaction), await visit.services.state.require()
            members = await (await group_of(visit)).members() if group else None
            await check_can_post(interaction)
            places = top if top is not None else _TOP_OF_DIGEST_OR_GROUP if digest or group else _TOP
            if not 1 <= places <= MOST_FOLLOWED:
                raise Mistake(f"`top` must be from 1 to {MOST_FOLLOWED}.")
            chosen = _problem_in(visit, problem) if problem else None
            place = interaction.channel_id, chosen.id if chosen else None
            wanted = Subscription(0, owner_id, *place, places, visit.now, None, digest and Digest(digest), group)
            situations = (Situation(results, visit.now, members) for results in visit.snapshot.results.values())
            bookmarks = {each.problem.id: each.bookmark() for each in situations if each.concerns(wanted, None)}
            made = await store.subscribe(wanted, bookmarks)
            is_frozen = _all_frozen([chosen] if chosen else visit.snapshot.problems)
            return watching.subscribed(made, chosen, visit.now, is_frozen=is_frozen, is_group_empty=members == [])

        await respond(interaction, work, private=private)

    @watch.command(name="list", description="What this server follows")
    @app_commands.describe(private=PRIVATE)
    async def list_(self, interaction: Interaction, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            owner_id, store = _managed_owner(interaction), await visit.services.state.require()
            channels = [each for each in await store.subscriptions(owner_id) if each.channel_id]
            own = next((each for each in await store.subscriptions(visit.user_id) if not each.channel_id), None)
            return watching.listing(channels, own, visit.snapshot.results)

        await respond(interaction, work, private=private)

    @line_command(description="Stop announcing in this channel")
    @app_commands.describe(
        problem="A problem, or all: everything this channel follows",
        suspended="Instead, remove the server's suspended subscriptions, such as those of deleted channels",
        private=PRIVATE,
    )
    async def remove(
        self,
        interaction: Interaction,
        problem: _ToRemove | None = None,
        suspended: bool = False,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            owner_id, store = _managed_owner(interaction), await visit.services.state.require()
            problem_id = None
            if problem and problem.isdecimal():
                # A number is not looked up, so that a subscription can outlive its problem and still be removed.
                problem_id = int(problem)
            elif problem and not visit.vocabulary.knows(Kind.ALL, problem):  # `all` needs no results either
                chosen = _problem_in(await _loaded(visit), problem)
                problem_id = chosen.id if chosen else None

            def is_meant(each: Subscription) -> bool:
                is_there = (
                    bool(each.suspended and each.channel_id) if suspended else each.channel_id == interaction.channel_id
                )
                return is_there and problem_id in (None, each.problem_id)

            if count := await store.unsubscribe(owner_id, is_meant):
                return watching.removed(count)
            raise Mistake("There is no such subscription here. `/watch list` shows what there is.")

        await respond(interaction, work, private=private, needs_results=False)

    watch.add_command(add)
    watch.add_command(remove)

    @watch.command(description="Turn on or off a DM when you are overtaken")
    @app_commands.describe(private=_PRIVATE_BY_DEFAULT)
    async def me(self, interaction: Interaction, private: bool = True) -> None:
        async def work(visit: Visit) -> Reply:
            store = await visit.services.state.require()
            if await store.unsubscribe(visit.user_id, lambda each: not each.channel_id and not each.suspended):
                return watching.dms_off()
            with suppress(Unavailable):  # the announcer then notes their places at its first look
                visit = await _loaded(visit)
            situations = (Situation(results, visit.now) for results in visit.snapshot.results.values())
            places = {each.problem.id: each.overtakes(visit.me, None)[1] for each in situations}
            wanted = Subscription(0, visit.user_id, None, None, 0, visit.now, None)
            await store.subscribe(wanted, {id_: seen for id_, seen in places.items() if seen["boards"]})
            problems = visit.snapshot.problems
            return watching.dms_on(visit.me, knows_people=bool(problems), is_frozen=_all_frozen(problems))

        await respond(interaction, work, private=private, needs_results=False)

    @app_commands.command(description="Say which competitor `me` means, if you use a GitHub or Google login")
    @app_commands.describe(user="Your name on the boards", private=_PRIVATE_BY_DEFAULT)
    async def link(self, interaction: Interaction, user: PersonLine, private: bool = True) -> None:
        async def work(visit: Visit) -> Reply:
            store, person = await visit.services.state.require(), storable(read_person(visit, user))
            await store.link(visit.user_id, person.id)
            return watching.linked(person)

        await respond(interaction, work, private=private)

    @app_commands.command(description="Make `me` mean your Discord account again")
    @app_commands.describe(private=_PRIVATE_BY_DEFAULT)
    async def unlink(self, interaction: Interaction, private: bool = True) -> None:
        async def work(visit: Visit) -> Reply:
            if await (await visit.services.state.require()).unlink(visit.user_id):
                return watching.unlinked()
            raise Mistake("You have no link to remove. `/link` makes one.")

        await respond(interaction, work, private=private, needs_results=False)


def _managed_owner(interaction: Interaction) -> int:
    """The server, if the caller may manage it; outside one, the caller."""
    if interaction.guild_id is None:
        return interaction.user.id
    check_manages(interaction, "For yourself, use it in a DM with the bot, or `/watch me`.")
    return interaction.guild_id


def _problem_in(visit: Visit, line: str) -> Problem | None:
    """None only for the word `all`."""
    words = visit.read(line, _PROBLEM_OR_ALL)
    return None if words.says_all else visit.find_results(words.needed_problem()).problem


async def _loaded(visit: Visit) -> Visit:
    await visit.wait_for_results()
    return visit


def _all_frozen(problems: Sequence[Problem]) -> bool:
    return bool(problems) and all(problem.coverage.is_frozen for problem in problems)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(Watch())
