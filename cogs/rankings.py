"""/top, /progress, /records and /profile: all from memory."""

from typing import Annotated

from discord import app_commands
from discord.ext import commands

from bot.core.board import Board
from bot.core.catalog import listed
from bot.core.errors import Mistake
from bot.core.history import is_decided, known_until
from bot.core.model import Person, to_micros
from bot.core.moments import parse_moment, parse_since
from bot.core.requests import Profile, Progress, Records, Top
from bot.core.text import bold_name, plain
from bot.core.words.terms import Wants, Words
from bot.core.words.vocabulary import Kind
from bot.features.profile.reply import profile
from bot.features.progress.reply import MOST_RIVALS, progress
from bot.features.records.reply import records
from bot.features.top.reply import top
from bot.render.phrases import board_name
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.groups import group_members
from bot.services.typed import read_board, user_and_problem
from bot.services.visit import Visit
from cogs.standings import show_standings
from cogs.support.client import KernelRank
from cogs.support.lines import ME, BoardLine, Line, line_command
from cogs.support.options import (
    GPU,
    GROUP,
    PRIVATE,
    PROBLEM_AND_GPU,
    USER,
    GpuOption,
    MomentOption,
    ProblemOption,
    SinceOption,
    UserOption,
    UsersOption,
)
from cogs.support.respond import respond
from cogs.support.visit import Interaction

_TOP = Wants((Kind.PROBLEM, Kind.COMPETITION, Kind.GPU, Kind.PERSON))
_PROGRESS = Wants((Kind.PERSON, Kind.PROBLEM, Kind.GPU, Kind.VS), most=1 + MOST_RIVALS)
_PROFILE = Wants((Kind.PERSON,))
TopLine = Annotated[str, Line(_TOP)]
ProgressLine = Annotated[str, Line(_PROGRESS, default=ME)]
ProfileLine = Annotated[str, Line(_PROFILE, default=ME)]


