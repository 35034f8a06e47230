"""Answers from the index. Each asks the code rule before anything is counted or shown."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from time import monotonic

import numpy as np

from bot.config import Settings
from bot.core.board import Board
from bot.core.errors import Mistake
from bot.core.model import Attempt, Submission
from bot.core.rows import Rows
from bot.core.shown import BoardInfo, RankedEntry
from bot.core.snapshot import Snapshot
from bot.kernels import TOOLCHAINS, clip_around
from bot.kernels.fingerprints import Fingerprints
from bot.render.reply import Page
from bot.services.feed import ResultsFeed
from bot.services.findings import (
    HITS_PER_PAGE,
    CodeQuery,
    Completeness,
    Entrant,
    Hit,
    HitOrder,
    OpenBest,
    OpenBests,
    SearchHits,
    TagTally,
)
from bot.services.index.builder import IndexBuilder
from bot.services.index.jobs import RunJob
from bot.services.index.problems import BEST, IndexedProblem, ProblemsToIndex, attempt_of
from bot.services.index.relatives import Matcher
from bot.services.index.sharing import FEWEST_SHARED
from bot.services.index.store import Excerpt, IndexReader
from bot.services.lineage import Families, Lineage

# An answer waits this long for final bests, or for an index that is nearly complete.
WAIT_SECONDS = 10.0
_NEARLY = 2000  # files missing
_SECONDS_BETWEEN_LOOKS = 0.25
_MATCH_COLUMNS = 60


class Index:
    """Searches and tallies open code. Features reach it only through `visit.code`."""

    def __init__(
        self, settings: Settings, feed: ResultsFeed, locate: Callable[[], Awaitable[str]], run_job: RunJob
    ) -> None:
        self._feed = feed
        self._reader = IndexReader(locate)
        self._is_on = settings.index_code
        self._problems = ProblemsToIndex(feed)
        self.builder = IndexBuilder(feed, self._problems, locate, run_job, settings.poll_seconds)
        self._waiters: asyncio.Queue[asyncio.Future[None]] = asyncio.Queue()
        self.is_wanted = asyncio.Event()  # set by the first question, if not before

    async def run(self) -> None:
        """Builds the index from when it is wanted until cancelled, unless the host has turned it off."""
        if self._is_on:
            try:
                await self.is_wanted.wait()
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self.builder.run())
                    tasks.create_task(self._wake_waiters())
            finally:
                await self._reader.close()

    async def search(
        self, snapshot: Snapshot, boards: Sequence[Board], query: CodeQuery, within: float, sort: HitOrder, page: int
    ) -> SearchHits:
        """One hit for each person and board: the first of their matching bests, in the order asked for."""
        problems, bests = self._bests_on(snapshot, boards)
        completeness = await self._wait_for(problems)
        if query.text:
            matches = await self._reader.with_text(problems, query.text, lengths=sort is HitOrder.SHORTEST)
        else:
            matches = await self._reader.with_tags(problems, query.tags)
        # The allowance keeps a time of exactly `within` times the best from being lost to rounding.
        is_near = bests["behind"] <= (within or np.inf) * (1 + 1e-12)
        bests = _sorted(bests.compress(is_near & np.isin(bests["code_id"], matches["code_id"])), matches, sort)

        firsts = _one_each(bests)
        if len(await self._open(firsts)) < len(firsts):
            firsts = _one_each(await self._open(bests))

        span = Page.of(page, len(firsts), HITS_PER_PAGE)
        shown = firsts[span.start : span.stop]
        excerpts = await self._reader.excerpts(problems, shown["code_id"].tolist(), query.text)
        hits = []
        for best, code_id in zip(shown, shown["code_id"].tolist(), strict=True):
            excerpt = excerpts.get(code_id)
            if excerpt:
                board, attempt = attempt_of(snapshot, best)
                line, text = _match(excerpt, query)
                hits.append(Hit(board, attempt, code_id, excerpt.analysis, line, text))
        return SearchHits(hits, len(firsts), completeness, firsts["code_id"].tolist())

    async def tally(self, snapshot: Snapshot, board: Board, *, finals_only: bool = False) -> TagTally:
        """The open tags of each final best on a board, and who used each tag first."""
        problems, bests = self._bests_on(snapshot, [board])
        if finals_only:
            bests = bests.compress(bests["is_final"])
        completeness = await self._wait_for(problems, finals_only=finals_only)
        tags = await self._reader.tags(problems[0], bests["code_id"].tolist()) if problems else {}
        bests = await self._open(bests.compress(np.isin(bests["code_id"], list(tags))))
        bests = bests.take(np.lexsort((bests["submission_id"], bests["time"])))

        tags_of = {id_: tags[code_id] for id_, code_id in bests[["submission_id", "code_id"]].tolist()}
        adoptions = {} if finals_only else _adoptions(snapshot, bests, tags)
        first_uses = {tag: attempts[0] for tag, attempts in adoptions.items()}
        entrants = [Entrant(place, tags_of.get(place.attempt.submission_id)) for place in board.ranking().places()]
        return TagTally(entrants, first_uses, completeness, bests["code_id"].tolist(), adoptions)

    async def final_bests(self, snapshot: Snapshot, boards: Sequence[Board]) -> OpenBests:
        """Every final best on these boards whose code is open, with what it uses."""
        problems, bests = self._bests_on(snapshot, boards)
        finals = bests.compress(bests["is_final"])
        completeness = await self._wait_for(problems, finals_only=True)
        files = await self._reader.outlines(problems, finals["code_id"].tolist())
        finals = await self._open(finals.compress(np.isin(finals["code_id"], list(files))))
        code_ids = dict(finals[["submission_id", "code_id"]].tolist())
        found = []
        for board in boards:
            info = BoardInfo.of(board)
            for place in board.ranking().places():
                code_id = code_ids.get(place.attempt.submission_id)
                if code_id is not None:
                    line_count, is_read, tags = files[code_id]
                    toolchains = tuple(tag for tag in tags if tag in TOOLCHAINS)
                    entry = RankedEntry.at(place, board.problem)
                    found.append(OpenBest(info, entry, code_id, frozenset(tags), toolchains, line_count, is_read))
        return OpenBests(tuple(found), completeness, finals["code_id"].tolist())

    async def lineage(self, snapshot: Snapshot, submission: Submission, file: Fingerprints) -> Lineage:
        """The open entries that share a submission's code. Its own fingerprints are only looked up, never stored."""
        problems = [
            each for each in self._problems.of(snapshot) if not snapshot.results[each.problem_id].problem.is_test_board
        ]
        completeness = await self._wait_for(problems)
        matcher = Matcher(self._feed, self._reader, snapshot, problems)
        if len(await matcher.own_code(file, submission.problem)) < FEWEST_SHARED:
            return Lineage(is_comparable=False, completeness=completeness, code_ids=list(matcher.code_ids))
        earlier, later = await matcher.relatives(submission, file)
        return Lineage(earlier, tuple(later), completeness=completeness, code_ids=list(matcher.code_ids))

    async def families(self, snapshot: Snapshot, board: Board) -> Families:
        """The final bests of a board that share most of their code."""
        problems, bests = self._bests_on(snapshot, [board])
        completeness = await self._wait_for(problems, finals_only=True)
        matcher = Matcher(self._feed, self._reader, snapshot, problems)
        families, compared = await matcher.families(board, bests.compress(bests["is_final"]))
        return Families(tuple(families), compared, completeness, list(matcher.code_ids))

    async def progress(self, snapshot: Snapshot) -> Completeness:
        """How much of all open code the index has."""
        return await self.completeness(self._problems.of(snapshot))

    async def completeness(self, problems: Sequence[IndexedProblem]) -> Completeness:
        """How much of these the index has. Asking hurries what is missing."""
        self.is_wanted.set()
        held = {problem: each.code_ids for problem, each in (await self._reader.incomplete(problems)).items()}
        missing = {problem: problem.code_ids - code_ids for problem, code_ids in held.items()}
        lacking = [problem for problem, code_ids in missing.items() if code_ids]
        if lacking:
            self.builder.hurry(lacking)
        return Completeness(
            files=sum(len(problem.code_ids) for problem in problems),
            missing=sum(map(len, missing.values())),
            missing_finals=sum(len(code_ids.intersection(problem.finals)) for problem, code_ids in missing.items()),
            is_stalled=bool(lacking and self.builder.outage.error),
        )

    async def _wait_for(self, problems: Sequence[IndexedProblem], *, finals_only: bool = False) -> Completeness:
        """Gives the builder a while, if that would much improve the answer."""
        if not self._is_on:
            raise Mistake("This needs the index of code, which the bot's host has turned off with `KERNELRANK_INDEX`.")
        deadline = monotonic() + WAIT_SECONDS
        while True:
            state = await self.completeness(problems)
            is_worth_waiting = state.missing_finals or (0 < state.missing <= _NEARLY and not finals_only)
            if not is_worth_waiting or self.builder.outage.reason or monotonic() >= deadline:
                return state
            woken = asyncio.get_running_loop().create_future()
            self._waiters.put_nowait(woken)
            await woken

    async def _wake_waiters(self) -> None:
        """Has waiting commands look again. They cannot sleep: in the preview, their clock stands still."""
        while True:
            waiters = [await self._waiters.get()]
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            waiters += [self._waiters.get_nowait() for _ in range(self._waiters.qsize())]
            for waiter in waiters:
                if not waiter.done():
                    waiter.set_result(None)

    def _bests_on(self, snapshot: Snapshot, boards: Sequence[Board]) -> tuple[list[IndexedProblem], Rows]:
        """The problems of these boards whose code may be open, and the personal bests on the boards."""
        problems = self._problems.of(snapshot, {board.problem.id for board in boards})
        parts = [np.zeros(0, BEST)]
        for problem in problems:
            is_wanted = np.array([board in boards for board in snapshot.results[problem.problem_id].boards])
            parts.append(problem.bests.compress(is_wanted[problem.bests["board"]]))
        return problems, np.concatenate(parts)

    async def _open(self, bests: Rows) -> Rows:
        """Those whose code is open to everyone at this moment."""
        if not len(bests):
            return bests
        is_open = await self._feed.code_source.open_code(np.unique(bests["code_id"]).tolist())
        return bests.compress(np.isin(bests["code_id"], list(is_open)))


