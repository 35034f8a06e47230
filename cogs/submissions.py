"""/submissions: all from memory, so no log can reach it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated

from discord import app_commands
from discord.ext import commands

from bot.core.errors import Mistake
from bot.core.history import is_decided
from bot.core.requests import Submissions
from bot.core.text import bold_name
from bot.core.winners import first_at_deadline, late_leaders
from bot.core.words.terms import Wants
from bot.core.words.vocabulary import Kind
from bot.features.submissions.latest import Outcome, latest_outcomes
from bot.features.submissions.reply import PAGE_SIZE, submissions
from bot.render.phrases import board_name, problem_name
from bot.render.reply import Page, Reply
from bot.render.winners import winner_line
from bot.services.answers import answer
from bot.services.typed import user_and_problem
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import ME, Line, line_command
from cogs.support.options import PRIVATE, ProblemOption
from cogs.support.respond import respond
from cogs.support.visit import Interaction

_SUBMISSIONS = Wants((Kind.PERSON, Kind.PROBLEM))
SubmissionsLine = Annotated[str, Line(_SUBMISSIONS, default=ME)]


class LatestSubmissions(commands.Cog):
    @line_command(description="Someone's latest submissions, and why any was not ranked")
    @app_commands.describe(
        user="A name or me, with a problem if you like", problem="By default, all of them", private=PRIVATE
    )
    async def submissions(
        self,
        interaction: Interaction,
        user: SubmissionsLine | None = None,
        problem: ProblemOption | None = None,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            who, where = user_and_problem(visit, visit.read(user, _SUBMISSIONS), problem)
            problem_id = visit.find_results(where).problem.id if where else 0
            person = visit.find_person(who)
            return await answer(Submissions(person.key, problem_id), visit)

        await respond(interaction, work, private=private)


@answer.register
async def _submissions(request: Submissions, visit: Visit) -> Reply:
    person = visit.person(request.person)
    index = visit.snapshot.people.index_of(person)
    chosen = visit.results(request.problem_id) if request.problem_id else None
    activities = ((each, each.activity(index)) for each in visit.snapshot.results.values())
    counts = [(each, activity.submissions) for each, activity in activities if activity]
    counts = [(each, count) for each, count in counts if each is chosen or not each.problem.is_test_board] or counts
    listed = [(each, count) for each, count in counts if chosen in (None, each)]
    if chosen and not listed:
        raise Mistake(
            f"{bold_name(person)} has no submissions to {problem_name(chosen.problem)}. Leave `problem` out to see all."
        )
    page = Page.of(request.page, sum(count for _, count in listed), PAGE_SIZE)
    problems = [visit.results(each.problem.id) for each, _ in listed]
    outcomes = latest_outcomes(problems, index, slice(page.start, page.stop), visit.now)
    reply = submissions(
        request, person, outcomes, page, counts, is_own=visit.private and person.id == str(visit.user_id)
    )
    return replace(reply, blocks=[*reply.blocks, *_winners(visit, outcomes)])


def _winners(visit: Visit, outcomes: Sequence[Outcome]) -> Iterator[str]:
    """Of each board that one of these leads only by coming late."""
    for outcome in outcomes:
        results = visit.results(outcome.submission.problem.id)
        for board in results.boards:
            is_first = outcome.ranks.get(board.gpu) == 1 and is_decided(results, visit.now)
            if is_first and outcome.submission.person in late_leaders(board):
                yield f"{board_name(board)}: {winner_line(first_at_deadline(board))}"


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(LatestSubmissions())