class Rankings(commands.Cog):
    @app_commands.command(description="The ranking of a problem")
    @app_commands.describe(
        problem="An id or a name, with a GPU or a person if you like: 595, trimul H100 or gemv me",
        gpu=GPU,
        all_submissions="The fastest submissions whoever made them, instead of each person's best",
        at="The standings as of: deadline, 2025-11-20, 2025-11-20 18:30 (UTC) or 3d ago",
        around="Open the page with this person (or me), and see what gains the next place",
        since="Mark who rose and fell since: 1d ago, 2025-11-20 or 2025-11-20 18:30 (UTC)",
        group=GROUP,
        private=PRIVATE,
    )
    async def top(
        self,
        interaction: Interaction,
        problem: TopLine,
        gpu: GpuOption | None = None,
        all_submissions: bool = False,
        at: MomentOption | None = None,
        around: UserOption | None = None,
        since: SinceOption | None = None,
        group: bool = False,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            words = visit.read(problem, _TOP)
            who = around or words.person
            if words.competition:
                if gpu or words.gpu or all_submissions or since:
                    raise Mistake(
                        f'"{plain(words.competition)}" is a whole competition, and `gpu`, `all_submissions` and '
                        "`since` are for one problem. Leave them out, or pick a problem from `/problems`."
                    )
                return await show_standings(visit, words.competition, at=at, around=who, group=group)
            board = visit.find_board(words.needed_problem(), gpu or words.gpu)
            # 0 stands for now, so the first instant of 1970 is taken as the next.
            moment = max(to_micros(parse_moment(at, board.problem, visit.now)), 1) if at else 0
            start = max(to_micros(parse_since(since, board.problem, visit.now)), 1) if since else 0
            if moment and start >= moment:
                raise Mistake("`since` must be earlier than `at`: the moves are those between the two.")
            person = visit.find_person(who).key if who else ""
            request = Top(board.problem.id, board.key, all_submissions, moment, person, since=start, group=group)
            return await answer(request, visit)

        await respond(interaction, work, private=private)

    @line_command(description="One person's climb on a problem, as a chart")
    @app_commands.describe(
        user="A name or me, with a problem and rivals if you like: me 595 vs NAME",
        problem="An id, a name or a short name; by default, the one that they last worked on",
        gpu="By default, the busiest one that they entered",
        vs=f"Up to {MOST_RIVALS} more people for the same chart, with commas between",
        since="Zoom in on what came after: 1d ago, 2025-11-20 or 2025-11-20 18:30 (UTC)",
        private=PRIVATE,
    )
    async def progress(
        self,
        interaction: Interaction,
        user: ProgressLine | None = None,
        problem: ProblemOption | None = None,
        gpu: GpuOption | None = None,
        vs: UsersOption | None = None,
        since: SinceOption | None = None,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            words = visit.read(user, _PROGRESS)
            person, board = _find_climb(visit, words, problem, gpu or words.gpu)
            if not (gpu or words.gpu):
                board = max(visit.results(board.problem.id).boards, key=lambda each: _presence(each, person))
            rivals = ",".join(rival.key for rival in _find_rivals(visit, words, vs) if rival != person)
            start = int(parse_since(since, board.problem, visit.now).timestamp()) if since else 0
            return await answer(Progress(board.problem.id, board.key, person.key, rivals, since=start), visit)

        await respond(interaction, work, private=private)

    @app_commands.command(description="How the record on a problem fell, and who held it")
    @app_commands.describe(problem=PROBLEM_AND_GPU, gpu=GPU, private=PRIVATE)
    async def records(
        self, interaction: Interaction, problem: BoardLine, gpu: GpuOption | None = None, private: bool = False
    ) -> None:
        async def work(visit: Visit) -> Reply:
            board = read_board(visit, problem, gpu)
            return await answer(Records(board.problem.id, board.key), visit)

        await respond(interaction, work, private=private)

    @line_command(description="Someone's place on every board they entered")
    @app_commands.describe(user=USER, private=PRIVATE)
    async def profile(self, interaction: Interaction, user: ProfileLine | None = None, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            person = visit.find_person(visit.read(user, _PROFILE).person or "me")
            return await answer(Profile(person.key), visit)

        await respond(interaction, work, private=private)


def _find_climb(visit: Visit, words: Words, problem: str | None, gpu: str | None) -> tuple[Person, Board]:
    user, problem = user_and_problem(visit, words, problem)
    # The problem first: asking about one that is still loading hurries it, and the name may come with it.
    board = visit.find_board(problem, gpu) if problem else None
    person = visit.find_person(user)
    return person, board or visit.find_board(str(_last_worked_on(visit, person)), gpu)


def _last_worked_on(visit: Visit, person: Person) -> int:
    index, snapshot = visit.snapshot.people.index_of(person), visit.snapshot
    last_sent = {
        results.problem.id: activity.last
        for results in (snapshot.results[each.id] for each in listed(snapshot.problems))
        if (activity := results.activity(index)) and any(board.has_entered(person) for board in results.boards)
    }
    if not last_sent:
        advice = f"`/submissions {visit.word_for(person)}` shows what they have sent."
        raise Mistake(f"{bold_name(person)} has no ranked attempts yet. {advice}")
    return max(last_sent, key=last_sent.__getitem__)


def _presence(board: Board, person: Person) -> tuple[bool, bool]:
    return board.ranking().position_of(person) is not None, board.has_entered(person)


def _find_rivals(visit: Visit, words: Words, vs: str | None) -> list[Person]:
    names = [name for name in vs.split(",") if name.strip()] if vs else words.rivals
    if words.all_of(Kind.VS) and not names:
        raise Mistake("`vs` needs a rival's name after it.")
    if len(names) > MOST_RIVALS:
        raise Mistake(f"`vs` takes at most {MOST_RIVALS} people, and you gave {len(names)}.")
    return list(dict.fromkeys(map(visit.find_person, names)))


@answer.register
async def _top(request: Top, visit: Visit) -> Reply:
    board = visit.board(request.problem_id, request.gpu)
    results, now, around = visit.results(request.problem_id), visit.now, visit.snapshot.people.by_key(request.around)
    group = await group_members(visit) if request.group else None
    return top(request, board, results.boards, now, visit.me, around, group=group, is_decided=is_decided(results, now))


@answer.register
async def _progress(request: Progress, visit: Visit) -> Reply:
    board, results = visit.board(request.problem_id, request.gpu), visit.results(request.problem_id)
    person, boards, now = visit.person(request.person), results.boards, visit.now
    if not board.has_entered(person):
        elsewhere = ", ".join(plain(other.gpu, 24) for other in boards[:10] if other.has_entered(person))
        advice = f"Try {elsewhere}." if elsewhere else f"`/profile {visit.word_for(person)}` shows where they have."
        if board.problem.is_loading and not elsewhere:
            advice = "This problem is still loading, so try again in a minute."
        raise Mistake(f"{bold_name(person)} has no ranked attempts on {board_name(board)}. {advice}")
    rivals = filter(None, map(visit.snapshot.people.by_key, request.rivals.split(",")[:MOST_RIVALS]))
    return progress(
        request,
        board,
        boards,
        [person, *rivals],
        now=known_until(results, now) if board.problem.is_running(now) else now,
        is_decided=is_decided(results, now),
        records_failures=results.records_failures,
    )


@answer.register
async def _records(request: Records, visit: Visit) -> Reply:
    board = visit.board(request.problem_id, request.gpu)
    return records(request, board, visit.results(request.problem_id), visit.now)


@answer.register
async def _profile(request: Profile, visit: Visit) -> Reply:
    return profile(request, visit.snapshot, visit.person(request.person), visit.now)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(Rankings())
