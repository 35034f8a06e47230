"""Finds the entries that share code. Each file is put to the code rule before it has any say in an answer."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bot.core.board import Board
from bot.core.model import Problem, Submission, to_micros
from bot.core.rows import Mask, Rows
from bot.core.shown import BoardInfo, Entry, RankedEntry
from bot.core.snapshot import Snapshot
from bot.kernels.fingerprints import Fingerprints, Prints, fingerprint
from bot.services.feed import ResultsFeed
from bot.services.index import sharing
from bot.services.index.problems import BEST, IndexedProblem, attempt_of
from bot.services.index.store import IndexReader
from bot.services.lineage import MOST_LATER, FamilyMember, Relative

# A file is looked up by a sample of its fingerprints, the probes. Each is one bit of a bigint.
_PROBES = 63
_FEWEST_HITS = 2
_MOST_EARLIER = 24  # that are compared in full
_PEOPLE_SAMPLED = 100

_Hits = NDArray[np.int64]


class Matcher:
    """Serves one request, and keeps the code ids that its answers are made from."""

    def __init__(
        self, feed: ResultsFeed, reader: IndexReader, snapshot: Snapshot, problems: Sequence[IndexedProblem]
    ) -> None:
        self._feed = feed
        self._reader = reader
        self._snapshot = snapshot
        self._problems = problems
        self._starters: dict[int, Prints] = {}
        self.code_ids: set[int] = set()

    async def own_code(self, file: Fingerprints, problem: Problem) -> Prints:
        """A file's fingerprints, less those of its problem's starter code."""
        if problem.id not in self._starters:
            self._starters[problem.id] = await self._starter(problem)
        return sharing.without(file.prints, self._starters[problem.id])

    async def relatives(self, submission: Submission, file: Fingerprints) -> tuple[Relative | None, list[Relative]]:
        """The closest earlier entry by someone else, and the later ones that build on this."""
        own = await self.own_code(file, submission.problem)
        found = await self._reader.with_prints(self._problems, own[:_PROBES].tolist(), _FEWEST_HITS)
        bests = np.concatenate([np.zeros(0, BEST), *(problem.bests for problem in self._problems)])
        bests = await self._open(bests.compress(np.isin(bests["code_id"], found["code_id"])))
        bests = bests.take(np.lexsort((bests["submission_id"], bests["time"])))
        found = found.take(found["code_id"].searchsorted(bests["code_id"]))

        hits = found["hits"]
        people = self._snapshot.results[submission.problem.id].names.people
        is_authors = bests["person"] == [person.id for person in people].index(submission.person.id)
        is_earlier = bests["time"] < to_micros(submission.time)
        is_later = bests["time"] > to_micros(submission.time)
        closeness = np.bitwise_count(hits).astype(int) + (found["whole"] == file.whole)
        closest_first = np.argsort(-closeness, kind="stable")

        is_source = is_earlier & ~is_authors & _is_not_from_author(hits, is_authors)
        sources = bests.take(closest_first[is_source[closest_first]][:_MOST_EARLIER])
        earlier = await self._compared(sources, file, own, are_later=False)

        is_heir = is_later & ~is_authors & _has_authors_code(hits, is_authors, is_earlier)
        heirs = bests.take(closest_first[is_heir[closest_first]])
        _, firsts = np.unique(heirs["problem_id"].astype(np.int64) << 32 | heirs["person"], return_index=True)
        later = await self._compared(heirs.take(np.sort(firsts)[:MOST_LATER]), file, own, are_later=True)
        return next(iter(earlier), None), later

    async def families(self, board: Board, finals: Rows) -> tuple[list[tuple[FamilyMember, ...]], int]:
        """The families among a board's final bests, and how many of those could be compared."""
        finals = await self._open(finals)
        files = await self._reader.fingerprints(self._problems, finals["code_id"].tolist())
        code_ids = dict(finals[["submission_id", "code_id"]].tolist())
        compared = []
        for place in board.ranking().places():
            code_id = code_ids.get(place.attempt.submission_id)
            if code_id in files:
                own = await self.own_code(files[code_id], board.problem)
                if len(own) >= sharing.FEWEST_SHARED:
                    compared.append((RankedEntry.at(place, board.problem), code_id, own))

        links = await asyncio.to_thread(sharing.links, [own for _, _, own in compared])
        shares: dict[int, float] = {}
        for one, other, share in sorted(links, key=lambda link: link[2]):
            shares[one] = shares[other] = share
        senders = Counter(files[code_id].whole for _, code_id, _ in compared)

        def member(position: int) -> FamilyMember:
            entry, code_id, _ = compared[position]
            is_same = senders[files[code_id].whole] > 1
            return FamilyMember(entry, code_id, 1.0 if is_same else shares[position], is_same)

        groups = sharing.groups((one, other) for one, other, _ in links)
        return [tuple(map(member, group)) for group in groups], len(compared)

    async def _compared(self, bests: Rows, file: Fingerprints, own: Prints, *, are_later: bool) -> list[Relative]:
        """Those that share enough with the file, the closest first."""
        others = await self._reader.fingerprints(self._problems, bests["code_id"].tolist())
        relatives = []
        for best, code_id in zip(bests, bests["code_id"].tolist(), strict=True):
            if code_id not in others:
                continue
            board, attempt = attempt_of(self._snapshot, best)
            theirs = await self.own_code(others[code_id], board.problem)
            share = sharing.share_of(theirs, own) if are_later else sharing.share_of(own, theirs)
            if share >= sharing.LEAST_SHARE:
                is_same = others[code_id].whole == file.whole
                entry = Entry.of(attempt, board.problem)
                relatives.append(Relative(BoardInfo.of(board), entry, code_id, 1.0 if is_same else share, is_same))
        return sorted(relatives, key=lambda each: (not each.is_same, -each.share, each.entry.sent_at))

    async def _starter(self, problem: Problem) -> Prints:
        """The templates and the reference. Where the data has no template, what very many people's files share."""
        texts = await self._feed.source.problem_files(problem.id) if problem.templates or problem.has_reference else {}
        parts = [await asyncio.to_thread(_prints_of, text) for text in texts.values() if text]
        if not problem.templates:
            parts += [await self._common(each) for each in self._problems if each.problem_id == problem.id]
        return sharing.pooled(parts)

    async def _common(self, problem: IndexedProblem) -> Prints:
        """From the first and the final bests of a sample of people, since a template lasts longest in the first."""
        bests = problem.bests.take(problem.bests["time"].argsort(kind="stable"))
        people, firsts = np.unique(bests["person"], return_index=True)
        sample = people[:: len(people) // _PEOPLE_SAMPLED + 1]
        bests = np.concatenate([bests.take(firsts), bests.compress(bests["is_final"])])
        bests = await self._open(bests.compress(np.isin(bests["person"], sample)))
        files = await self._reader.fingerprints([problem], bests["code_id"].tolist())
        by_person: dict[int, list[Prints]] = {}
        for person, code_id in bests[["person", "code_id"]].tolist():
            if code_id in files:
                by_person.setdefault(person, []).append(files[code_id].prints)
        return await asyncio.to_thread(lambda: sharing.common([sharing.pooled(each) for each in by_person.values()]))

    async def _open(self, bests: Rows) -> Rows:
        if not len(bests):
            return bests
        is_open = await self._feed.code_source.open_code(np.unique(bests["code_id"]).tolist())
        self.code_ids |= is_open
        return bests.compress(np.isin(bests["code_id"], list(is_open)))


@lru_cache(maxsize=128)
def _prints_of(text: str) -> Prints:
    return fingerprint(text.encode()).prints


def _is_not_from_author(hits: _Hits, is_authors: Mask) -> Mask:
    """For entries in order of time: whether most of what each shares was in none of the author's before it.

    Otherwise whoever is copied would seem, in their next entry, to build on the copy.
    """
    had_already = np.bitwise_or.accumulate(hits * is_authors)
    is_new: Mask = np.bitwise_count(hits & ~had_already) > np.bitwise_count(hits & had_already)
    return is_new


def _has_authors_code(hits: _Hits, is_authors: Mask, is_earlier: Mask) -> Mask:
    """For entries in order of time: whether each has code that the author was the first to send.

    Otherwise all who start from one winner would seem to build on one another.
    """
    seen_before = np.concatenate([[0], np.bitwise_or.accumulate(hits)])[:-1]
    others_had_first = np.bitwise_or.reduce((hits & ~seen_before)[is_earlier & ~is_authors])
    authors = np.bitwise_count(hits & ~others_had_first)
    has_enough: Mask = authors >= np.maximum(_FEWEST_HITS, np.bitwise_count(hits) // 10)
    return has_enough
