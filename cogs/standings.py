"""/standings: all from memory."""

from collections.abc import Iterator
from typing import Annotated

from discord import app_commands
from discord.ext import commands

from bot.core.board import Board
from bot.core.competitions import Competition
from bot.core.errors import Mistake
from bot.core.model import from_micros, short_key
from bot.core.requests import Standings
from bot.core.standings import overall_standings
from bot.core.text import plain
from bot.core.words.misreadings import NotUnderstood
from bot.core.words.terms import Wants, Words
from bot.core.words.vocabulary import Kind
from bot.features.standings.reply import standings
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.competitions import (
    boards_of,
    require_competition,
    standings_request,
    suggested_competitions,
    what_to_try,
)
from bot.services.groups import group_members
from bot.services.visit import GONE, Visit
from cogs.support.client import KernelRank
from cogs.support.lines import Line
from cogs.support.options import GROUP, PRIVATE, MomentOption, Suggestion, UserOption
from cogs.support.respond import respond
from cogs.support.visit import DiscordVisit, Interaction

_STANDINGS = Wants((Kind.COMPETITION, Kind.PERSON))


class _CompetitionLine(Line):
    def offers(self, visit: DiscordVisit, kind: Kind, typed: str, rest: Words) -> Iterator[Suggestion]:
        if kind is not Kind.COMPETITION:
            yield from super().offers(visit, kind, typed, rest)
            return
        for each in suggested_competitions(visit, typed):
            is_running = any(board.problem.takes_entries(visit.now) for board in boards_of(visit, each))
            yield f"{each.name} · running" if is_running else each.name, each.alias

    def value_of(self, visit: DiscordVisit, typed: str) -> str:
        return require_competition(visit, typed).alias


CompetitionOption = Annotated[str, _CompetitionLine(_STANDINGS)]


class OverallStandings(commands.Cog):
    @app_commands.command(description="The overall ranking of a competition, over all its problems")
    @app_commands.describe(
        competition="Such as nvfp4, amd-2026 or helion, with a person if you like: nvfp4 me",
        at="The standings as of: 2025-11-20, 2025-11-20 18:30 (UTC) or 3d ago. By default, the deadlines",
        around="Open the page with this person (or me), and see where a speed-up gains most",
        group=GROUP,
        private=PRIVATE,
    )
    async def standings(
        self,
        interaction: Interaction,
        competition: CompetitionOption,
        at: MomentOption | None = None,
        around: UserOption | None = None,
        group: bool = False,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            words = _read(visit, competition)
            if not words.competition:
                raise Mistake(f"Which competition? {what_to_try(suggested_competitions(visit))}")
            return await show_standings(visit, words.competition, at=at, around=around or words.person, group=group)

        await respond(interaction, work, private=private)


def _read(visit: Visit, line: str) -> Words:
    try:
        return visit.read(line, _STANDINGS)
    except NotUnderstood as mistake:
        if mistake.meant is Kind.COMPETITION:
            require_competition(visit, mistake.text)  # whose advice knows what this data has
        raise


async def show_standings(
    visit: Visit, typed: str, *, at: str | None = None, around: str | None = None, group: bool = False
) -> Reply:
    return await answer(standings_request(visit, typed, at=at, around=around, group=group), visit)


@answer.register
async def _standings(request: Standings, visit: Visit) -> Reply:
    known = visit.services.settings.competitions
    competition = next((each for each in known if short_key(each.alias) == request.competition), None)
    if competition is None:
        raise Mistake(GONE)
    problems = [visit.results(board.problem.id).problem for board in _require_boards(visit, competition)]
    group = await group_members(visit) if request.group else None
    at = from_micros(request.at) if request.at else None
    overall = overall_standings(competition.standings, visit.snapshot, visit.now, at)
    return standings(
        request,
        competition,
        overall,
        me=visit.me,
        around=visit.snapshot.people.by_key(request.around),
        group=group,
        is_frozen=all(problem.coverage.is_frozen for problem in problems),
    )


def _require_boards(visit: Visit, competition: Competition) -> list[Board]:
    if boards := boards_of(visit, competition):
        return boards
    advice = what_to_try(suggested_competitions(visit))
    raise Mistake(f"This data has none of the boards of **{plain(competition.name)}**. {advice}")


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(OverallStandings())
