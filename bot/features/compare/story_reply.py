"""A climb as a story: its few biggest gains, and what changed at each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from bot.core.board import Board
from bot.core.model import Attempt
from bot.core.requests import Compare
from bot.core.text import bold_name, counted
from bot.kernels import Changes
from bot.render.numbers import stamp, time_text, times
from bot.render.phrases import board_name
from bot.render.reply import Menu, Option, Reply, room_after, small
from bot.render.tags import DETECTED, change_lines, has_tags

MOST_GAINS = 4


@dataclass(frozen=True)
class Gain:
    step: int
    before: Attempt
    after: Attempt

    @property
    def speed_up(self) -> float:
        return self.before.score / self.after.score


def biggest_gains(bests: Sequence[Attempt]) -> list[Gain]:
    """In the order they were made."""
    gains = [Gain(step, *pair) for step, pair in enumerate(pairwise(bests), 1)]
    return sorted(sorted(gains, key=lambda gain: -gain.speed_up)[:MOST_GAINS], key=lambda gain: gain.step)


def story(board: Board, bests: Sequence[Attempt], changes: Sequence[Changes | None], why_missing: str) -> Reply:
    """`changes` has an item for each of the biggest gains."""
    gains, first, last = biggest_gains(bests), bests[0], bests[-1]
    steps = counted(len(bests) - 1, "step")
    blocks = [
        f"### The climb of {bold_name(first.person)} · {board_name(board)}",
        f"{time_text(first.score)} → **{time_text(last.score)}**: {times(first.score / last.score)} faster in {steps}."
        + (f" The {len(gains)} biggest:" if len(gains) < len(bests) - 1 else ""),
    ]
    headings = [f"**{_title(gain)}** · {_times(gain)} · {stamp(gain.after.time, 'd')}" for gain in gains]
    remarks = small(
        "What changed at a step need not be why it was faster" if any(changes) else "",
        DETECTED if any(each and has_tags(each) for each in changes) else "",
        why_missing and f"What changed is missing{' for some steps' * any(changes)}. {why_missing}",
    )
    for number, (heading, changed) in enumerate(zip(headings, changes, strict=True)):
        room = room_after([*blocks, *headings[number:], remarks]) // (len(gains) - number)
        blocks += [heading, *(change_lines(changed, room) if changed else ())]
    options = [
        Option(
            _title(gain), Compare(gain.before.submission_id, gain.after.submission_id, board.key, True), _times(gain)
        )
        for gain in gains
    ]
    return Reply([*blocks, remarks], [Menu("Open a step", options, opens=True)])


def _title(gain: Gain) -> str:
    return f"Step {gain.step}: {times(gain.speed_up)} faster"


def _times(gain: Gain) -> str:
    return f"{time_text(gain.before.score)} → {time_text(gain.after.score)}"
