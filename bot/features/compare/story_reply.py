"""A climb as a story: the few steps that mattered, and what changed at each."""

from math import prod

from bot.core.requests import Compare
from bot.core.text import counted, display_name, plain
from bot.features.compare.changes import change_lines, names_techniques
from bot.features.compare.value import ClimbStory, Gain
from bot.render.numbers import time_text, times
from bot.render.phrases import board_name
from bot.render.reply import Menu, Option, Reply, room_after, small
from bot.render.tags import DETECTED

_STEP_ROOM = 260  # for what changed: the menu opens the rest


def story_reply(story: ClimbStory) -> Reply:
    """The whole climb in a line, then its steps, which share the room that is left."""
    first, best = story.first.seconds, story.best.seconds
    name = plain(display_name(story.first.person), 24)
    blocks = [
        f"### {name} got {times(first / best)} faster",
        f"{time_text(first)} → **{time_text(best)}** in {counted(story.steps, 'step')} on {board_name(story.board)}",
    ]
    headings = [_heading(gain) for gain in story.gains]
    ending = [_other_steps(story), _remarks(story)]
    for position, gain in enumerate(story.gains):
        to_come = headings[position:]
        room = room_after([*blocks, *to_come, *ending]) // len(to_come)
        blocks.append(headings[position])
        if gain.changes:
            blocks += change_lines(gain.changes, min(room, _STEP_ROOM))
    options = [option for gain in story.gains for option in _options(gain, story.board.key)]
    return Reply([*blocks, *ending], [Menu("Open a step", options, opens=True)])


def _heading(gain: Gain) -> str:
    lines = [f"\n**{_title(gain)}**", small(_times(gain), f"{gain.after.sent_at:%b %d}")]
    if gain.first_try:
        lines.append(f"- Its design came earlier, in a slower try of {time_text(gain.first_try.seconds)}")
    return "\n".join(lines)


def _other_steps(story: ClimbStory) -> str:
    count = story.steps - len(story.gains)
    if not count:
        return ""
    speed_up = story.first.seconds / story.best.seconds / prod(gain.speed_up for gain in story.gains)
    return f"\n{counted(count, 'other step')} made it {times(speed_up)} faster."


def _remarks(story: ClimbStory) -> str:
    has_changes = any(gain.changes for gain in story.gains)
    missing = "What changed is missing for some steps" if has_changes else "What changed is missing"
    return small(
        "What changed at a step need not be why it was faster" if has_changes else "",
        DETECTED if any(names_techniques(gain.changes) for gain in story.gains) else "",
        f"{missing}. {story.why_changes_missing}" if story.why_changes_missing else "",
    )


def _options(gain: Gain, gpu_key: str) -> list[Option]:
    before = gain.before
    step = Option(
        _title(gain), Compare(before.submission_id, gain.after.submission_id, gpu_key, climb=True), _times(gain)
    )
    if gain.first_try is None:
        return [step]
    request = Compare(before.submission_id, gain.first_try.submission_id, gpu_key)
    slower = f"{time_text(before.seconds)} → {time_text(gain.first_try.seconds)}"
    return [Option(f"The slower try before step {gain.step}", request, slower), step]


def _title(gain: Gain) -> str:
    return f"Step {gain.step}: {times(gain.speed_up)} faster"


def _times(gain: Gain) -> str:
    return f"{time_text(gain.before.seconds)} → {time_text(gain.after.seconds)}"