def _adoptions(snapshot: Snapshot, oldest_first: Rows, tags: Mapping[int, frozenset[str]]) -> dict[str, list[Attempt]]:
    """For each tag, each person's first best that has it. `tags` are by code id."""
    adoptions: dict[str, list[Attempt]] = {}
    used: dict[int, set[str]] = {}  # by person
    for position, (person, code_id) in enumerate(oldest_first[["person", "code_id"]].tolist()):
        new = tags[code_id] - used.setdefault(person, set())
        if new:
            used[person] |= new
            _, attempt = attempt_of(snapshot, oldest_first[position])
            for tag in new:
                adoptions.setdefault(tag, []).append(attempt)
    return adoptions


def _sorted(bests: Rows, matches: Rows, sort: HitOrder) -> Rows:
    files = matches.take(matches["code_id"].searchsorted(bests["code_id"]))
    # The last key leads. A packed file is short only to look at.
    keys = {
        HitOrder.FASTEST: (),
        HitOrder.SHORTEST: (files["line_count"], ~files["is_read"]),
        HitOrder.EARLIEST: (bests["time"],),
    }
    return bests.take(np.lexsort((bests["time"], -bests["problem_id"], bests["behind"], *keys[sort])))


def _one_each(bests: Rows) -> Rows:
    """The first row of each person on each board."""
    board_keys = bests["problem_id"].astype(np.int64) << 16 | bests["board"]
    _, board_numbers = np.unique(board_keys, return_inverse=True)
    person_on_board = board_numbers.astype(np.int64) << 32 | bests["person"]
    _, firsts = np.unique(person_on_board, return_index=True)
    return bests.take(np.sort(firsts))


def _match(excerpt: Excerpt, query: CodeQuery) -> tuple[int, str]:
    """The line that shows why a file matched."""
    for number, line in enumerate(excerpt.text.split("\n"), excerpt.first_line):
        column = line.lower().find(query.text.lower())
        if query.text and column >= 0:
            return number, clip_around(line, column, _MATCH_COLUMNS)
    evidence = (each for each in excerpt.analysis.evidence if each.technique in query.tags)
    return next(((each.line, each.text) for each in evidence), (0, ""))
