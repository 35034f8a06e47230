"""Chooses the steps of a climb that are worth telling, and finds what changed at each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from bot.core.board import Board
from bot.core.diff import check_diff_size
from bot.core.errors import Mistake
from bot.core.model import Attempt, Code
from bot.core.shown import Entry
from bot.features.compare.describe import biggest_first, describe_climb, gains_of
from bot.features.compare.value import ClimbStory, Gain
from bot.kernels import Reading, what_changed
from bot.services.code_gate import as_mistake, contents
from bot.services.visit import Visit

_MOST_CONSIDERED = 12  # steps, the biggest first: each costs the analysis of two files
_MOST_TOLD = 5
_MOST_TRIES = 4  # slower ones that are looked at, before each step that is told

_Design = frozenset[str]  # a file's toolchains, its ideas, and the names of the kernels that it runs


async def tell_climb(board: Board, bests: Sequence[Attempt], visit: Visit) -> ClimbStory:
    """The biggest gains, and smaller ones that brought a new design. Without code, the gains alone."""
    story = describe_climb(board, bests)
    considered = biggest_first(gains_of(board, bests))[:_MOST_CONSIDERED]
    attempts = board.attempts_of(story.first.person)
    tries = {gain.step: _tries_before(gain, attempts, board) for gain in considered}
    entries = [entry for gain in considered for entry in (gain.before, *tries[gain.step], gain.after)]
    try:
        with as_mistake():
            found = await visit.code.of_submissions([visit.submission(each.submission_id) for each in entries])
    except Mistake as reason:
        return replace(story, why_changes_missing=str(reason))

    told = list(story.gains)
    for gain in considered:
        if gain not in told and len(told) < _MOST_TOLD and await _novelty(gain.before, gain.after, found, visit):
            told.append(gain)

    gains = []
    first_reason = ""
    for gain in sorted(told, key=lambda gain: gain.step):
        try:
            gains.append(await _with_changes(gain, tries[gain.step], found, visit))
        except Mistake as reason:  # a step that cannot be compared costs only itself
            first_reason = first_reason or str(reason)
            gains.append(gain)
    return replace(story, gains=tuple(gains), why_changes_missing=first_reason)


def _tries_before(gain: Gain, attempts: Sequence[Attempt], board: Board) -> list[Entry]:
    """The last few entries between two bests."""
    between = (each for each in attempts if gain.before.sent_at < each.time < gain.after.sent_at)
    slower = [each for each in between if each.counts and each.score > gain.before.seconds]
    return [Entry.of(each, board.problem) for each in slower[-_MOST_TRIES:]]


async def _with_changes(gain: Gain, tries: Sequence[Entry], found: Mapping[int, Code], visit: Visit) -> Gain:
    pair = [visit.submission(entry.submission_id) for entry in (gain.before, gain.after)]
    with as_mistake():
        old, new = contents(pair, found)
        check_diff_size(old, new)
        gain = replace(gain, changes=await visit.code.in_worker(partial(what_changed, old, new)))
    novelty = await _novelty(gain.before, gain.after, found, visit) if tries else None
    for entry in tries:
        if novelty and novelty <= await _design(entry, found, visit):
            return replace(gain, first_try=entry)
    return gain


async def _novelty(before: Entry, after: Entry, found: Mapping[int, Code], visit: Visit) -> _Design:
    """What the later file's design has that the earlier one's lacks. Nothing if either is unknown."""
    old = await _design(before, found, visit)
    return await _design(after, found, visit) - old if old else frozenset()


async def _design(entry: Entry, found: Mapping[int, Code], visit: Visit) -> _Design:
    analysis = await visit.code.analysis_if_any(found.get(entry.submission_id))
    if analysis is None or analysis.reading is not Reading.READ:
        return frozenset()
    kernels = (f"kernel {kernel.name}" for kernel in analysis.kernels if kernel.is_reached)
    return frozenset((*analysis.toolchains, *analysis.techniques, *kernels))
