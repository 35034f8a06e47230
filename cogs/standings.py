"""/standings: all from memory."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated

from discord import app_commands
from discord.ext import commands

from bot.core.board import Board
from bot.core.catalog import find_problem
from bot.core.competitions import Competition, as_alias, find_competition
from bot.core.errors import Mistake
from bot.core.model import EPOCH, Problem, from_micros, short_key, to_micros
from bot.core.moments import parse_moment
from bot.core.people import matching
from bot.core.requests import Standings
from bot.core.standings import find_counted_board, overall_standings
from bot.core.text import plain
from bot.core.words.misreadings import NotUnderstood
from bot.core.words.terms import Wants, Words
from bot.core.words.vocabulary import Kind
from bot.features.standings.reply import standings
from bot.render.reply import MOST_OPTIONS, Reply
from bot.services.answers import answer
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
        for each in _suggested(visit, typed):
            is_running = any(board.problem.takes_entries(visit.now) for board in _boards(visit, each))
            yield f"{each.name} · running" if is_running else each.name, each.alias

    def value_of(self, visit: DiscordVisit, typed: str) -> str:
        return _find(visit, typed).alias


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
                raise Mistake(f"Which competition? {_advice(_suggested(visit))}")
            return await show_standings(visit, words.competition, at=at, around=around or words.person, group=group)

        await respond(interaction, work, private=private)


def _read(visit: Visit, line: str) -> Words:
    try:
        return visit.read(line, _STANDINGS)
    except NotUnderstood as mistake:
        if mistake.meant is Kind.COMPETITION:
            _find(visit, mistake.text)  # whose advice knows what this data has
        raise


async def show_standings(
    visit: Visit, typed: str, *, at: str | None = None, around: str | None = None, group: bool = False
) -> Reply:
    competition = _find(visit, typed)
    moment = 0
    if at and at.strip().lower() not in ("deadline", "deadlines"):
        # 0 stands for the deadlines, so the first instant of 1970 is taken as the next.
        moment = max(to_micros(parse_moment(at, None, visit.now)), 1)
    person = visit.find_person(around).key if around else ""
    return await answer(Standings(short_key(competition.alias), moment, person, group), visit)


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


def _boards(visit: Visit, competition: Competition) -> list[Board]:
    return [board for each in competition.standings.boards if (board := find_counted_board(each, visit.snapshot))]


def _require_boards(visit: Visit, competition: Competition) -> list[Board]:
    if boards := _boards(visit, competition):
        return boards
    raise Mistake(f"This data has none of the boards of **{plain(competition.name)}**. {_advice(_suggested(visit))}")


def _find(visit: Visit, typed: str) -> Competition:
    known = visit.services.settings.competitions
    # Discord sends a suggestion's label, not its value, when a command is pasted or edited.
    if competition := find_competition(typed.removesuffix(" · running"), known):
        return competition
    if problem := _as_problem(visit, typed):
        having = [each for each in known if any(board.problem.id == problem.id for board in _boards(visit, each))]
        advice = _advice(having) if having else f"`/top {problem.id}` has its ranking."
        raise Mistake(f"**{plain(problem.name)}** is a problem, not a competition. {advice}")
    near = _suggested(visit, typed) or _suggested(visit)
    raise Mistake(f'No competition is called "{plain(typed)}". {_advice(near)}')


def _as_problem(visit: Visit, typed: str) -> Problem | None:
    with suppress(Mistake):
        return find_problem(typed, visit.snapshot.problems)
    return None


def _suggested(visit: Visit, typed: str = "") -> list[Competition]:
    """Of those that this data has, the latest first."""
    present = [(each, boards) for each in visit.services.settings.competitions if (boards := _boards(visit, each))]
    present.sort(key=lambda pair: max(board.problem.deadline or EPOCH for board in pair[1]), reverse=True)
    spellings = [(spelling, each) for each, _ in present for spelling in each.spellings]
    found = matching(as_alias(typed), [spelling for spelling, _ in spellings], MOST_OPTIONS * 4)
    return list({spellings[index][1].alias: spellings[index][1] for index in found}.values())


def _advice(competitions: Sequence[Competition]) -> str:
    aliases = ", ".join(f"**{plain(each.alias)}**" for each in competitions[:10])
    return f"Try {aliases}." if aliases else "`/problems` lists what it has, and `/top` ranks each."


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(OverallStandings())
