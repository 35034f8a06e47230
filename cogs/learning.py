"""/techniques and /search."""

from collections.abc import Iterator
from typing import Annotated

from discord import app_commands
from discord.ext import commands

from bot.core.board import Board
from bot.core.catalog import find_board
from bot.core.errors import Mistake
from bot.core.people import fold, matching
from bot.core.requests import EVERY_PROBLEM, Search, Techniques
from bot.core.results import Results
from bot.core.text import one_line, plain
from bot.features.search.reply import search_results
from bot.features.search.words import ALL, read_search
from bot.features.techniques.reply import techniques
from bot.render.missing import lacks_code, source_lacks
from bot.render.numbers import stamp
from bot.render.reply import LABEL_LIMIT, MOST_OPTIONS, Reply
from bot.services.answers import answer
from bot.services.findings import TAGS, CodeQuery, HitOrder
from bot.services.typed import read_board
from bot.services.visit import GONE, Visit
from cogs.support.client import KernelRank
from cogs.support.lines import BoardLine, line_command
from cogs.support.options import GPU, PRIVATE, PROBLEM_AND_GPU, GpuOption, ProblemOption, Suggestion, TextOption
from cogs.support.respond import respond
from cogs.support.visit import Interaction

_EXAMPLES = (
    *("tcgen05.mma", "cute::gemm", "cp.async.bulk", "ld.global", "mbarrier", "__shfl_xor_sync", "__launch_bounds__"),
    *("__builtin_amdgcn_mfma", "tl.dot_scaled", "tl.make_tensor_descriptor", "num_warps", "torch._scaled_mm"),
)
_TAG_BY_LABEL = {f"{name} · {tag.title}": name for name, tag in TAGS.items()}


class _Query(TextOption):
    """From fixed lists and what was typed, never from the index: a suggestion would be as secret as the code."""

    def suggest(self, visit: Visit, typed: str) -> Iterator[Suggestion]:
        offers = list(_TAG_BY_LABEL.items())
        offers += [(f"{text} · as text", text) for text in _EXAMPLES]
        spellings = [fold(label.removesuffix(" · as text")) for label, _ in offers]
        found = [offers[index] for index in matching(fold(typed), spellings, MOST_OPTIONS - 1)]
        if len(typed.encode()) > LABEL_LIMIT:
            return
        # Enter takes the first suggestion in place of the whole text.
        first = typed or ALL
        yield first, first
        if CodeQuery.names_a_tag(typed):
            yield f'"{typed}" · as text', f'"{typed}"'
        yield from (offer for offer in found if offer[1] != typed)


QueryOption = Annotated[str, _Query()]


