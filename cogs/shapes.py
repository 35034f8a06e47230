"""/shapes. Whose times it may show is decided by the database, at each request."""

from contextlib import suppress
from typing import Annotated

from discord import app_commands
from discord.ext import commands

from bot.core.errors import Mistake
from bot.core.history import is_decided
from bot.core.model import Person
from bot.core.requests import ShowShapes
from bot.core.words.terms import Wants
from bot.core.words.vocabulary import Kind
from bot.features.shapes.bests import ShapeBests
from bot.features.shapes.reply import Subject, shape_bests
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.limits import Cooldown
from bot.services.typed import names_person
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.lines import Line
from cogs.support.options import PRIVATE, GpuOption, UserOption
from cogs.support.respond import respond
from cogs.support.visit import Interaction

# Each is a row that the database must unpack, while it also judges a competition.
MOST_COMPARED = 100
_reads = Cooldown("reads of per-shape times", uses=20, seconds=30)
_SHAPES = Wants((Kind.PROBLEM, Kind.GPU, Kind.PERSON))
ShapesLine = Annotated[str, Line(_SHAPES)]


class Shapes(commands.Cog):
    @app_commands.command(description="Shape by shape: the fastest time, yours, and the speed of light")
    @app_commands.describe(
        problem="An id or a name, with a person or a GPU if you like: 595 or gemv NAME",
        gpu="By default, the busiest one that they entered",
        user="Whose best to set against the fastest; by default, yours",
        private=PRIVATE,
    )
    async def shapes(
        self,
        interaction: Interaction,
        problem: ShapesLine,
        gpu: GpuOption | None = None,
        user: UserOption | None = None,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            words = visit.read(problem, _SHAPES)
            named = words.needed_problem()
            is_swapped = gpu and not _names_gpu(visit, named, gpu) and names_person(visit, gpu)
            where, who = (user, gpu) if is_swapped else (gpu, user)  # typed in order, a name lands in `gpu`
            where, who = where or words.gpu, who or words.person
            board = visit.find_board(named, where)
            person = visit.find_person(who) if who else visit.me
            if person and not where:
                boards = visit.results(board.problem.id).boards
                board = max(boards, key=lambda each: each.ranking().position_of(person) is not None)
            return await answer(ShowShapes(board.problem.id, board.key, person.key if who and person else ""), visit)

        await respond(interaction, work, private=private)


def _names_gpu(visit: Visit, problem: str, typed: str) -> bool:
    with suppress(Mistake):
        visit.find_board(problem, typed)
        return True
    return False


@answer.register
async def _shapes(request: ShowShapes, visit: Visit) -> Reply:
    board = visit.board(request.problem_id, request.gpu)
    ranking = board.ranking()
    person = visit.person(request.person) if request.person else visit.me
    own = ranking.place_of(person) if person else None
    places = list(dict.fromkeys((*ranking.places(0, MOST_COMPARED), *([own] if own else []))))
    run_ids = [place.attempt.run_id for place in places if place.attempt.run_id]
    if run_ids:
        _reads.spend(visit.user_id)
    found = await visit.source.timings(run_ids, str(visit.user_id) if visit.private else None) if run_ids else {}

    own_timings = found.get(own.attempt.run_id, ()) if own else ()
    is_hidden = None in found.values()
    field = {} if is_hidden else {place: timings for place in places if (timings := found.get(place.attempt.run_id))}
    if is_hidden:
        remark = _why_hidden(visit, person, is_shown=own_timings is not None)
    elif not field:
        remark = "This data has no per-shape times for this board." if places else "Nobody is ranked here yet."
    elif len(field) < len(places):
        remark = f"This data has per-shape times for {len(field):,} of the {len(ranking):,} people ranked."
    else:
        remark = f"Among the first {MOST_COMPARED} of {len(ranking):,} people." if len(ranking) > len(places) else ""

    subject = Subject(person, own, is_me=person == visit.me) if person and (own or request.person) else None
    bests = ShapeBests.of(board, field, own_timings or ())
    results = visit.results(request.problem_id)
    return shape_bests(
        request, board, results.boards, bests, subject, remark, is_decided=is_decided(results, visit.now)
    )


def _why_hidden(visit: Visit, person: Person | None, *, is_shown: bool) -> str:
    if is_shown:
        return "Other people's per-shape times are hidden until the deadline."
    if person and person.id == str(visit.user_id):
        return "Per-shape times are hidden until the deadline. Add `private:True` to see your own."
    return "Until the deadline, per-shape times are for their author's Discord account alone."


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(Shapes())
