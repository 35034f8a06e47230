"""/top, /progress, /records and /profile: all from memory."""

from discord import app_commands
from discord.ext import commands

from bot.app import KernelRank
from bot.core.board import Board
from bot.core.errors import Mistake
from bot.core.model import Person, to_micros
from bot.core.moments import parse_moment
from bot.core.requests import Profile, Progress, Records, Top
from bot.core.text import bold_name, plain
from bot.render.phrases import board_name
from bot.render.profile import profile
from bot.render.progress import MOST_RIVALS, progress
from bot.render.records import records
from bot.render.reply import Reply
from bot.render.top import top
from cogs.options import GPU, PRIVATE, PROBLEM, USER, GpuOption, MomentOption, ProblemOption, UserOption, UsersOption
from cogs.respond import respond
from cogs.visit import Interaction, Visit, answer


class Rankings(commands.Cog):
    @app_commands.command(description="The ranking of a problem")
    @app_commands.describe(
        problem=PROBLEM,
        gpu=GPU,
        all_submissions="The fastest submissions whoever made them, instead of each person's best",
        at="The standings as of: deadline, 2025-11-20, 2025-11-20 18:30 (UTC) or 3d ago",
        around="Open the page with this person (or me), and see what gains the next place",
        private=PRIVATE,
    )
    async def top(
        self,
        interaction: Interaction,
        problem: ProblemOption,
        gpu: GpuOption | None = None,
        all_submissions: bool = False,
        at: MomentOption | None = None,
        around: UserOption | None = None,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            board = visit.find_board(problem, gpu)
            # 0 stands for now, so the first instant of 1970 is taken as the next.
            moment = max(to_micros(parse_moment(at, board.problem, visit.now)), 1) if at else 0
            person = visit.find_person(around).key if around else ""
            return await answer(Top(board.problem.id, board.key, all_submissions, moment, person), visit)

        await respond(interaction, work, private=private)

    @app_commands.command(description="One person's climb on a problem, as a chart")
    @app_commands.describe(
        user=USER,
        problem=PROBLEM,
        gpu="By default, the busiest one that they entered",
        vs=f"Up to {MOST_RIVALS} more people for the same chart, with commas between",
        private=PRIVATE,
    )
    async def progress(
        self,
        interaction: Interaction,
        user: UserOption,
        problem: ProblemOption,
        gpu: GpuOption | None = None,
        vs: UsersOption | None = None,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            person = visit.find_person(user)
            board = visit.find_board(problem, gpu)
            if not gpu:
                board = max(visit.results(board.problem.id).boards, key=lambda each: _presence(each, person))
            rivals = ",".join(rival.key for rival in _find_rivals(visit, vs or "") if rival != person)
            return await answer(Progress(board.problem.id, board.key, person.key, rivals), visit)

        await respond(interaction, work, private=private)

    @app_commands.command(description="How the record on a problem fell, and who held it")
    @app_commands.describe(problem=PROBLEM, gpu=GPU, private=PRIVATE)
    async def records(
        self, interaction: Interaction, problem: ProblemOption, gpu: GpuOption | None = None, private: bool = False
    ) -> None:
        async def work(visit: Visit) -> Reply:
            board = visit.find_board(problem, gpu)
            return await answer(Records(board.problem.id, board.key), visit)

        await respond(interaction, work, private=private)

    @app_commands.command(description="Someone's place on every board they entered")
    @app_commands.describe(user="A name, a mention or a user id; by default, you", private=PRIVATE)
    async def profile(self, interaction: Interaction, user: UserOption | None = None, private: bool = False) -> None:
        await respond(
            interaction, lambda visit: answer(Profile(visit.find_person(user or "me").key), visit), private=private
        )


def _presence(board: Board, person: Person) -> tuple[bool, bool]:
    return board.ranking().position_of(person) is not None, board.has_entered(person)


def _find_rivals(visit: Visit, typed: str) -> list[Person]:
    names = [name for name in typed.split(",") if name.strip()]
    if len(names) > MOST_RIVALS:
        raise Mistake(f"`vs` takes at most {MOST_RIVALS} people, and you gave {len(names)}.")
    return list(dict.fromkeys(map(visit.find_person, names)))


@answer.register
async def _top(request: Top, visit: Visit) -> Reply:
    board = visit.board(request.problem_id, request.gpu)
    around = visit.snapshot.people.by_key(request.around)
    return top(request, board, visit.results(request.problem_id).boards, visit.now, visit.me, around)


@answer.register
async def _progress(request: Progress, visit: Visit) -> Reply:
    board, boards = visit.board(request.problem_id, request.gpu), visit.results(request.problem_id).boards
    person = visit.person(request.person)
    if not board.has_entered(person):
        elsewhere = ", ".join(plain(other.gpu, 24) for other in boards[:10] if other.has_entered(person))
        advice = f"Try {elsewhere}." if elsewhere else "`/profile` shows where they have."
        raise Mistake(f"{bold_name(person)} has no ranked attempts on {board_name(board)}. {advice}")
    rivals = filter(None, map(visit.snapshot.people.by_key, request.rivals.split(",")[:MOST_RIVALS]))
    return progress(request, board, boards, [person, *rivals])


@answer.register
async def _records(request: Records, visit: Visit) -> Reply:
    board = visit.board(request.problem_id, request.gpu)
    return records(request, board, visit.results(request.problem_id), visit.now)


@answer.register
async def _profile(request: Profile, visit: Visit) -> Reply:
    return profile(request, visit.snapshot, visit.person(request.person))


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(Rankings())
