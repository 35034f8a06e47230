"""The part of a recap that comes from open code. Whatever cannot be had costs only its own section."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from bot.core.board import Board
from bot.core.errors import Mistake
from bot.core.shown import Entry
from bot.features.compare.describe import describe_climb
from bot.features.compare.story import tell_climb
from bot.features.recap.boards import in_time
from bot.features.recap.pictures import Omissions, Pictures
from bot.features.recap.value import FAST, BoardRecap, CodeFindings, IdeaSpread, KernelOutline
from bot.features.techniques.answers import tag_spread
from bot.features.techniques.chart import spread_chart
from bot.kernels import Analysis, Reading
from bot.render.missing import lacks_code
from bot.render.unmarked import without_markup
from bot.services.code_gate import as_mistake
from bot.services.findings import CodeQuery, Completeness, HitOrder
from bot.services.ideas import samples_of, separation
from bot.services.visit import Visit

MOST_IDEAS = 5
_WEEK = timedelta(days=7)
_NOT_INDEXED = "The index of code was still being built."


class CodeReader:
    """Adds what code shows to each board of one recap, and notes what it had to leave out."""

    def __init__(self, visit: Visit, pictures: Pictures, omissions: Omissions, *, is_running: bool) -> None:
        self._visit = visit
        self._pictures = pictures
        self._omissions = omissions
        self._is_running = is_running
        self._index_is_behind = False  # once it has been waited for in vain, no other board waits again

    async def added_to(self, recap: BoardRecap, board: Board) -> BoardRecap:
        """The recap with the leader's climb and, where there is open code, all that it shows."""
        bests = in_time(board.bests_of(recap.firsts[0]), board)
        if len(bests) > 1:
            recap = replace(recap, climb=describe_climb(board, bests))
        if reason := self._why_no_code(board):
            self._omit(reason, board)
            return recap

        recap = replace(recap, best_kernel=await self._best_kernel(recap.places[0], board))
        if recap.best_kernel and recap.climb:
            climb = await tell_climb(board, bests, self._visit)
            recap = replace(recap, climb=climb)
            if climb.why_changes_missing:
                self._omit("What changed at some steps is left out, as their code could not be compared.", board)
        try:
            with as_mistake():
                return replace(recap, findings=await self._findings(board))
        except Mistake as reason:
            self._omit(f"Ideas, families and the shortest kernel are left out. {without_markup(str(reason))}", board)
            return recap

    def _why_no_code(self, board: Board) -> str:
        if self._is_running:
            return "Nothing from code is shown until the end."
        if lacks_code([self._visit.results(board.problem.id)]):
            return "Nothing from code is shown, as this data has none."
        if not self._visit.code.may_be_open(board.problem):
            return "Nothing from code is shown, as it is not open."
        return ""

    async def _best_kernel(self, entry: Entry, board: Board) -> KernelOutline | None:
        try:
            with as_mistake():
                outline = _outline(entry, await self._analysis_if_open(entry))
        except Mistake as reason:
            self._omit(f"The first place's code is left out. {without_markup(str(reason))}", board)
            return None
        if outline is None:
            self._omit("The first place's code is left out, as it is not open or no kernel could be read in it.", board)
        return outline

    async def _analysis_if_open(self, entry: Entry) -> Analysis | None:
        found = await self._visit.code.of_submissions([self._visit.submission(entry.submission_id)])
        code = found.get(entry.submission_id)
        return await self._visit.code.analysis_of(code.content) if code and code.content else None

    async def _findings(self, board: Board) -> CodeFindings:
        if self._index_is_behind:
            raise Mistake(_NOT_INDEXED)
        code = self._visit.code
        tally = await code.tally(board)
        self._require_whole(tally.completeness)
        apart = separation(samples_of(tally))
        if not apart.contrasts:
            raise Mistake("No kernel could be read in the open code.")
        spreads = [tag_spread(board, each.tag, tally) for each in apart.faster[:MOST_IDEAS]]
        chart = spread_chart(spreads[0]) if spreads else None
        families = await code.families(board)
        fast = await code.search([board], CodeQuery(), within=FAST, order=HitOrder.SHORTEST, page=1)
        outlines = (_outline(Entry.of(hit.attempt, board.problem), hit.analysis) for hit in fast.hits)
        return CodeFindings(
            separation=apart,
            spreads=tuple(_spread(each.tag, each.first_uses) for each in spreads),
            picture=await self._pictures.draw(chart, board) if chart else None,
            families=replace(families, code_ids=()),
            shortest=next(filter(None, outlines), None),
        )

    def _require_whole(self, index: Completeness) -> None:
        """Firsts and shares from a part of the files would be published as facts."""
        if index.missing:
            self._index_is_behind = True
            raise Mistake(_NOT_INDEXED)

    def _omit(self, sentence: str, board: Board) -> None:
        self._omissions.setdefault(sentence, []).append(board)


def _outline(entry: Entry, analysis: Analysis | None) -> KernelOutline | None:
    if analysis is None or analysis.reading is not Reading.READ or not analysis.toolchains:
        return None
    return KernelOutline(entry, analysis.line_count, tuple(analysis.toolchains), tuple(analysis.techniques))


def _spread(tag: str, adoptions: Sequence[Entry]) -> IdeaSpread:
    first = adoptions[0]
    return IdeaSpread(tag, first, len(adoptions), sum(each.sent_at - first.sent_at <= _WEEK for each in adoptions))