class Learning(commands.Cog):
    @app_commands.command(description="Which techniques the fastest kernels use")
    @app_commands.describe(problem=PROBLEM_AND_GPU, gpu=GPU, private=PRIVATE)
    async def techniques(
        self, interaction: Interaction, problem: BoardLine, gpu: GpuOption | None = None, private: bool = False
    ) -> None:
        async def work(visit: Visit) -> Reply:
            board = read_board(visit, problem, gpu)
            return await answer(Techniques(board.problem.id, board.key), visit)

        await respond(interaction, work, private=private)

    @line_command(description="Find open code by technique, toolchain or text")
    @app_commands.describe(
        query="A technique, a toolchain, text such as tcgen05.mma, or all; then a problem, if you like",
        problem="By default, all whose code is open",
        gpu="By default, all",
        within="At most this many times the best time of its board, such as 2",
        sort="By default, the fastest first",
        private=PRIVATE,
    )
    @app_commands.choices(sort=[app_commands.Choice(name=each.value, value=each.value) for each in HitOrder])
    async def search(
        self,
        interaction: Interaction,
        query: QueryOption | None = None,
        problem: ProblemOption | None = None,
        gpu: GpuOption | None = None,
        within: app_commands.Range[float, 1.0, 1e6] | None = None,
        sort: str = HitOrder.FASTEST.value,
        private: bool = False,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            # A named option wins, and then a word like it is text.
            problems = [] if problem else visit.snapshot.problems
            gpus = [] if gpu else [board.gpu for board in visit.snapshot.boards() if not board.problem.is_test_board]
            words = read_search(_unlabelled(query or ALL), problems, gpus)
            chosen_problem, chosen_gpu = str(words.problem.id) if words.problem else problem, gpu or words.gpu
            results = visit.find_results(chosen_problem) if chosen_problem else None
            gpu_key = ""
            if chosen_gpu:
                gpu_key = (find_board(results, chosen_gpu) if results else _any_board_on(visit, chosen_gpu)).key
            request = Search(words.query, results.problem.id if results else EVERY_PROBLEM, gpu_key, within or 0, sort)
            try:
                return (await answer(request, visit)).labelled(*words.remarks)
            except Mistake as mistake:
                raise Mistake("\n".join((str(mistake), *words.remarks))) from None

        await respond(interaction, work, private=private)


@answer.register
async def _techniques(request: Techniques, visit: Visit) -> Reply:
    results, board = visit.results(request.problem_id), visit.board(request.problem_id, request.gpu)
    _require_open(visit, results)
    visit.services.searches.spend(visit.user_id)
    census = await visit.code.tally(board)
    return techniques(board, results.boards, census)


@answer.register
async def _search(request: Search, visit: Visit) -> Reply:
    query, sort = CodeQuery.parse(request.query), next((each for each in HitOrder if each == request.sort), None)
    if sort is None:
        raise Mistake(f"`sort` is one of {', '.join(HitOrder)}.")
    results = None if request.problem_id == EVERY_PROBLEM else visit.results(request.problem_id)
    if results:
        _require_open(visit, results)
    elif lacks_code(visit.snapshot.results.values()):
        raise Mistake(source_lacks(None))
    among = results.boards if results else (b for b in visit.snapshot.boards() if not b.problem.is_test_board)
    boards = [board for board in among if request.gpu in ("", board.key)]
    if request.gpu and not boards:
        raise Mistake(GONE)
    visit.services.searches.spend(visit.user_id)
    found = await visit.code.search(boards, query, within=request.within, order=sort, page=request.page)
    visit.asked.update(hit.board.problem.id for hit in found.hits)
    gpu = boards[0].gpu if request.gpu or len(boards) == 1 else ""
    return search_results(request, query, found, results.problem if results else None, gpu)


def _unlabelled(query: str) -> str:
    """Discord sends a suggestion's label, not its value, when a command is pasted or edited."""
    if typed := one_line(query):
        return _TAG_BY_LABEL.get(typed, typed.removesuffix(" · as text"))
    raise Mistake("That query has nothing visible in it. `/search all` lists all open code.")


def _require_open(visit: Visit, results: Results) -> None:
    """Only to give a good reason. Whatever passes here is still put to the code rule."""
    problem = results.problem
    if lacks_code([results]):
        raise Mistake(source_lacks(problem))
    if visit.code.may_be_open(problem):
        return
    if problem.id in visit.services.settings.withhold_code or problem.deadline is None:
        raise Mistake(f"The code of {plain(problem.name)} is withheld, with no date set for it to open.")
    raise Mistake(
        f"The code of {plain(problem.name)} opens after it ends, {stamp(problem.deadline)}. "
        "Until then, only an author can `/explain` their own, privately."
    )


def _any_board_on(visit: Visit, gpu: str) -> Board:
    boards = {board.gpu: board for board in visit.snapshot.boards() if not board.problem.is_test_board}
    if found := boards.get(gpu) or next((board for board in boards.values() if fold(board.gpu) == fold(gpu)), None):
        return found
    raise Mistake(f'No problem runs on "{plain(gpu)}". The GPUs are {", ".join(map(plain, sorted(boards)[:15]))}.')


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(Learning())
